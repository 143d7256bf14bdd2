"""An on-disk cache of tables and arrays, keyed by the entry they derive from. It is safe to delete."""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from umlsim.arrays.storage import map_table, packed, save_table, unpacked
from umlsim_common import atomic, locations
from umlsim_common.cancelling import stopped_by
from umlsim_cypher.library import QUERIES

VARIANTS_KEPT = 16
"""How many variants of a file are kept. Variants differ only in a hash of options, such as `mincount`."""
VARIANT_BYTES = 2 << 30
"""The total size allowed for a file's variants. The two most recently used are always kept."""
OTHER_CODE_SECONDS = 24 * 3600
"""How long the unused caches of another version of umlsim stay. It may still be running."""

_NOT_FINGERPRINTED = {"cli", "mcp", "perl", "web", "__pycache__"}
_VARIANT = re.compile(r"(.+)-[0-9a-f]{8,}")


def fingerprint(package: Path, queries: Path) -> str:
    """A hash of the code that can affect cached data: everything except the fronts."""
    digest = hashlib.sha256()
    for top in package, queries:
        for folder, subfolders, files in os.walk(top):  # pathlib would double this cost, paid at every start
            subfolders[:] = sorted(set(subfolders) - _NOT_FINGERPRINTED)
            for name in sorted(name for name in files if name.endswith((".py", ".cypher"))):
                with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                    digest.update(file.read())
    return digest.hexdigest()[:12]


CODE = fingerprint(Path(__file__).parents[1], QUERIES)


def cache_folder(key: str) -> Path:
    return locations.snapshots() / f"{key}-{CODE}"


def cached_table(key: str, name: str, make: Callable[[], pa.Table | Iterable[pa.Table]]) -> pa.Table:
    """The table that `make` gives, whole or in parts. It is made once, by whichever process asks first."""
    path = cache_folder(key) / f"{name}.arrow"
    with suppress(FileNotFoundError, pa.ArrowInvalid):
        return _map_and_touch(path)
    from filelock import FileLock  # slow to import, and needed only on a miss

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        with suppress(FileNotFoundError, pa.ArrowInvalid):
            return _map_and_touch(path)
        atomic.remove_drafts(path)
        with stopped_by(None):  # others need the table too, so it is finished even if its first user leaves
            save_table(path, make())
        table = _map_and_touch(path)
    with suppress(OSError):  # another process is evicting the same files
        _evict_variants(path)
    return table


def cached_arrays(key: str, name: str, make: Callable[[], Mapping[str, Any]]) -> dict[str, Any]:
    """Flat arrays of any lengths: numbers, which come back read-only, or Arrow text."""
    return unpacked(cached_table(key, name, lambda: packed(make())))


def _map_and_touch(path: Path) -> pa.Table:
    """Memory-map a file, and update its and its folder's modification times for LRU eviction."""
    table = map_table(path)
    now = time.time_ns()
    with suppress(OSError):
        os.utime(path, ns=(now, now))
        os.utime(path.parent)
    return table


def _evict_variants(newest: Path) -> None:
    """Delete the least recently used. A process that has one mapped can go on reading it."""
    if not (variant := _VARIANT.fullmatch(newest.stem)):
        return
    files = [file for file in newest.parent.glob(f"{variant[1]}-*.arrow") if _VARIANT.fullmatch(file.stem)]
    files.sort(key=lambda file: file.stat().st_mtime_ns, reverse=True)
    size = 0
    for rank, file in enumerate(files):
        size += file.stat().st_size
        if rank >= VARIANTS_KEPT or (rank >= 2 and size > VARIANT_BYTES):
            file.unlink()
            file.with_suffix(".lock").unlink(missing_ok=True)


def evict_other_versions() -> None:
    """Delete the caches that other code made and no longer uses."""
    for folder in locations.snapshots().glob("*-*"):
        with suppress(OSError):
            is_unused = time.time() - folder.stat().st_mtime > OTHER_CODE_SECONDS
            if is_unused and not folder.name.endswith(f"-{CODE}"):
                shutil.rmtree(folder)
