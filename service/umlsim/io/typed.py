"""Parquet and JSON, whose cells have types, read as grids of text."""

import json
import re

import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.strings import TEXT
from umlsim.io.grid import Grid, columns_of, stripped
from umlsim.io.limits import check_shape, check_size
from umlsim_common.errors import InputError, LimitExceeded

_EXACT_BELOW = 1e15  # a spreadsheet keeps 15 digits
_BETWEEN_RECORDS = re.compile(r"}(?= *\n\s*{)")


def parquet_grid(data: bytes) -> Grid:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        check_shape(file.metadata.num_rows, file.metadata.num_columns)
        batches = []
        size = 0
        for batch in file.iter_batches(4096):
            batches.append(batch)
            check_size(size := size + batch.nbytes)
        table = pa.Table.from_batches(batches, file.schema_arrow)
        table.validate(full=True)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError("it is a damaged Parquet file.") from error
    columns = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        cells = column.combine_chunks()
        try:
            columns.append(stripped(float_text(cells) if pa.types.is_floating(cells.type) else cells))
        except pa.ArrowException as error:
            raise InputError(f"column {name!r} holds {cells.type}, not text or numbers.") from error
    are_numbers = [
        pa.repeat(pa.types.is_integer(kind) or pa.types.is_floating(kind), len(table))
        for kind in table.schema.types
    ]
    return Grid(columns, names=table.column_names, are_numbers=are_numbers)


def json_grid(text: str) -> Grid:
    """A list of records, rows or single values, or a record on each line. Numbers keep their digits."""
    if text.lstrip().startswith("{") and _BETWEEN_RECORDS.search(text):
        text = f"[{_BETWEEN_RECORDS.sub('},', text)}]"
    try:
        items = json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
        if not isinstance(items, list):
            raise InputError('JSON must be a list of records, such as [{"a": "heart", "b": "lung"}].')
        names = None
        if all(isinstance(item, dict) for item in items):
            names = list(dict.fromkeys(key for item in items for key in item))
            check_shape(len(items), len(names))
            items = [[item.get(name) for name in names] for item in items]
        rows = [list(map(_json_text, item if isinstance(item, list) else [item])) for item in items]
        return Grid(list(map(stripped, columns_of(rows))), names=names)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not valid JSON ({error.msg}).") from error
    except UnicodeError as error:
        raise InputError("a JSON string holds half of a surrogate pair.") from error
    except RecursionError as error:
        raise LimitExceeded("the JSON is nested too deeply.") from error


def _json_text(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def float_text(values: pa.Array) -> pa.Array:
    """Whole numbers as digits. One too long to be exact keeps its exponent, which marks it as rounded."""
    exact_below = _EXACT_BELOW if pa.types.is_float64(values.type) else 2**24
    whole = pc.and_(pc.equal(values, pc.floor(values)), pc.less(pc.abs(values), exact_below))
    digits = pc.if_else(whole, values, None).cast(pa.int64()).cast(TEXT)
    return pc.coalesce(digits, pc.if_else(pc.is_nan(values), None, values).cast(TEXT))
