"""Checks for enough disk and memory before a load. The ratios were measured on UMLS-format releases."""

import shutil
from pathlib import Path

from umlsim_common import memory
from umlsim_common.errors import LimitExceeded

GB = 10**9
SPILL_PER_BYTE = 0.35
MEMORY_PER_BYTE = 0.3
MOST_MEMORY = 2 * GB
SNAPSHOT_PER_CONCEPT = 800
STORE_PER_CONCEPT = 1_700
STORE_PER_RELATION = 100


def check_room_to_read(file_bytes: int, scratch: Path) -> None:
    _check_disk(SPILL_PER_BYTE * file_bytes, scratch)
    needed = min(MEMORY_PER_BYTE * file_bytes, MOST_MEMORY)
    free = memory.available()
    if needed > free:
        raise LimitExceeded(
            f"This release needs about {needed / GB:.1f} GB of memory, and {free / GB:.1f} GB is free. "
            "Close other programs, or lower UMLSIM_PAGE_CACHE and restart Neo4j."
        )


def check_room_to_write(concepts: int, relations: int, home: Path, server_is_here: bool) -> None:
    store = STORE_PER_CONCEPT * concepts + STORE_PER_RELATION * relations
    _check_disk(SNAPSHOT_PER_CONCEPT * concepts + store * server_is_here, home)


def _check_disk(needed: float, folder: Path) -> None:
    if needed > (free := shutil.disk_usage(folder).free):
        raise LimitExceeded(
            f"This needs about {needed / GB:.2f} GB of disk at {folder}, and {free / GB:.2f} GB is free. "
            "Free some, set UMLSIM_HOME to a larger disk, or load fewer sources."
        )
