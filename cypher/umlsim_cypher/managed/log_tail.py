"""Removing what a full disk leaves at the end of Neo4j's transaction log: a partial write, twice.

Neo4j can cut most damage off itself, but not where it reads the repeated bytes as a huge length.
"""

import os
from pathlib import Path

PROBE_BYTES = 8
MAX_WRITE_BYTES = 8 << 20
"""More than Neo4j's log buffer, which is the most that one write can repeat."""


def repeated_tail(content: bytes) -> int:
    """How many bytes at the end repeat those just before them, apart from trailing zeros. 0 if none do.

    A committed transaction ends in its own id and checksum, so it is never part of such a repeat.
    """
    probe = content[-PROBE_BYTES:]
    earliest = max(0, len(content) - MAX_WRITE_BYTES)
    found = content.find(probe, earliest, len(content) - PROBE_BYTES)
    while found >= 0:
        first_end = found + PROBE_BYTES
        second = content[first_end:].lstrip(b"\0")
        if content.endswith(second, 0, first_end):
            return len(second)
        found = content.find(probe, found + 1, len(content) - PROBE_BYTES)
    return 0


def newest_log(logs: Path) -> Path:
    return max(logs.glob("neostore.transaction.db.*"), key=lambda log: int(log.suffix[1:]))


def cut_repeated_tail(logs: Path) -> None:
    """Leave the newest log ending in one unfinished transaction, as after any crash."""
    newest = newest_log(logs)
    content = newest.read_bytes().rstrip(b"\0")  # the file is preallocated
    if repeated := repeated_tail(content):
        os.truncate(newest, len(content) - repeated)
