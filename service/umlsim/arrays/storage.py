"""Arrow tables and named arrays as files. Each appears whole or not at all, and is mapped when read."""

from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa

from umlsim_common import atomic


def save_table(path: Path, table: pa.Table | Iterable[pa.Table]) -> None:
    """A table, whole or in parts."""
    parts = iter([table] if isinstance(table, pa.Table) else table)
    first = next(parts)
    with (
        atomic.replacing(path) as draft,
        pa.OSFile(str(draft), "wb") as file,
        pa.ipc.new_file(file, first.schema) as writer,
    ):
        for part in chain([first], parts):
            writer.write_table(part)


def map_table(path: Path) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()


def packed(arrays: Mapping[str, Any]) -> pa.Table:
    """Flat arrays of any lengths, as one row of lists."""
    return pa.table({name: pa.LargeListArray.from_arrays([0, len(a)], a) for name, a in arrays.items()})


def unpacked(table: pa.Table) -> dict[str, Any]:
    """Numbers come back as read-only numpy arrays, and text as Arrow's."""
    arrays = {name: table[name].chunk(0).values for name in table.column_names}
    return {name: a if pa.types.is_large_string(a.type) else a.to_numpy() for name, a in arrays.items()}


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    save_table(path, packed(arrays))


def read_arrays(path: Path) -> dict[str, Any]:
    return unpacked(map_table(path))
