"""The life of the managed server: starting it once, finding it again, and stopping it."""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from umlsim_cypher import places
from umlsim_cypher.errors import ServerError
from umlsim_cypher.managed import processes, settings
from umlsim_cypher.managed.files import locked, write_private
from umlsim_cypher.managed.jars import NEO4J, Distribution
from umlsim_cypher.managed.layout import LOST_PASSWORD, Layout
from umlsim_cypher.progress import note

if TYPE_CHECKING:
    from umlsim_cypher.managed.launcher import Launcher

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


class ManagedServer:
    """The Neo4j of one umlsim home. It runs detached, until `stop`."""

    def __init__(self, home: Path | None = None, distribution: Distribution = NEO4J) -> None:
        self._layout = Layout(((home or places.home()) / "neo4j").resolve())
        self._distribution = distribution
        self.data_dir = self._layout.data
        self.log_file = self._layout.log
        self.password_file = self._layout.password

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
        layout = self._layout
        with self._exclusively(), self._staging() as staging:
            write_dump(staging / _DUMP)
            self._launcher().admin("database", "load", _DATABASE, f"--from-path={staging}", home=staging)
            (staging / _DUMP).unlink()
            self._stop()
            self._undo_restore()
            layout.data.mkdir(exist_ok=True)
            layout.data.rename(layout.data_before_restore)
            (staging / layout.data.name).rename(layout.data)
            self._start_on_free_ports()

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        self._clear_staging()
        self._layout.staging.mkdir()
        try:
            yield self._layout.staging
        finally:
            self._clear_staging()

    def _clear_staging(self) -> None:
        shutil.rmtree(self._layout.staging, ignore_errors=True)

    def _discard(self, folder: Path) -> None:
        """Renamed first, so that a half-deleted folder is never taken for data."""
        self._layout.staging.mkdir(exist_ok=True)
        shutil.rmtree(doomed := self._layout.staging / "discarded", ignore_errors=True)
        folder.rename(doomed)
        shutil.rmtree(doomed)

    def _undo_restore(self) -> bool:
        """Put back the data from before a restore that has not finished, and say whether there was one."""
        layout = self._layout
        if not layout.data_before_restore.exists():
            return False
        if layout.data.exists():
            self._discard(layout.data)
        layout.data_before_restore.rename(layout.data)
        return True

    def _start_on_free_ports(self) -> Running:
        for preferred in [settings.USUAL_PORTS] + [settings.ANY_PORTS] * (_PORT_ATTEMPTS - 2):
            with suppress(_PortTaken):
                return self._start(preferred)
        return self._start(settings.ANY_PORTS)

    def _start(self, preferred_ports: tuple[int, int]) -> Running:
        state = self._live_state()
        if not state:
            self._stop()
            if not self.data_dir.exists():
                self._undo_restore()
            note(f"Starting Neo4j in {self._layout.root}. It runs until `umlsim db stop`.")
            state = _State("starting", *self._launcher().launch(preferred_ports))
            self._save(state)
        if state.phase == "starting":
            try:
                self._wait_until_started(state.pid)
                self._check_login(self._running(state))
            except ServerError as error:
                self._stop()
                self._layout.class_recording.unlink(missing_ok=True)  # it would lack most classes
                if not isinstance(error, _PortTaken) and self._undo_restore():
                    raise ServerError(f"The restore was undone, and the old data is back. {error}") from error
                raise
            if self._layout.data_before_restore.exists():
                self._discard(self._layout.data_before_restore)
            self._save(state._replace(phase="ready"))
        return self._running(state)

    def _stop(self) -> bool:
        # First, so that nobody connects to a server that is ending.
        self._layout.state.unlink(missing_ok=True)
        return processes.end(self._layout.marker)

    def _wait_until_started(self, pid: int) -> None:
        """Wait for as long as the process lives: recovery after a crash can take minutes."""
        from umlsim_cypher.managed.java import cause

        next_note = time.monotonic() + _SECONDS_BETWEEN_NOTES
        while not self._has_started():
            if not processes.is_alive(pid):
                log = self._log()
                error = _PortTaken if "already in use" in log else ServerError
                raise error(f"Neo4j did not start: {cause(log)} See {self.log_file}")
            if time.monotonic() > next_note:
                note(f"Neo4j is still starting; after a crash it first recovers. See {self.log_file}")
                next_note += _SECONDS_BETWEEN_NOTES
            time.sleep(0.05)

    def _has_started(self) -> bool:
        # Only the log shows that the ports are the server's own, and so safe to send the password to.
        return " Started.\n" in self._log()

    def _check_login(self, running: Running) -> None:
        """Neo4j says that it has started even when its database could not be opened."""
        from neo4j import GraphDatabase
        from neo4j.exceptions import AuthError, DriverError, Neo4jError

        from umlsim_cypher.managed.java import cause

        try:
            auth = running.user, running.password
            with GraphDatabase.driver(running.bolt_uri, auth=auth) as driver, driver.session() as session:
                session.run("MATCH (n) RETURN count(n)").consume()
        except AuthError as error:
            raise ServerError(
                f"Neo4j refused the password in {self._layout.password}. {LOST_PASSWORD}"
            ) from error
        except (DriverError, Neo4jError) as error:
            details = self.log_file.with_name("debug.log")
            reason = cause(details.read_text(encoding="utf-8", errors="replace"))
            raise ServerError(f"Neo4j could not open its database: {reason} See {details}") from error

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        root = self._layout.root
        try:
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            root.chmod(0o700)
            with locked(self._layout.lock, "Waiting for another command that is starting or stopping Neo4j."):
                yield
        except OSError as error:
            raise ServerError(
                f"Cannot run Neo4j: {error}. UMLSIM_HOME and UMLSIM_CACHE choose where its files go."
            ) from error

    def _launcher(self) -> "Launcher":
        from umlsim_cypher.managed.launcher import Launcher

        return Launcher(self._layout, self._distribution)

    def _live_state(self) -> _State | None:
        try:
            state = _State(**json.loads(self._layout.state.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
        return state if processes.has_argument(state.pid, self._layout.marker) else None

    def _save(self, state: _State) -> None:
        write_private(self._layout.state, json.dumps(state._asdict()))

    def _running(self, state: _State) -> Running:
        return Running(
            bolt_uri=f"bolt://{settings.HOST}:{state.bolt_port}",
            http_url=f"http://{settings.HOST}:{state.http_port}",
            user="neo4j",
            password=self._layout.read_password(),
            pid=state.pid,
        )

    def _log(self) -> str:
        return self.log_file.read_text(encoding="utf-8", errors="replace")
