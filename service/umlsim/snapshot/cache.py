"""Tables and arrays kept on disk under the key of what they were made from. Deleting any loses nothing."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
from filelock import FileLock

from umlsim.compiled import Array
from umlsim_cypher import places

LAYOUT = 1
"""Raise this when what is cached changes, so that old files are not read."""


def cache_folder(key: str) -> Path:
    return places.snapshots() / f"{key}-{LAYOUT}"


def _read(path: Path) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()


def cached_table(key: str, name: str, make: Callable[[], pa.Table | Iterable[pa.Table]]) -> pa.Table:
    """The table that `make` gives, whole or in parts. It is made once, by whichever process asks first."""
    path = cache_folder(key) / f"{name}.arrow"
    with suppress(FileNotFoundError, pa.ArrowInvalid):
        return _read(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        with suppress(FileNotFoundError, pa.ArrowInvalid):
            return _read(path)
        made, partial = make(), path.with_suffix(".partial")
        parts = iter([made] if isinstance(made, pa.Table) else made)
        try:
            first = next(parts)
            with pa.ipc.new_file(str(partial), first.schema) as file:
                file.write_table(first)
                for part in parts:
                    file.write_table(part)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        return _read(path)


def cached_arrays(key: str, name: str, make: Callable[[], Mapping[str, Array]]) -> dict[str, Array]:
    """Flat arrays of numbers, of any lengths. They come back read-only."""

    def as_one_row() -> pa.Table:
        return pa.table(
            {part: pa.LargeListArray.from_arrays([0, len(array)], array) for part, array in make().items()}
        )

    table = cached_table(key, name, as_one_row)
    return {part: table[part].chunk(0).values.to_numpy() for part in table.column_names}
