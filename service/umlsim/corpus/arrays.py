"""Named arrays in one file, which appears whole or not at all, and is mapped when read."""

import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa


@contextmanager
def appearing(path: Path) -> Iterator[Path]:
    """A place to write, moved to `path` at the end. Two workers may be at the same task."""
    partial = path.with_suffix(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_table(path: Path, table: pa.Table) -> None:
    with (
        appearing(path) as partial,
        pa.OSFile(str(partial), "wb") as file,
        pa.ipc.new_file(file, table.schema) as writer,
    ):
        writer.write_table(table)


def read_table(path: Path) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    lists = {name: pa.LargeListArray.from_arrays([0, len(array)], array) for name, array in arrays.items()}
    write_table(path, pa.table(lists))


def read_arrays(path: Path) -> dict[str, Any]:
    """Numbers come back as read-only numpy arrays, and text as Arrow's."""
    table = read_table(path)
    arrays = {name: table[name].chunk(0).values for name in table.column_names}
    return {name: a if pa.types.is_large_string(a.type) else a.to_numpy() for name, a in arrays.items()}
