"""Results as DataFrames, made without copying and at a small fixed cost."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks  # type: ignore[import-not-found,unused-ignore]

from umlsim.arrays.strings import text_column


@lru_cache(256)
def _header(names: tuple[str, ...]) -> "pd.Index[str]":
    return pd.Index(names)


def is_table(given: object) -> bool:
    """Whether it is a table of pandas, polars or Arrow."""
    return hasattr(type(given), "columns")


def as_pandas(given: Any) -> Any:
    """A polars or Arrow table as a DataFrame, and anything else as it is."""
    return given.to_pandas() if is_table(given) and hasattr(given, "to_pandas") else given


def frame_of(
    columns: Mapping[str, Any], attrs: Mapping[Any, Any] | None = None, index: "pd.Index[Any] | None" = None
) -> pd.DataFrame:
    """A DataFrame of numpy arrays and Arrow text. pandas' usual constructor costs as much as 1,000 scores."""
    blocks = [
        (column[np.newaxis] if isinstance(column, np.ndarray) else text_column(column), np.array([place]))
        for place, column in enumerate(columns.values())
    ]
    index = pd.RangeIndex(len(next(iter(columns.values())))) if index is None else index.view()
    frame: pd.DataFrame = create_dataframe_from_blocks(blocks, index, _header(tuple(columns)).view())
    if attrs:
        frame.attrs = attrs
    return frame
