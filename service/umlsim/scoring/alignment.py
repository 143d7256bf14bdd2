"""Aligning a result's rows with the caller's input."""

from typing import Any

import pandas as pd

from umlsim_common.errors import InputError


def require_order(*sides: object) -> None:
    """Refuse an input whose order is arbitrary, where the result is read by position."""
    if any(isinstance(side, (set, frozenset)) for side in sides):
        raise InputError("A Python set has no order, and here the order matters. Give a list.")


def shared_index(a: object, b: object) -> "pd.Index[Any] | None":
    """The index for a result that pairs two sides row by row, or None if neither is a pandas Series."""
    require_order(a, b)
    indexes = [side.index for side in (a, b) if isinstance(side, pd.Series)]
    if len(indexes) == 2 and len(indexes[0]) == len(indexes[1]) and not indexes[0].equals(indexes[1]):
        raise InputError(
            "The two Series have different indexes, so it is unclear which rows go together. "
            "Pair them by label with a.align(b), or by position with b.to_numpy()."
        )
    return indexes[0] if indexes else None
