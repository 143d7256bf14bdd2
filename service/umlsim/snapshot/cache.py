"""Tables and arrays kept on disk under the key of what they were made from. Deleting any loses nothing."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
from filelock import FileLock

from umlsim.arrays import map_table, packed, save_table, unpacked
from umlsim_cypher import places
from umlsim_cypher.cancelling import stopped_by

LAYOUT = 2
"""Raise this when what is cached changes, so that old files are not read."""


def cache_folder(key: str) -> Path:
    return places.snapshots() / f"{key}-{LAYOUT}"


def cached_table(key: str, name: str, make: Callable[[], pa.Table | Iterable[pa.Table]]) -> pa.Table:
    """The table that `make` gives, whole or in parts. It is made once, by whichever process asks first."""
    path = cache_folder(key) / f"{name}.arrow"
    with suppress(FileNotFoundError, pa.ArrowInvalid):
        return map_table(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        with suppress(FileNotFoundError, pa.ArrowInvalid):
            return map_table(path)
        for abandoned in path.parent.glob(f"{name}.*.partial"):
            abandoned.unlink()
        with stopped_by(None):  # others need the table too, so it is finished even if its first user leaves
            save_table(path, make())
        return map_table(path)


def cached_arrays(key: str, name: str, make: Callable[[], Mapping[str, Any]]) -> dict[str, Any]:
    """Flat arrays of any lengths: numbers, which come back read-only, or Arrow text."""
    return unpacked(cached_table(key, name, lambda: packed(make())))
