"""The managed server's lifecycle: start, status, stop, repair, dump, restore and import."""

import hashlib
import json
import os
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from umlsim_common import atomic, locations
from umlsim_common.errors import ServerError
from umlsim_common.locks import locked
from umlsim_common.progress import note
from umlsim_cypher.managed import processes, settings
from umlsim_cypher.managed.jars import NEO4J, Distribution
from umlsim_cypher.managed.layout import LOST_PASSWORD, Layout
from umlsim_cypher.managed.log_tail import cut_repeated_tail, newest_log

if TYPE_CHECKING:
    from umlsim_cypher.managed.launcher import Launcher

STORE_FAILURES = ".TransactionLogError", ".TransactionCommitFailed", ".TransactionStartFailed"
"""After one of these, Neo4j refuses all work until it is restarted."""

_DATABASE = "neo4j"
_DUMP = f"{_DATABASE}.dump"
_PORT_ATTEMPTS = 4
_SECONDS_BETWEEN_NOTES = 30


@dataclass(frozen=True)
class Running:
    bolt_uri: str
    http_url: str
    user: str
    password: str = field(repr=False)
    pid: int


class _State(NamedTuple):
    """Kept on disk, so that any command can finish what an interrupted one began."""

    phase: Literal["starting", "ready"]
    pid: int
    bolt_port: int
    http_port: int


class _PortTaken(ServerError):
    """Another program took a port between our choosing it and the server's opening it."""


_DAMAGE_TO_LOG = re.compile(
    rf"'{settings.CUT_DAMAGED_LOG}'"  # Neo4j's error for damage advises this setting, in quotes
    r"|OutOfMemoryError.*\s+(?:at .*\s+){0,3}at .*\.LogCommandSerialization"  # it read garbage as a length
)


class _DamagedLog(ServerError):
    """Neo4j cannot read its transaction log to the end."""


class ManagedServer:
    """The Neo4j of one umlsim home. It runs detached, until `stop`."""

    def __init__(self, home: Path | None = None, distribution: Distribution = NEO4J) -> None:
        self.home = (home or locations.home()).resolve()
        self._layout = Layout((self.home / "neo4j").resolve())
        self._distribution = distribution
        self.data_dir = self._layout.data
        self.log_file = self._layout.log
        self.password_file = self._layout.password
        self.identity_file = self._layout.identity
        self._locking_thread: int | None = None

    def has_data(self) -> bool:
        return self.data_dir.exists() or self._layout.data_before_restore.exists()

    def status(self) -> Running | None:
        """How to reach the server, if it is up."""
        state = self._live_state()
        if state and (state.phase == "ready" or self._has_started()):
            return self._running(state)
        return None

    def start(self) -> Running:
        """Return the server once it answers, downloading and starting it if need be."""
        state = self._live_state()
        if state and state.phase == "ready":
            locations.make_private(self.home)
            return self._running(state)
        with self._exclusively():
            self._clear_staging()
            return self._start_on_free_ports()

    def stop(self) -> bool:
        """Shut the server down cleanly, and say whether it was running."""
        if not self._layout.root.exists():
            return False
        with self._exclusively():
            was_running = self._stop()
            self._launcher().class_archive.keep_recording()
            return was_running

    def repair(self) -> Path | None:
        """Start the server, cutting off the damaged end of its transaction log if that is what it takes.

        Returns the folder with a copy of the log as it was, or None if the log was not damaged.
        """
        layout = self._layout
        with self._exclusively():
            self._stop()
            with suppress(_DamagedLog):
                self._start_on_free_ports()
                return None
            copy = layout.root / f"transactions-before-repair-{datetime.now():%Y%m%d-%H%M%S}"
            with self._staging() as staging:
                shutil.copytree(layout.transaction_logs, staging / copy.name)
                atomic.sync_tree(staging)
                (staging / copy.name).rename(copy)
                atomic.sync(layout.root)
            cut_repeated_tail(layout.transaction_logs / _DATABASE)
            try:
                self._start_on_free_ports(repair=True)
            except _DamagedLog as error:
                raise ServerError(
                    f"The log cannot be repaired: restore a backup. Its copy is in {copy}."
                ) from error
            return copy

    @contextmanager
    def dumped(self) -> Iterator[Path]:
        """Stop the server, and keep it stopped while the block reads a neo4j-admin dump of its graph."""
        with self._exclusively(), self._staging() as staging:
            self._start_on_free_ports()  # only a database that was shut down cleanly can be dumped
            self._stop()
            self._launcher().admin("database", "dump", _DATABASE, f"--to-path={staging}")
            yield staging / _DUMP

    def restore(self, write_dump: Callable[[Path], None]) -> None:
        """Replace the graph by a dump, and start. The old data stays until the server has opened the new."""
        with self._exclusively(), self._staging() as staging:
            write_dump(staging / _DUMP)
            self._launcher().admin("database", "load", _DATABASE, f"--from-path={staging}", home=staging)
            (staging / _DUMP).unlink()
            atomic.sync_tree(staging)
            self._stop()
            self._start_on(staging / self.data_dir.name)

    @contextmanager
    def imported(self, folder: Path, options: Sequence[str]) -> Iterator[Path]:
        """Run the offline importer on the files in a folder. The block may `swap_in` the data it made."""
        with self._exclusively(), self._staging() as staging:
            self._launcher().import_files(folder, options, home=staging)
            atomic.sync_tree(staging)
            yield staging / self.data_dir.name

    def can_swap_data(self) -> bool:
        """Whether a rename can replace the data folder, which it cannot if that is on another disk."""
        return not (self.data_dir.is_symlink() or os.path.ismount(self.data_dir))

    def clear_leftovers(self) -> None:
        """Delete what a killed import, backup or restore left."""
        if self._layout.staging.exists():
            with self._exclusively():
                self._clear_staging()

    def log_digest(self) -> bytes:
        """Changes with every commit, since Neo4j logs a transaction before it confirms it."""
        return hashlib.sha256(newest_log(self._layout.transaction_logs / _DATABASE).read_bytes()).digest()

    def swap_in(self, imported: Path, log_digest: bytes) -> bool:
        """Restart on imported data, unless something was committed since `log_digest`. Says if it did."""
        self._stop(kill=True)  # a clean shutdown would itself write to the log
        if self.log_digest() != log_digest:
            self._start_on_free_ports()
            return False
        # The system database stays: it has the users and their passwords.
        shutil.copytree(self.data_dir, imported, ignore=shutil.ignore_patterns(_DATABASE), dirs_exist_ok=True)
        atomic.sync_tree(imported)
        self._start_on(imported)
        return True

    def _start_on(self, new_data: Path) -> None:
        layout = self._layout
        self._undo_restore()
        layout.data.mkdir(exist_ok=True)
        layout.data.rename(layout.data_before_restore)
        new_data.rename(layout.data)
        self._start_on_free_ports()

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        """A folder with a new name, since the neo4j-admin of a killed command may still be writing."""
        self._clear_staging()
        self._layout.staging.mkdir(exist_ok=True)
        try:
            yield Path(tempfile.mkdtemp(dir=self._layout.staging))
        finally:
            self._clear_staging()

    def _clear_staging(self) -> None:
        shutil.rmtree(self._layout.staging, ignore_errors=True)

    def _discard(self, folder: Path) -> None:
        """Delete a folder, renaming it first so that a half-deleted one is never mistaken for data."""
        self._layout.staging.mkdir(exist_ok=True)
        shutil.rmtree(doomed := self._layout.staging / "discarded", ignore_errors=True)
        folder.rename(doomed)
        shutil.rmtree(doomed)

    def _undo_restore(self) -> bool:
        """Put back the data from before an unfinished restore or import, and say whether there was one."""
        layout = self._layout
        if not layout.data_before_restore.exists():
            return False
        if layout.data.exists():
            self._discard(layout.data)
        layout.data_before_restore.rename(layout.data)
        return True

    def _start_on_free_ports(self, repair: bool = False) -> Running:
        for preferred in [settings.USUAL_PORTS] + [settings.ANY_PORTS] * (_PORT_ATTEMPTS - 2):
            with suppress(_PortTaken):
                return self._start(preferred, repair)
        return self._start(settings.ANY_PORTS, repair)

    def _start(self, preferred_ports: tuple[int, int], repair: bool) -> Running:
        state = self._live_state()
        if not state:
            self._stop()
            if not self.data_dir.exists():
                self._undo_restore()
            note(f"Starting Neo4j in {self._layout.root}. It runs until `umlsim db stop`.")
            state = _State("starting", *self._launcher().launch(preferred_ports, repair))
            self._save(state)
        if state.phase == "starting":
            try:
                self._wait_until_started(state.pid)
                self._check_login(self._running(state))
            except ServerError as error:
                self._stop(kill=True)
                self._layout.class_recording.unlink(missing_ok=True)  # it would lack most classes
                if not isinstance(error, _PortTaken) and self._undo_restore():
                    raise ServerError(f"The change was undone, and the old data is back. {error}") from error
                raise
            if self._layout.data_before_restore.exists():
                self._discard(self._layout.data_before_restore)
            self._save(state._replace(phase="ready"))
        return self._running(state)

    def _stop(self, kill: bool = False) -> bool:
        """Stop the server. After a failed write it is killed instead, since crash recovery always works.

        A clean shutdown would repeat part of the failed write and corrupt the transaction log.
        """
        state = self._recorded_state()
        kill = kill or self._has_failed_to_write()
        # Removed first, so that nobody connects to a server that is ending.
        self._layout.state.unlink(missing_ok=True)
        return processes.end(self._layout.root, state.pid if state else None, kill=kill)

    def _has_failed_to_write(self) -> bool:
        """Probe with a query: on a full disk the server cannot log the failure."""
        state = self._live_state()
        if not state or state.phase != "ready":
            return False
        from neo4j.exceptions import DriverError, Neo4jError

        try:
            _probe(self._running(state))
        except Neo4jError as error:
            return str(error.code).endswith((*STORE_FAILURES, ".DatabaseUnavailable"))
        except (DriverError, ServerError):
            return False
        return False

    def _wait_until_started(self, pid: int) -> None:
        """Wait for as long as the process lives: recovery after a crash can take minutes."""
        from umlsim_cypher.managed.java import cause

        next_note = time.monotonic() + _SECONDS_BETWEEN_NOTES
        while not self._has_started():
            if not processes.is_alive(pid):
                log = _read_log(self.log_file)
                self._check_transaction_log()
                error = _PortTaken if "already in use" in log else ServerError
                raise error(f"Neo4j did not start: {cause(log)} See {self.log_file}")
            if time.monotonic() > next_note:
                note(f"Neo4j is still starting; after a crash it first recovers. See {self.log_file}")
                next_note += _SECONDS_BETWEEN_NOTES
            time.sleep(0.05)

    def _has_started(self) -> bool:
        # Only the log shows that the ports are the server's own, and so safe to send the password to.
        return " Started.\n" in _read_log(self.log_file)

    def _check_login(self, running: Running) -> None:
        """Neo4j says that it has started even when its database could not be opened."""
        from neo4j.exceptions import AuthError, DriverError, Neo4jError

        from umlsim_cypher.managed.java import cause

        try:
            _probe(running)
        except AuthError as error:
            raise ServerError(
                f"Neo4j refused the password in {self._layout.password}. {LOST_PASSWORD}"
            ) from error
        except (DriverError, Neo4jError) as error:
            self._check_transaction_log()
            details = self._layout.debug_log
            raise ServerError(
                f"Neo4j could not open its database: {cause(_read_log(details))} See {details}"
            ) from error

    def _check_transaction_log(self) -> None:
        if _DAMAGE_TO_LOG.search(_read_log(self._layout.debug_log)):
            raise _DamagedLog(
                "Neo4j cannot open its database, because the transaction log is damaged. "
                "Run `umlsim db repair`, which copies the log and then cuts off its damaged end."
            )

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        # Re-entrant, since a failed write stops the server, even in an import that holds the lock.
        if self._locking_thread == threading.get_ident():
            yield
            return
        root = self._layout.root
        try:
            locations.make_private(self.home)
            root.mkdir(mode=0o700, exist_ok=True)
            root.chmod(0o700)
            with locked(
                self._layout.lock, "Waiting for another command that is starting, stopping or filling Neo4j."
            ):
                self._locking_thread = threading.get_ident()
                try:
                    yield
                finally:
                    self._locking_thread = None
        except OSError as error:
            raise ServerError(
                f"Cannot run Neo4j: {error}. UMLSIM_HOME and UMLSIM_CACHE choose where its files go."
            ) from error

    def _launcher(self) -> "Launcher":
        from umlsim_cypher.managed.launcher import Launcher

        return Launcher(self._layout, self._distribution)

    def _recorded_state(self) -> _State | None:
        try:
            return _State(**json.loads(self._layout.state.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def _live_state(self) -> _State | None:
        state = self._recorded_state()
        return state if state and processes.serves(state.pid, self._layout.root) else None

    def _save(self, state: _State) -> None:
        atomic.write_text(self._layout.state, json.dumps(state._asdict()), atomic.PRIVATE)

    def _running(self, state: _State) -> Running:
        return Running(
            bolt_uri=f"bolt://{settings.HOST}:{state.bolt_port}",
            http_url=f"http://{settings.HOST}:{state.http_port}",
            user="neo4j",
            password=self._layout.read_password(),
            pid=state.pid,
        )


def _read_log(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace") if file.exists() else ""


def _probe(running: Running) -> None:
    """Run a query that needs the database, and let the driver's errors through."""
    from neo4j import GraphDatabase

    auth = running.user, running.password
    with GraphDatabase.driver(running.bolt_uri, auth=auth) as driver, driver.session() as session:
        session.run("MATCH (n) RETURN count(n)").consume()
