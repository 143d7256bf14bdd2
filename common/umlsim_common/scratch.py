"""Folders for a command's working files, in the home because the temporary folder is often small."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from umlsim_common import locations

_IN_USE = "in-use.lock"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A folder that is deleted after the block, or by the next writer if this process is killed."""
    locations.private_home()
    with ExitStack() as stack:
        with _no_sweeping():
            folder = Path(tempfile.mkdtemp(prefix="scratch-", dir=locations.home()))
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            stack.enter_context(_lock(folder / _IN_USE))
        yield folder


def sweep_scratch() -> None:
    """Delete the folders of commands that were killed. A live one holds its folder's lock."""
    for folder in locations.home().glob("scratch-*"):
        if (folder / _IN_USE).exists():
            with suppress(OSError), _no_sweeping():  # a lock that is held raises TimeoutError
                with _lock(folder / _IN_USE, blocking=False):
                    pass
                shutil.rmtree(folder)


def _lock(path: Path, blocking: bool = True) -> AbstractContextManager[object]:
    from filelock import FileLock  # slow to import, and a command that only reads needs no lock

    return FileLock(path, blocking=blocking)


def _no_sweeping() -> AbstractContextManager[object]:
    return _lock(locations.home() / "scratch.lock")
