"""The managed server's graph and its corpus files in one zip archive, and back."""

import json
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from umlsim_common import atomic, locations
from umlsim_common.errors import ConsentNeeded, InputError, NameInUse, ServerError, StaleData
from umlsim_common.progress import progress
from umlsim_cypher import catalog, kept
from umlsim_cypher.change import changing
from umlsim_cypher.entry import RunEntry, VocabularyEntry
from umlsim_cypher.graph import FORMAT as GRAPH_FORMAT
from umlsim_cypher.graph import Graph
from umlsim_cypher.managed import ManagedServer

FORMAT = 1
"""The version of the archive's layout."""
MANIFEST = "umlsim-backup.json"
GRAPH = "neo4j.dump"
CORPORA = "corpora"
KEY = re.compile(r"[0-9a-f]{16}")
CORPUS_FILE = re.compile(rf"{CORPORA}/{KEY.pattern}(/(?!\.+(/|$))[^/\\:\x00-\x1f]+)+")
MALFORMED = zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError


def backup(file: Path, replace: bool = False) -> None:
    """Neo4j Community can be copied only at rest, so the server is stopped meanwhile."""
    server = _managed_server()
    if not server.has_data():
        raise InputError(f"There is nothing to back up in {locations.home()}.")
    if file.suffix.lower() == ".gz":
        raise InputError(f"A backup is a zip archive. Name it so, not {file.name}.")
    if file.exists() and not replace:
        raise NameInUse(f"{file} exists. Choose another name, or use --replace.")
    if file.exists() and not file.is_file():
        raise InputError(f"{file} is not a file, so a backup cannot replace it.")
    was_running = server.status()
    try:
        with atomic.replacing(file.resolve(), atomic.PRIVATE) as draft, progress("Backing up", None):
            _write_archive(server, draft)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror or error}.") from error
    finally:
        if was_running:
            server.start()


def _write_archive(server: ManagedServer, file: Path) -> None:
    with closing(Graph()) as graph, changing(graph) as change:  # which waits for a writer, and sweeps up
        keys = {entry.key for entry in change.existing}
    with server.dumped() as dump, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        keys |= kept.claimed_keys(kept.managed_id(server))  # another writer may have come in between
        files = {GRAPH: dump} | _corpus_files(keys)
        archive.writestr(MANIFEST, json.dumps(_manifest(list(files)), indent=1))
        for name, path in files.items():
            archive.write(path, name)


def _manifest(files: list[str]) -> dict[str, object]:
    made = {"umlsim": version("umlsim"), "created": datetime.now(UTC).isoformat()}
    return {"format": FORMAT, "graphFormat": GRAPH_FORMAT, **made, "files": files}


def _corpus_files(keys: set[str]) -> dict[str, Path]:
    """The files of these entries. The corpora folder's others may be another database's."""
    root = locations.corpora()
    paths = sorted(path for key in keys for path in (root / key).rglob("*"))
    data = [path for path in paths if path.is_file() and not path.name.startswith(kept.CLAIM)]
    named = {f"{CORPORA}/{path.relative_to(root).as_posix()}": path for path in data}
    return {name: path for name, path in named.items() if CORPUS_FILE.fullmatch(name)}


def restore(file: Path, force: bool = False) -> None:
    """`force` agrees to lose what the database holds now."""
    server = _managed_server()
    with _checked(file) as archive:
        if not force:
            _require_empty(server)
        replaced = _keys(server)
        members = [member for member in archive.infolist() if CORPUS_FILE.fullmatch(member.filename)]
        restored = {member.filename.split("/")[1] for member in members}

        def unpack(dump: Path) -> None:
            # A key is never used twice, so these files take nothing from the data that is there.
            try:
                for key in restored:
                    kept.claim_for_restore(
                        locations.corpora() / key, kept.managed_id(server), key in replaced
                    )
                for member in members:
                    _restore_corpus_file(archive, member)
                _extract(archive, archive.getinfo(GRAPH), dump)
            except OSError as error:
                raise InputError(f"Cannot unpack {file}: {error}. The database is unchanged.") from error

        with progress("Restoring", None):
            server.restore(unpack)
    shutil.rmtree(locations.snapshots(), ignore_errors=True)
    with closing(Graph()) as graph, changing(graph) as change:
        # A backup of umlsim 0.1 also holds the files of other databases that shared its corpora folder.
        for key in (replaced | restored) - {entry.key for entry in change.existing}:
            kept.release(graph, key)


def _managed_server() -> ManagedServer:
    if os.environ.get("UMLSIM_URI"):
        raise InputError(
            "UMLSIM_URI names an outside server, and only the managed one can be backed up or restored. "
            f"Use that server's neo4j-admin, and copy {locations.corpora()}."
        )
    return ManagedServer()


@contextmanager
def _checked(file: Path) -> Iterator[zipfile.ZipFile]:
    """Open an archive, having read all of it."""
    with file.open("rb") as source:
        try:
            archive = zipfile.ZipFile(source)
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT or manifest["graphFormat"] > GRAPH_FORMAT:
                raise StaleData(f"{file} is in a newer format than this umlsim reads. Upgrade umlsim.")
            names = set(archive.namelist()) - {MANIFEST}
            if strays := [name for name in names if name != GRAPH and not CORPUS_FILE.fullmatch(name)]:
                raise InputError(f"{file} holds {min(strays)!r}, which is no part of a backup.")
            if lacking := {GRAPH, *manifest["files"]} - names:
                raise InputError(f"{file} is damaged: it lacks {min(lacking)!r}.")
            with progress("Checking the backup", None):
                damaged = archive.testzip()
            if damaged:
                raise InputError(f"{file} is damaged: {damaged!r} does not match its checksum.")
        except InputError:
            raise
        except MALFORMED as error:
            raise InputError(f"{file} is damaged, or was not made by `umlsim db backup`.") from error
        yield archive


def _require_empty(server: ManagedServer) -> None:
    if not server.has_data():
        return
    try:
        with closing(Graph()) as graph:
            held = [str(entry) for entry in catalog.entries(graph, VocabularyEntry, RunEntry)]
            if not (nodes := graph.row("schema/nodes")["nodes"]):
                return
        loss = f"the database's {nodes:,} nodes" + (f" ({', '.join(held)})" if held else "")
    except (ServerError, StaleData):
        loss = f"the database in {server.data_dir}, which cannot be opened"
    raise ConsentNeeded(f"Restoring would delete {loss}. Use --force to agree, or another UMLSIM_HOME.")


def _restore_corpus_file(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """A file that is there and whole is left alone, since another database may be using it."""
    target = locations.corpora() / member.filename.removeprefix(f"{CORPORA}/")
    if not (target.exists() and _crc(target) == member.CRC):
        kept.make_folder(target.parent)
        _extract(archive, member, target)
        kept.inherit_permissions(target)


def _crc(file: Path) -> int:
    crc = 0
    with file.open("rb") as source:
        while block := source.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path) -> None:
    with atomic.replacing(target) as draft, archive.open(member) as source, draft.open("wb") as output:
        shutil.copyfileobj(source, output)


def _keys(server: ManagedServer) -> set[str]:
    """Of what the database holds, if it can be opened."""
    with suppress(ServerError, StaleData):
        if server.has_data():
            with closing(Graph()) as graph:
                return {entry.key for entry in catalog.entries(graph)}
    return set()
