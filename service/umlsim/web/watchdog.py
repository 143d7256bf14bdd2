"""A watchdog that distinguishes slow work from a Neo4j that is starting or hung."""

import threading
from contextlib import suppress
from time import monotonic

from umlsim.client.database import Database
from umlsim_common.errors import ServerError, UmlsimError

HUNG_SECONDS = 8
"""How long a trivial query may go unanswered."""


class Starting(ServerError):
    """The managed Neo4j is starting, so the request can be retried."""


class Watchdog:
    """One probe runs at a time. It is an ordinary query, so it also restarts a stopped managed server."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._server = db.server
        self._probe: threading.Thread | None = None
        self._silent_since = 0.0
        self._starting = False

    def check(self) -> None:
        """Raise if a probe is unanswered because Neo4j is starting, or has been for too long."""
        if not self._probing():
            return
        # It counts as starting until the probe is answered, because its first query is slow.
        self._starting |= bool(self._server and not self._server.status())
        if self._starting:
            raise Starting("Neo4j is starting. This can take a minute.")
        if monotonic() - self._silent_since > HUNG_SECONDS:
            raise ServerError("Neo4j does not answer.")

    def probe(self) -> None:
        """Send Neo4j a query in the background, unless one is on its way."""
        if not self._probing():
            self._silent_since = monotonic()
            self._starting = False
            self._probe = threading.Thread(target=self._query, daemon=True)
            self._probe.start()

    def _probing(self) -> bool:
        return self._probe is not None and self._probe.is_alive()

    def _query(self) -> None:
        with suppress(UmlsimError):  # a query that fails outright fails the request's own work too
            self._db.ping()
