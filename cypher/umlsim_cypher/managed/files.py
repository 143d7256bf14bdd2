"""Files that several commands may use at once."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from umlsim_cypher.progress import note


@contextmanager
def locked(path: Path, while_waiting: str) -> Iterator[None]:
    """Hold a lock that the system releases if this process dies."""
    from filelock import FileLock, Timeout

    lock = FileLock(path)
    try:
        lock.acquire(timeout=0.5)
    except Timeout:
        note(while_waiting)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def write_private(path: Path, text: str) -> None:
    """Write a file that only the user can read, and that nobody sees half written."""
    draft = path.with_name(path.name + ".draft")
    with open(draft, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
