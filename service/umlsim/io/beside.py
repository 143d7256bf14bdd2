"""A result's columns beside those of the user's own table."""

from itertools import chain, count

import pandas as pd


def with_its_numbers(table: pd.DataFrame, but: object) -> pd.DataFrame:
    """The table with the columns that its file held as numbers made numbers again, so that they add up."""
    names = [name for name in table.attrs.get("numbers", ()) if name in table and name != but]
    return table.assign(
        **{name: pd.to_numeric(table[name], dtype_backend="numpy_nullable") for name in names}
    )


def beside(table: pd.DataFrame, result: pd.DataFrame) -> pd.DataFrame:
    """The table's columns, then the result's, row by row. Where a name is taken, ours gets a number."""
    joined = table.reset_index(drop=True)
    for name in result.columns:
        candidates = chain([name], (f"{name}_{number}" for number in count(2)))
        joined[next(free for free in candidates if free not in joined)] = result[name].array
    return joined
