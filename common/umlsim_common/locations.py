"""Where umlsim keeps things on disk."""

import os
import re
from contextlib import suppress
from pathlib import Path

import platformdirs

_OWN_NAME = re.compile(r"neo4j|catalogs|corpora|snapshots|scratch-\w+|scratch\.lock")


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


def private_home() -> Path:
    """The home, made and ready to be written in."""
    make_private(home())
    return home()


def make_private(folder: Path) -> None:
    """Create the home with owner-only permissions, or restrict an existing one.

    If the folder also holds other files, only umlsim's own subfolders are restricted.
    """
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not _is_open_to_others(folder):
        return
    shared = _chosen_corpora()
    contents = list(folder.iterdir())
    own = [path for path in contents if _OWN_NAME.fullmatch(path.name) and path != shared]
    parts = [folder] if own == contents else [folder / "corpora", folder / "snapshots"]
    for part in parts:
        if part != shared:
            with suppress(PermissionError):  # it is another user's, who has chosen to share it
                part.mkdir(mode=0o700, exist_ok=True)
                part.chmod(0o700)


def _is_open_to_others(folder: Path) -> bool:
    return os.name == "posix" and bool(folder.stat().st_mode & 0o077)


def _chosen_corpora() -> Path | None:
    chosen = os.environ.get("UMLSIM_CORPORA")
    return expanded(chosen).resolve() if chosen else None


def corpora() -> Path:
    """The files of corpora, word matrices and vectors, a folder per catalog key. A team can share it."""
    return _chosen_corpora() or private_home() / "corpora"


def snapshots() -> Path:
    """Caches of what the graph holds, in folders whose names start with a catalog key."""
    return private_home() / "snapshots"


def downloads() -> Path:
    """The downloaded server, which all homes share."""
    chosen = os.environ.get("UMLSIM_CACHE")
    return expanded(chosen).resolve() if chosen else platformdirs.user_cache_path("umlsim")
