"""Results as DataFrames, made without copying and at a small fixed cost."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.internals import create_dataframe_from_blocks  # type: ignore[import-not-found,unused-ignore]

from umlsim.arrays.strings import TEXT, text_column
from umlsim_common.errors import UmlsimError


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
    """A DataFrame of numpy arrays and Arrow text. benchmarks/intrinsics.py times the usual constructor."""
    _check_blocks()
    frame = _from_blocks(columns, index)
    if attrs:
        frame.attrs = attrs
    return frame


def _from_blocks(columns: Mapping[str, Any], index: "pd.Index[Any] | None") -> pd.DataFrame:
    places = np.arange(len(columns)).reshape(-1, 1)
    blocks = [
        (column[np.newaxis] if isinstance(column, np.ndarray) else text_column(column), place)
        for column, place in zip(columns.values(), places, strict=True)
    ]
    index = (
        pd.RangeIndex.from_range(range(len(next(iter(columns.values()))))) if index is None else index.view()
    )
    frame: pd.DataFrame = create_dataframe_from_blocks(blocks, index, _header(tuple(columns)).view())
    return frame


@cache
def _check_blocks() -> None:
    """pandas validates no blocks. So compare a frame with the usual constructor's, once in each process."""
    made = _from_blocks({"text": pa.array(["a", None], TEXT), "score": np.array([0.5, 1.0])}, None)
    expected = pd.DataFrame({"text": pd.Series(["a", None], dtype=made["text"].dtype), "score": [0.5, 1.0]})
    if not made.equals(expected):
        raise UmlsimError(f"pandas {pd.__version__} builds wrong frames. Install the one in constraints.txt.")
