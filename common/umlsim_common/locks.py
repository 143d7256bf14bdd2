"""File locks between processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from umlsim_common.progress import note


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
