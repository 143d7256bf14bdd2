"""Atomic, durable file writes: write to a temporary file, fsync it, then rename it."""

import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PRIVATE = 0o600


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[Path]:
    """An empty draft beside `path`, which is synced and renamed to it if the block succeeds.

    Close the draft before the block ends. Without a `mode`, it has that of the file that it replaces,
    or else the usual one for a new file. Several processes may write the same path at once.
    """
    draft = path.with_name(f"{_draft_prefix(path)}{secrets.token_hex(8)}.part")
    draft.touch(0o666 if mode is None else mode, exist_ok=False)
    try:
        if mode is None and path.exists():
            shutil.copymode(path, draft)
        yield draft
        sync(draft)
        draft.replace(path)
        sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str, mode: int | None = None) -> None:
    with replacing(path, mode) as draft:
        draft.write_text(text, encoding="utf-8")


def remove_drafts(path: Path) -> None:
    """Delete the drafts of `path` that killed processes left. Nobody else may be writing it."""
    for draft in path.parent.glob(f"{_draft_prefix(path)}*.part"):
        draft.unlink(missing_ok=True)


def sync(path: Path) -> None:
    """Wait until a file's content, or a folder's list of names, is on the disk."""
    if path.is_dir():
        if os.name == "nt" or not os.access(path, os.R_OK):  # such a folder cannot be opened
            return
        flags = os.O_RDONLY
    else:
        flags = os.O_RDWR if os.name == "nt" else os.O_RDONLY
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def sync_tree(folder: Path) -> None:
    """Sync a folder, all that it holds, and its own name."""
    for path in *folder.rglob("*"), folder, folder.parent:
        sync(path)


def _draft_prefix(path: Path) -> str:
    # A checksum stands for the name, which may already be as long as the file system allows.
    return f".umlsim-{zlib.crc32(os.fsencode(path.name)):08x}-"
