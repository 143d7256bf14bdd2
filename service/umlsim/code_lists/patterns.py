"""Wildcards and ranges of ICD-10 codes, as papers print them: `I22.*`, `I22.x`, `I2%` and `E10-E11`."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import pyarrow.compute as pc

from umlsim.scoring.engine import Engine
from umlsim.scoring.naming import Code, read_codes

_STEM = r"([A-Z\d][\dA-Z]*?(?:\.[\dA-Z]*?)?)"
_WILDCARD = r"(?:[*%]|(?<=[\w.]{3})(?:X+|-))"
_CATEGORY = re.compile(r"[A-Z]\d[\dA-Z]")
_PREFIX = re.compile(f"{_STEM}{_WILDCARD}")
_RANGE = re.compile(rf"{_STEM}{_WILDCARD}?\s*[-–—]\s*{_STEM}{_WILDCARD}?")


def with_patterns_filled(engine: Engine, codes: Sequence[Code], source: str | None) -> list[Code]:
    """Replace each unknown text that is a pattern by the codes that it covers, which keep that text."""
    bounds = {code: _bounds(code.text) for code in codes if code.id is None}
    source = (source or engine.vocabulary.entry.format).strip().upper()
    # Other codes do not sort by meaning, and ICD-9's diagnoses and procedures differ only in their dots.
    if not any(bounds.values()) or not source.startswith("ICD10"):
        return list(codes)
    every_code = _codes_of(engine, source)
    filled = []
    for code in codes:
        covered = _between(every_code, *ends) if (ends := bounds.get(code)) else []
        if covered:
            filled += [replace(one, text=code.text) for one in read_codes(engine, covered, source)]
        else:
            filled.append(code)
    return filled


def is_pattern(text: str) -> bool:
    """Whether it looks like one, whatever the vocabulary."""
    ends = _bounds(text)
    return ends is not None and all(re.match(r"[A-Z]\d", end) for end in ends)


def _bounds(text: str) -> tuple[str, str] | None:
    """How the first and the last code begin, without dots."""
    text = text.rpartition(":")[2].strip().upper()
    if found := _RANGE.fullmatch(text) or _PREFIX.fullmatch(text):
        stems = [_dotless(stem) for stem in found.groups()]
        return stems[0], stems[-1]
    return None


def _dotless(code: str) -> str:
    return code.replace(".", "")


def _codes_of(engine: Engine, source: str) -> list[str]:
    """The source's codes in order, without its chapters and blocks."""
    codes = pc.list_flatten(engine.vocabulary.concepts["codes"])
    own = codes.filter(pc.match_substring_regex(codes, f"^{re.escape(source)}:[^-]+$"))
    return sorted({code.partition(":")[2] for code in own.to_pylist()}, key=_dotless)


def _between(codes: list[str], first: str, last: str) -> list[str]:
    """Nothing, unless each end is a category or begins a code: `E10-14` must not be read as something else.

    A category need not be in the release. Papers give `I60-I64`, whose end only the WHO's edition has.
    """
    start = bisect_left(codes, first, key=_dotless)
    stop = bisect_left(codes, last + "~", key=_dotless)
    covered = codes[start:stop]
    has_both_ends = (
        covered and _dotless(covered[0]).startswith(first) and _dotless(covered[-1]).startswith(last)
    )
    are_categories = _CATEGORY.fullmatch(first) and _CATEGORY.fullmatch(last)
    return covered if has_both_ends or are_categories else []
