"""One writer at a time, on any server: a lease on a node, checked by every write before it commits."""

import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import groupby
from string import Template
from typing import Any

import neo4j
import psutil
from neo4j.exceptions import DriverError, Neo4jError

from umlsim_common.errors import ServerError
from umlsim_common.progress import note
from umlsim_cypher.graph import FORMAT, Graph, Row, Runner, ServerLost, run_query
from umlsim_cypher.library import query
from umlsim_cypher.managed.processes import is_alive

LEASE_SECONDS = 30
POLL_SECONDS = 0.2
SCHEMA_SECONDS = 30
"""How long another first writer may take to make the lease's constraint."""

_active_owners: set[str] = set()
"""This process's live writers. A lease of this process with any other owner is stale."""


class Writer(Runner):
    """Runs each query in a transaction of its own, until `begin` gathers a few small ones into one."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._owner = uuid.uuid4().hex
        self._transaction: neo4j.Transaction | None = None
        self._open = ExitStack()
        self._lost: ServerLost | None = None

    def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        if self._transaction:
            with self._clear_errors():
                return run_query(self._transaction, name, parameters)

        def checked(transaction: neo4j.ManagedTransaction) -> list[Row]:
            rows = run_query(transaction, name, parameters)
            self._renew(transaction)
            return rows

        with self._clear_errors(), self.graph.session() as session:
            return session.execute_write(checked)

    def check_lease(self) -> None:
        """Raise if this writer cannot go on: its server is gone, or another writer took over."""
        with self._clear_errors(), self.graph.session() as session:
            session.execute_write(self._renew)

    @contextmanager
    def _clear_errors(self) -> Iterator[None]:
        """Once the server is gone, fail at once: the driver would wait for it anew at every query."""
        if self._lost:
            raise self._lost
        try:
            with self.graph.clear_errors():
                yield
        except ServerLost as error:
            if not isinstance(error.__cause__, DriverError):
                self._lost = error
                raise
            self._lost = ServerLost(
                f"Neo4j at {self.graph.uri} went away during the work. Nothing is half done: run this again."
            )
            raise self._lost from error

    def begin(self) -> None:
        if not self._transaction:
            with self._clear_errors():
                session = self._open.enter_context(self.graph.session())
                self._transaction = session.begin_transaction()

    def hold_off_other_writers(self) -> None:
        """Lock the lease until `end`, so that not even a waiting writer's poll is committed."""
        self.begin()
        assert self._transaction
        with self._clear_errors():
            self._renew(self._transaction)

    def commit(self) -> None:
        assert self._transaction
        with self._clear_errors():
            self._renew(self._transaction)
            self._transaction.commit()
        self.end()

    def end(self) -> None:
        """Leave the open transaction, undoing whatever is not committed."""
        self._transaction = None
        with suppress(ServerError), self.graph.clear_errors():
            self._open.close()

    def _renew(self, transaction: neo4j.ManagedTransaction | neo4j.Transaction) -> None:
        if not run_query(transaction, "lease/renew", {"owner": self._owner, "seconds": LEASE_SECONDS}):
            raise ServerError("This writer's lease expired and another took over. Run it again.")

    def _lease(self, name: str, /, **parameters: Any) -> list[Row]:
        with self._clear_errors(), self.graph.session() as session:
            given = {"owner": self._owner, "seconds": LEASE_SECONDS, **parameters}
            return session.execute_write(run_query, name, given)

    def _take_lease(self) -> None:
        host = f"{socket.gethostname()} {uuid.getnode():x}"
        dead = None
        waiting = False
        expects_restart = False
        process = {"host": host, "pid": os.getpid(), "started": psutil.Process().create_time()}
        while True:
            try:
                holder = self._lease("lease/take", **process, dead=dead)[0]
            except ServerLost:
                if not expects_restart:
                    raise
                self.graph.reconnect()
                self._lost = None
                expects_restart = False
                continue
            expects_restart = holder["is_importing"] and self.graph.managed is not None
            if holder["owner"] == self._owner:
                return
            if holder["host"] == host and _has_ended(holder):
                dead = holder["owner"]
                continue
            if not waiting:
                waiting = True
                note(f"Waiting for another umlsim (process {holder['pid']}) to finish writing.")
            time.sleep(POLL_SECONDS)

    def _keep_lease(self, done: threading.Event) -> None:
        while not done.wait(LEASE_SECONDS / 4):
            # Bypass `_lease`, which would mark the server as lost: it may be back before the next write.
            with suppress(ServerError, DriverError, Neo4jError), self.graph.session() as session:
                session.execute_write(self._renew)


def _has_ended(holder: Row) -> bool:
    """Whether a lease holder on this machine has died, allowing for zombies and recycled process ids."""
    if holder["pid"] == os.getpid():
        return holder["owner"] not in _active_owners
    try:
        started = psutil.Process(holder["pid"]).create_time()
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)
    # A start time moves a little when the clock is set.
    return not is_alive(holder["pid"]) or abs(started - (holder["started"] or started)) > 2


@contextmanager
def writing(graph: Graph) -> Iterator[Writer]:
    """Wait for any other writer, then hold the lease while the block runs."""
    if graph.stored_format() is None:
        _create_lease_constraint(graph)
    writer = Writer(graph)
    done = threading.Event()
    _active_owners.add(writer._owner)
    try:
        writer._take_lease()
        threading.Thread(target=writer._keep_lease, args=[done], daemon=True).start()
        create_schema(writer)
        yield writer
    finally:
        done.set()
        writer.end()
        _active_owners.remove(writer._owner)
        graph.changes += 1
        with suppress(ServerError):  # it expires by itself
            writer._lease("lease/release")


def _create_lease_constraint(graph: Graph) -> None:
    """Create the lease's constraint, retrying: if several first writers race, Neo4j refuses all but one."""
    deadline = time.monotonic() + SCHEMA_SECONDS
    with graph.clear_errors(), graph.session() as session:
        while True:
            try:
                session.execute_write(run_query, "schema/store", {})
                return
            except Neo4jError as error:
                if ".Schema." not in str(error.code) or time.monotonic() > deadline:
                    raise
            time.sleep(POLL_SECONDS)


def change_schema(graph: Graph, name: str, **texts: str) -> None:
    """Run a query that changes indexes, which Neo4j does not allow in a transaction that writes data.

    Such statements take no parameters, so `texts` are pasted in, and must be escaped already.
    """

    def run_all(transaction: neo4j.ManagedTransaction, statements: list[str]) -> None:
        for statement in statements:
            transaction.run(statement).consume()

    statements = filter(str.strip, Template(query(name)).substitute(texts).split(";"))
    with graph.clear_errors(), graph.session() as session:
        # Indexes that are created together are filled in one scan. A wait for one must follow their commit.
        for _, together in groupby(statements, key=lambda statement: "db.awaitIndex" in statement):
            session.execute_write(run_all, list(together))


def create_schema(writer: Writer) -> None:
    """Make the constraints, if the database is new, and the names that the saved queries use."""
    if writer.row("schema/format")["format"] is None:
        _create_lease_constraint(writer.graph)
        change_schema(writer.graph, "schema/create")
        writer.rows("schema/created", format=FORMAT)
    writer.rows("schema/names")
