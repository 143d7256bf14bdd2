"""Where umlsim keeps things on disk."""

import os
from pathlib import Path

import platformdirs


def expanded(path: str | os.PathLike[str]) -> Path:
    """With `~` as the user's folder. Unlike `Path.expanduser`, it takes `~draft.csv` as a file's name."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def output_file(output: Path | None) -> Path | None:
    """The file that a user means, or None for standard output, which is also written `-`."""
    return None if output is None or str(output) == "-" else expanded(output)


def home() -> Path:
    """The user's data: the managed database, corpus files and snapshots."""
    chosen = os.environ.get("UMLSIM_HOME")
    return expanded(chosen).resolve() if chosen else platformdirs.user_data_path("umlsim")


def corpora() -> Path:
    """The files of corpora, word matrices and vectors, a folder per catalog key. A team can share it."""
    chosen = os.environ.get("UMLSIM_CORPORA")
    return expanded(chosen).resolve() if chosen else home() / "corpora"


def snapshots() -> Path:
    """Caches of what the graph holds, in folders whose names start with a catalog key."""
    return home() / "snapshots"


def downloads() -> Path:
    """The downloaded server, which all homes share."""
    chosen = os.environ.get("UMLSIM_CACHE")
    return expanded(chosen).resolve() if chosen else platformdirs.user_cache_path("umlsim")
