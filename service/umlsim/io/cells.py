"""A frame's values in the forms that the writers need."""

import json
import math
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from umlsim.arrays.strings import TEXT


def json_value(value: Any) -> Any:
    """The value as JSON can hold it: NaN is None, and the infinities are "inf" and "-inf", at any depth."""
    if isinstance(value, float | np.floating) and not math.isfinite(value):
        return None if math.isnan(value) else "inf" if value > 0 else "-inf"
    if isinstance(value, dict):
        return {key: json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_value(item) for item in value]
    return value


def json_text(value: Any) -> str:
    """Compact JSON of `json_value(value)`."""
    return json.dumps(json_value(value), ensure_ascii=False, separators=(",", ":"), default=str)


def arrow_table(frame: pd.DataFrame) -> pa.Table:
    """The frame's columns under distinct names, with null for NaN."""
    columns = {}
    for number, (label, column) in enumerate(frame.items(), start=1):
        name = str(label)
        while name in columns:
            name = f"{name}.{number}"
        try:
            cells = pa.array(column, from_pandas=True)
        except (pa.ArrowException, OverflowError):  # values of mixed types
            cells = None
        if cells is None or pa.types.is_struct(cells.type):  # a struct would give each map every key
            cells = pa.array(column.map(_text, na_action="ignore"), TEXT, from_pandas=True)
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        columns[name] = cells.cast(TEXT) if pa.types.is_null(cells.type) or is_text(cells) else cells
    return pa.table(columns)


def flat(table: pa.Table) -> pa.Table:
    """The table with lists and maps as JSON text, for the formats that cannot nest."""
    for index, field in enumerate(table.schema):
        if pa.types.is_nested(field.type):
            cells = [None if value is None else _text(value) for value in table[index].to_pylist()]
            table = table.set_column(index, field.name, pa.array(cells, TEXT))
    return table


def is_text(cells: pa.Array) -> bool:
    return bool(pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type))


def _text(value: object) -> str:
    if isinstance(value, dict | list | tuple):
        return json.dumps(json_value(value), ensure_ascii=False, default=str)
    return str(value)
