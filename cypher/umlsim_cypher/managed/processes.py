"""Finding and stopping the server of a folder. Process ids are recycled, so its arguments are checked too."""

import time
from contextlib import suppress
from pathlib import Path

import psutil

from umlsim_common.progress import note

MARKER = "-Dumlsim.server="
"""Starts the argument that names the folder in which a server was started."""

_SECONDS_TO_SHUT_DOWN = 120


def serves(pid: int, root: Path) -> bool:
    """Whether the process is a server that was started in `root`, and still works there."""
    return _folders(pid) == (root, root)


def is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def end(root: Path, recorded_pid: int | None, *, kill: bool) -> bool:
    """End the folder's server, even if its id was lost or the folder moved. Says whether there was one."""
    found = [process for process in psutil.process_iter() if _belongs(process.pid, root, recorded_pid)]
    for process in found:
        with suppress(psutil.NoSuchProcess):
            # A server whose folder was moved is killed: a clean shutdown would write to the old path.
            if kill or not serves(process.pid, root):
                process.kill()
            else:
                process.terminate()
            _wait_for_exit(process)
    return bool(found)


def _belongs(pid: int, root: Path, recorded_pid: int | None) -> bool:
    if not (folders := _folders(pid)):
        return False
    # If the recorded server's folder is gone, the home was moved to another disk and the server is ours. If
    # the folder still exists, this home is a copy and the server belongs to the original.
    return root in folders or (pid == recorded_pid and not folders[1].exists())


def _folders(pid: int) -> tuple[Path, Path] | None:
    """Where a server was started, and where that folder is now. None for any other process."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        for argument in process.cmdline():
            if argument.startswith(MARKER):
                return Path(argument.removeprefix(MARKER)), Path(process.cwd())
    return None


def _wait_for_exit(process: psutil.Process) -> None:
    deadline = time.monotonic() + _SECONDS_TO_SHUT_DOWN
    while process.is_running() and is_alive(process.pid):
        if time.monotonic() > deadline:
            note("Neo4j did not shut down, so it is being killed. It will recover when it next starts.")
            process.kill()
            deadline += _SECONDS_TO_SHUT_DOWN
        time.sleep(0.02)
