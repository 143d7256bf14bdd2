"""A result's columns beside those of the user's own table."""

from itertools import chain, count

import pandas as pd


def beside(table: pd.DataFrame, result: pd.DataFrame) -> pd.DataFrame:
    """The table's columns, then the result's, row by row. Where a name is taken, ours gets a number."""
    joined = table.reset_index(drop=True)
    for name in result.columns:
        candidates = chain([name], (f"{name}_{number}" for number in count(2)))
        joined[next(free for free in candidates if free not in joined)] = result[name].array
    return joined
