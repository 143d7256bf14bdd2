"""Knowing the server's process by an argument that only it has, since process ids are recycled."""

import time
from contextlib import suppress

import psutil

from umlsim_cypher.progress import note

_SECONDS_TO_SHUT_DOWN = 120


def has_argument(pid: int, argument: str) -> bool:
    try:
        return argument in psutil.Process(pid).cmdline()
    except psutil.Error:
        return False


def is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def end(argument: str) -> bool:
    """End the Java process with this argument, even if its id was lost, and say whether there was one."""
    found = [process for process in psutil.process_iter() if has_argument(process.pid, argument)]
    for process in found:
        with suppress(psutil.NoSuchProcess):
            process.terminate()
            deadline = time.monotonic() + _SECONDS_TO_SHUT_DOWN
            while process.is_running() and is_alive(process.pid):
                if time.monotonic() > deadline:
                    note(
                        "Neo4j did not shut down, so it is being killed. It will recover when it next starts."
                    )
                    process.kill()
                    deadline += _SECONDS_TO_SHUT_DOWN
                time.sleep(0.02)
    return bool(found)
