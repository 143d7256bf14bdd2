"""Cells that hold several codes, as claims and published code lists do: `I21.x, I22.x, I25.2`."""

import re

_SEPARATOR = re.compile(r"[,;|\r\n]")
_CODE = r"(?:[A-Z][\w.-]*:\S+|[A-Z]{1,6}_?\d\S*|\d{6,})"
"""A short number is none: its comma may be a decimal point, or part of a chemical's name."""
_CODE_OR_RANGE = re.compile(rf"{_CODE}(?: *[-–—] *{_CODE})?", re.IGNORECASE)
MAX_CODE_CHARACTERS = 100


def codes_in(cell: str) -> list[str]:
    """The codes that a cell lists, or nothing if any of its parts is no code: terms have commas too."""
    parts = list(filter(None, map(str.strip, _SEPARATOR.split(cell))))
    if parts == [cell.strip()] or not all(map(_looks_like_code, parts)):
        return []
    return list(dict.fromkeys(parts))


def _looks_like_code(text: str) -> bool:
    return len(text) <= MAX_CODE_CHARACTERS and _CODE_OR_RANGE.fullmatch(text) is not None
