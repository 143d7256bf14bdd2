"""The folders that catalog entries keep outside Neo4j: publishing them, sharing them and deleting them.

Databases may share the corpora folder, and a restored copy has the same keys as its original. So folders are
reference-counted: each database leaves a claim, an empty file, in the folders that it uses, and a folder is
deleted when its last claim is removed.
"""

import hashlib
import json
import os
import secrets
import shutil
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from umlsim_common import atomic, locations
from umlsim_cypher import catalog
from umlsim_cypher.entry import Entry
from umlsim_cypher.graph import Graph
from umlsim_cypher.managed import ManagedServer

CLAIM = "used-by-"
_UNKNOWN_DATABASE = f"{CLAIM}unknown"
"""A placeholder claim for a database of umlsim 0.1, which made no claims. Its next change replaces it."""


def database_id(graph: Graph) -> str:
    """The same for all who use a database, and different for a copy of it."""
    if graph.managed:
        return managed_id(graph.managed)
    found = graph.row("schema/identity")
    return hashlib.sha256(f"{found['server']}/{found['name']}".encode()).hexdigest()[:16]


def managed_id(server: ManagedServer) -> str:
    """The database's id. It survives a restore or a move of the home; a copied home gets a new one."""
    file = server.identity_file
    old_id, old_file = _read_identity(file)
    if old_file == file:
        return old_id
    was_moved = old_id and _read_identity(old_file)[0] != old_id
    new_id = old_id if was_moved else secrets.token_hex(8)
    if old_id and not was_moved:  # the original's claims were copied along with the home's own corpora
        for copied in server.home.glob(f"corpora/*/{CLAIM}{old_id}"):
            if copied.resolve().is_relative_to(server.home):
                copied.rename(copied.with_name(CLAIM + new_id))
    atomic.write_text(file, json.dumps({"id": new_id, "file": str(file)}))
    return new_id


def _read_identity(file: Path) -> tuple[str, Path]:
    """The id, and where it was written."""
    try:
        identity = json.loads(file.read_bytes())
    except OSError:
        return "", Path()
    return identity["id"], Path(identity["file"])


def publish(graph: Graph, existing: Iterable[Entry], added: Iterable[Entry]) -> None:
    """Claim the entries' folders and sync the new ones to disk. Call this before publishing the entries."""
    new = _folders(added)
    folders = _folders(existing) + new
    if folders:
        database = database_id(graph)
        for folder in folders:
            _claim(folder, database)
    for folder in new:
        settle(folder)


def _folders(entries: Iterable[Entry]) -> list[Path]:
    root = locations.corpora()
    return [root / entry.key for entry in entries if os.path.isdir(root / entry.key)]  # noqa: PTH112


def _claim(folder: Path, database: str) -> None:
    with suppress(OSError):  # a colleague may have the shared folder for reading only
        if not (folder / f"{CLAIM}{database}").exists():
            (folder / f"{CLAIM}{database}").touch()
            (folder / _UNKNOWN_DATABASE).unlink(missing_ok=True)


def claim_for_restore(folder: Path, database: str, is_own: bool) -> None:
    """Create and claim a folder. `is_own` says that the database being replaced already uses it."""
    if folder.exists() and not is_own and not any(folder.glob(f"{CLAIM}*")):
        (folder / _UNKNOWN_DATABASE).touch()
    make_folder(folder)
    (folder / f"{CLAIM}{database}").touch()


def claimed_keys(database: str) -> set[str]:
    return {claim.parent.name for claim in locations.corpora().glob(f"*/{CLAIM}{database}")}


def release(graph: Graph, key: str) -> None:
    """Delete an entry's snapshots, and its files unless another database uses them."""
    _delete_snapshots(key)
    folder = locations.corpora() / key
    with suppress(OSError):
        if folder.exists():
            (folder / f"{CLAIM}{database_id(graph)}").unlink(missing_ok=True)
            if not any(folder.glob(f"{CLAIM}*")):
                shutil.rmtree(folder)


def delete_outdated_snapshots(graph: Graph) -> None:
    """Delete this home's snapshots of entries that someone else has replaced or dropped.

    A home may serve several databases, so only keys that were last seen in this one can be outdated.
    """
    record = locations.private_home() / "catalogs" / database_id(graph)
    last_seen = set(record.read_text(encoding="utf-8").split()) if record.exists() else set()
    in_use = {entry.key for entry in catalog.entries(graph)}
    for key in last_seen - in_use:
        _delete_snapshots(key)
    if in_use != last_seen:
        record.parent.mkdir(exist_ok=True)
        atomic.write_text(record, "\n".join(sorted(in_use)))


def _delete_snapshots(key: str) -> None:
    for folder in locations.snapshots().glob(f"{key}-*"):
        shutil.rmtree(folder, ignore_errors=True)


def make_folder(folder: Path) -> None:
    """Create a subfolder with the corpora folder's permissions. A new corpora folder is owner-only."""
    if folder == locations.corpora():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    elif not folder.exists():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        inherit_permissions(folder)


def settle(folder: Path) -> None:
    """Give a finished folder the permissions of the corpora folder, and sync it."""
    for path in folder, *folder.rglob("*"):
        inherit_permissions(path)
    atomic.sync_tree(folder)


def inherit_permissions(path: Path) -> None:
    """Whoever may use the corpora folder may use `path`, whatever this user's umask is."""
    if os.name != "posix":
        return
    root = locations.corpora().stat()
    mode = stat.S_IMODE(root.st_mode)
    with suppress(OSError):  # it is a colleague's, or the file system has no groups
        os.chown(path, -1, root.st_gid)
    with suppress(OSError):
        path.chmod(mode | 0o700 if path.is_dir() else mode & 0o664 | 0o600)
