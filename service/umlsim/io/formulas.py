"""Guarding CSV cells against formula injection in spreadsheets, with a leading apostrophe."""

import pyarrow as pa
import pyarrow.compute as pc

# Text that already looks guarded gets one more apostrophe, so that `unguard` is exact.
_RISKY = r"['\s]*[=+\-@]"
_PLAIN_NUMBER = r"^\s*[+-](\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*$"


def guard(cells: pa.Array) -> pa.Array:
    risky = pc.match_substring_regex(cells, f"^{_RISKY}")
    if not pc.any(risky).as_py():
        return cells
    risky = pc.and_not(risky, pc.match_substring_regex(cells, _PLAIN_NUMBER))
    return pc.if_else(risky, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


def unguard(cells: pa.Array) -> pa.Array:
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, f"^'({_RISKY})", r"\1")
