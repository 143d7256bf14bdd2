"""Texts that stand for several codes: lists, and ICD-10's wildcards and ranges, as in `I22.x, E10-E11`."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import pyarrow.compute as pc

from umlsim.io.listed_codes import codes_in
from umlsim.scoring.engine import Engine
from umlsim.scoring.naming import Code, read_codes

_STEM = r"([A-Z\d][\dA-Z]*?(?:\.[\dA-Z]*?)?)"
_WILDCARD = r"(?:[*%]|(?<=[\w.]{3})(?:X+|-))"
_CATEGORY = re.compile(r"[A-Z]\d[\dA-Z]")
_SMALL_X = re.compile(r"[A-Z]\d\w\.\d+x")
"""A wildcard, even where a code ends in the placeholder X, as M21.6X does."""
_PREFIX = re.compile(f"{_STEM}{_WILDCARD}")
_RANGE = re.compile(rf"{_STEM}{_WILDCARD}?\s*[-–—]\s*{_STEM}{_WILDCARD}?")


def split_cells(
    engine: Engine, cells: Sequence[Code], source: str | None, *, as_top: bool
) -> list[list[Code]]:
    """For each cell, its codes. One that names a concept as it stands is not split."""
    listed = {cell.text: codes_in(cell.text) for cell in cells if cell.id is None}
    texts = [text for parts in listed.values() for text in parts]
    codes = dict(zip(texts, read_codes(engine, texts, source, as_top=as_top), strict=True)) if texts else {}
    return [[codes[text] for text in listed.get(cell.text, ())] or [cell] for cell in cells]


def with_patterns_filled(engine: Engine, cells: list[list[Code]], source: str | None) -> list[list[Code]]:
    """Replace each unknown text that is a pattern by the codes that it covers, which keep that text."""
    bounds = {
        code: _bounds(code.text)
        for cell in cells
        for code in cell
        if code.id is None or _SMALL_X.fullmatch(code.text)
    }
    source = (source or engine.vocabulary.entry.format).strip().upper()
    # Other codes do not sort by meaning, and ICD-9's diagnoses and procedures differ only in their dots.
    if not any(bounds.values()) or not source.startswith("ICD10"):
        return cells
    every_code = _codes_of(engine, source)

    def filled(code: Code) -> list[Code]:
        covered = _between(every_code, *ends) if (ends := bounds.get(code)) else []
        if not covered:
            return [code]
        return [replace(one, text=code.text) for one in read_codes(engine, covered, source)]

    return [[one for code in cell for one in filled(code)] for cell in cells]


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
    if not (has_both_ends or are_categories):
        return []
    # K28 sorts inside `K25.0-K28.3`, but would bring in K28.4 and the rest of its subcodes.
    following = _dotless(codes[stop]) if stop < len(codes) else ""
    return [code for code in covered if not following.startswith(_dotless(code))]
