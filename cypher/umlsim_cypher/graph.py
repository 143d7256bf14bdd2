"""A connection to Neo4j that runs the queries by name."""

import logging
import os
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit
from weakref import WeakSet

import neo4j
from neo4j import exceptions

from umlsim_common import locations
from umlsim_common.errors import InputError, ServerError, StaleData
from umlsim_cypher.connecting import check_version, why_unreachable
from umlsim_cypher.library import query
from umlsim_cypher.managed import ManagedServer
from umlsim_cypher.managed.server import STORE_FAILURES

Row = dict[str, Any]
T = TypeVar("T")
R = TypeVar("R")

FORMAT = 1
"""The version of the graph's layout."""
CONNECT_SECONDS = 10
LANES = 2
"""How many queries of one job may run at once."""

# Otherwise Python prints the driver's warning for each retry before our one-line error.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


def run_query(
    on: neo4j.Session | neo4j.Transaction | neo4j.ManagedTransaction, name: str, parameters: Row
) -> list[Row]:
    result = on.run(query(name), parameters)
    return [dict(zip(result.keys(), record, strict=True)) for record in result]


def map_ahead(work: Callable[[T], R], items: Iterable[T], lanes: int = LANES) -> Iterator[R]:
    """`map` in threads. Unlike `Executor.map`, it takes only as many items ahead as it has lanes."""
    waiting: deque[Future[R]] = deque()
    pool = ThreadPoolExecutor(lanes)
    try:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > lanes:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


class ServerLost(ServerError):
    """No further query will get through until the server is back."""


class Runner(ABC):
    """Runs named queries: a plain connection, or a change in progress."""

    @abstractmethod
    def rows(self, name: str, /, **parameters: Any) -> list[Row]: ...

    def row(self, name: str, /, **parameters: Any) -> Row:
        """The result of a query that always gives one row."""
        return self.rows(name, **parameters)[0]

    def each(
        self, name: str, batches: Iterable[Mapping[str, Any]], /, *, serial: bool = False, **shared: Any
    ) -> Iterator[Row]:
        """Run a one-row query per batch, in order, making the next batch while the server works.

        Batches that lock the same nodes must be `serial`.
        """
        return map_ahead(lambda batch: self.row(name, **batch, **shared), batches, 1 if serial else LANES)

    def pages(self, name: str, /, **parameters: Any) -> Iterator[Row]:
        """Run a query that takes `$after` and returns `last`, until `last` is null."""
        after = ""
        while (page := self.row(name, after=after, **parameters))["last"] is not None:
            after = page["last"]
            yield page


@dataclass(frozen=True)
class Address:
    """What a process needs in order to connect: an outside server's `uri`, or the managed one's `home`."""

    uri: str | None
    home: Path
    database: str | None
    auth: tuple[str, str] | None = field(repr=False)
    """None where each process reads the password itself, from its environment or from the home."""


def _auth_from_environment() -> tuple[str, str] | None:
    password = os.environ.get("NEO4J_PASSWORD")
    return (os.environ.get("NEO4J_USERNAME", "neo4j"), password) if password else None


class Graph(Runner):
    """The managed server, or the one at `uri` or `UMLSIM_URI`.

    A forked or unpickled copy makes a connection of its own when it is first used.
    """

    def __init__(
        self, uri: str | None = None, auth: tuple[str, str] | None = None, database: str | None = None
    ) -> None:
        uri = uri or os.environ.get("UMLSIM_URI")
        if not uri:
            self._set_up(Address(None, locations.home(), "neo4j", None))
        elif "@" in uri:
            raise InputError("Give the user and password in NEO4J_USERNAME and NEO4J_PASSWORD, not the URI.")
        else:
            self._set_up(Address(uri, locations.home(), database or os.environ.get("NEO4J_DATABASE"), auth))
        try:
            if uri:
                with self.clear_errors():
                    check_version(uri, self._driver.get_server_info().agent)
            self.stored_format()
        except BaseException:
            self.close()
            raise

    def _set_up(self, address: Address) -> None:
        self._address = address
        self.managed = None if address.uri else ManagedServer(address.home)
        self.database = address.database
        self.uri = address.uri or ""
        self.auth = address.auth or _auth_from_environment()
        self.changes = 0
        """The number of changes made through this connection. Open taxonomies refresh when it grows."""
        self._reconnecting = threading.Lock()
        self._connected: neo4j.Driver | None = None
        _GRAPHS.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        in_environment = self._address.auth == _auth_from_environment()
        return _unpickled, (replace(self._address, auth=None) if in_environment else self._address,)

    @property
    def _driver(self) -> neo4j.Driver:
        if self._connected is None:
            with self._reconnecting:
                if self._connected is None and self.managed:
                    self._connect_managed()
                elif self._connected is None:
                    self._connect(self.uri, self.auth)
        assert self._connected
        return self._connected

    def stored_format(self) -> int | None:
        """None until umlsim first writes here. A newer one is refused."""
        stored: int | None = self.row("schema/format")["format"]
        if stored is not None and stored > FORMAT:
            raise StaleData(
                f"The database is in format {stored}, and this umlsim reads up to {FORMAT}. Upgrade umlsim."
            )
        return stored

    def _connect(self, uri: str, auth: tuple[str, str] | None) -> None:
        self.uri = uri
        self.auth = auth
        try:
            address = urlsplit(uri)  # the driver reports a bad port, or Browser's address, obscurely
            if address.port == 0 or not address.scheme.startswith(("bolt", "neo4j")):
                raise ValueError(uri)
            self._connected = neo4j.GraphDatabase.driver(
                uri,
                auth=auth,
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=2 * CONNECT_SECONDS,
                max_transaction_retry_time=2 if self.managed else CONNECT_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise InputError(f"{uri!r} is not a Neo4j address such as neo4j://host:7687.") from error

    def _connect_managed(self) -> None:
        assert self.managed
        running = self.managed.start()
        self._connect(running.bolt_uri, (running.user, running.password))

    def reconnect(self) -> None:
        """Connect to the managed server anew, after its restart."""
        with self._reconnecting:
            self._connect_managed()

    def close(self) -> None:
        if self._connected:
            self._connected.close()
            self._connected = None

    def session(self, access: str = neo4j.WRITE_ACCESS) -> neo4j.Session:
        # The shared bookmarks make a cluster's readers wait for what this connection wrote.
        # The managed server needs none, and after a restore or an import it would wait for an old one.
        bookmarks = None if self.managed else self._driver.execute_query_bookmark_manager
        return self._driver.session(
            database=self.database, default_access_mode=access, bookmark_manager=bookmarks
        )

    @contextmanager
    def clear_errors(self) -> Iterator[None]:
        """Turn the driver's errors into one line."""
        try:
            yield
        except exceptions.AuthError as error:
            kept = self.managed.password_file if self.managed else "NEO4J_USERNAME and NEO4J_PASSWORD"
            raise ServerError(f"Neo4j at {self.uri} refused the user or password. Check {kept}.") from error
        except exceptions.Neo4jError as error:
            cause = (error.message or str(error)).strip().splitlines()[0]
            if str(error.code).endswith(STORE_FAILURES):
                if self.managed:
                    self.managed.stop()
                raise ServerLost(
                    f"Neo4j could not write its files ({error.code}). If the disk is full, make room"
                    f"{'' if self.managed else ', restart Neo4j'} and run this again."
                ) from error
            hint = " Give it more with UMLSIM_HEAP." if self.managed and "Memory" in str(error.code) else ""
            raise ServerError(f"Neo4j: {cause}{hint}") from error
        except exceptions.DriverError as error:
            raise ServerLost(why_unreachable(self.uri, error)) from error

    def _read(self, name: str, parameters: Row) -> tuple[list[Row], neo4j.Bookmarks]:
        def attempt() -> tuple[list[Row], neo4j.Bookmarks]:
            with self.session(neo4j.READ_ACCESS) as session:
                rows = run_query(session, name, parameters)
                return rows, session.last_bookmarks()

        with self.clear_errors():
            driver = self._driver
            try:
                return attempt()
            except (exceptions.ServiceUnavailable, exceptions.SessionExpired):
                # The server may have restarted; the managed one may have stopped or moved to another port.
                with self._reconnecting:
                    if self.managed and self._connected is driver:
                        self._connect_managed()
                return attempt()

    def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        return self._read(name, parameters)[0]

    def bookmark(self) -> str:
        """The latest transaction bookmark, which changes whenever anyone writes to the database."""
        return " ".join(sorted(self._read("schema/format", {})[1].raw_values))

    def cypher(self, text: str, parameters: Row) -> tuple[list[str], list[list[Any]]]:
        """Run a user's own query. Returns its column names and rows."""
        if self.managed:  # it may have stopped or moved, and a query that may write cannot be tried twice
            self.row("schema/format")
        with self.clear_errors(), self.session() as session:
            result = session.run(text, parameters)
            return list(result.keys()), result.values()


_GRAPHS: WeakSet[Graph] = WeakSet()
_INHERITED_DRIVERS: list[neo4j.Driver | None] = []
"""A forked child keeps references to its parent's drivers: closing them would close the parent's sockets."""


@cache
def _unpickled(address: Address) -> Graph:
    """One connection for all the tasks that a worker is sent.

    It does not connect yet, because an error while unpickling hangs a `multiprocessing.Pool`.
    """
    graph = Graph.__new__(Graph)
    graph._set_up(address)
    return graph


def _leave_connections_to_parent() -> None:
    """A forked child shares its parent's sockets, and two processes on one socket hang."""
    for graph in _GRAPHS:
        _INHERITED_DRIVERS.append(graph._connected)
        graph._connected = None
        graph._reconnecting = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_connections_to_parent)
