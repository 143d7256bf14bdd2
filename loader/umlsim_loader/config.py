"""UMLS::Similarity's config files, whose lines are like `SAB :: include MSH, SNOMEDCT_US`."""

import re
from collections.abc import Collection
from dataclasses import dataclass, fields
from pathlib import Path

import webencodings

from umlsim_common.errors import InputError, LimitExceeded
from umlsim_common.locations import expanded

_MAX_BYTES = 1_000_000
_EVERYTHING = "UMLS_ALL"
_LINE = re.compile(r"(\w+)\s*::\s*(include|exclude)\s([A-Z0-9_\s,;.\-/]+)", re.IGNORECASE)


@dataclass(frozen=True)
class Selection:
    """These values, or with `exclude` all but these."""

    values: tuple[str, ...]
    exclude: bool = False

    def among(self, present: Collection[str]) -> list[str]:
        """Those of `present` that are selected, in any letter case: sorted, and spelled as in `present`."""
        named = {value.casefold() for value in self.values}
        return sorted({value for value in present if (value.casefold() in named) != self.exclude})


@dataclass(frozen=True)
class Config:
    """A key that the file lacks is None."""

    sab: Selection | None = None
    rel: Selection | None = None
    rela: Selection | None = None
    sabdef: Selection | None = None
    reldef: Selection | None = None
    reladef: Selection | None = None


def read_config(path: str | Path) -> Config:
    """Repeated lines of a key add up. Attributes come back in lower case, and other values in upper case."""
    keys = [field.name for field in fields(Config)]
    found: dict[str, tuple[bool, list[str]]] = {}
    for number, line in enumerate(_text(path).splitlines(), start=1):
        if not (line := line.partition("#")[0].strip()):
            continue
        where = f"{path}, line {number}"
        match = _LINE.fullmatch(line)
        values = re.findall(r"[^\s,;]+", match[3]) if match else []
        if not match or not values:
            raise InputError(f"{where}: {line[:60]!r} is not like 'SAB :: include MSH, SNOMEDCT_US'.")
        key = match[1].lower()
        exclude = match[2].lower() == "exclude"
        if key not in keys:
            raise InputError(f"{where}: {match[1][:60]!r} is not a key. Use {', '.join(keys).upper()}.")
        if exclude and _EVERYTHING in map(str.upper, values):
            raise InputError(f"{where}: excluding {_EVERYTHING} leaves nothing.")
        excluded, listed = found.setdefault(key, (exclude, []))
        if excluded != exclude:
            raise InputError(f"{where}: {key.upper()} has both an include and an exclude list. Keep one.")
        listed += map(str.lower if key.startswith("rela") else str.upper, values)
    if not found:
        raise InputError(f"{path} has no settings, such as 'SAB :: include MSH'.")
    return Config(**{key: _selection(*lines) for key, lines in found.items()})


def _selection(exclude: bool, values: list[str]) -> Selection:
    if _EVERYTHING in map(str.upper, values):
        return Selection((), exclude=True)
    return Selection(tuple(dict.fromkeys(values)), exclude)


def _text(path: str | Path) -> str:
    try:
        with expanded(path).open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    if len(content) > _MAX_BYTES:
        raise LimitExceeded(f"{path} is over the limit of {_MAX_BYTES:,} bytes for a config file.")
    # A byte that is not UTF-8 is harmless in a comment, and elsewhere makes a bad line.
    text: str = webencodings.decode(content, "utf-8")[0]
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it as plain text in UTF-8.")
    return text
