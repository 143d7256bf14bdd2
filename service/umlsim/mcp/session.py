"""The connection that the tools share, and how each of them opens a taxonomy."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

from mcp.server.mcpserver.exceptions import ToolError

from umlsim.client.database import Database, connect
from umlsim.client.taxonomy import Taxonomy
from umlsim.mcp.reading import PhraseReader
from umlsim_common.errors import StaleData, UmlsimError
from umlsim_common.progress import quietly

TAXONOMIES_KEPT = 16


class Session:
    """Connects at the first call, since an agent does not wait for Neo4j to start while it lists tools."""

    def __init__(self, uri: str | None, taxonomy: str | None) -> None:
        self._uri = uri
        self.chosen = taxonomy
        """The taxonomy for calls that name none, if it is not the database's default."""
        self._db: Database | None = None
        self._connecting = threading.Lock()
        self._open = lru_cache(TAXONOMIES_KEPT)(Database.taxonomy)

    @contextmanager
    def database(self) -> Iterator[Database]:
        """The SDK shows an agent only the message of a `ToolError`. Notes go in the answer."""
        try:
            with self._connecting:
                self._db = self._db or connect(self._uri)
            with quietly():
                yield self._db
        except UmlsimError as error:
            raise ToolError(str(error)) from error

    @contextmanager
    def reading(self, name: str | None) -> Iterator[tuple[Taxonomy, PhraseReader]]:
        with self.database() as db:
            taxonomy = self._open(db, name or self.chosen or db.default_taxonomy())
            with suppress(StaleData), taxonomy.one_revision():
                pass  # This notices a change of the last half second, which would otherwise fail the call.
            with taxonomy.one_revision():
                yield taxonomy, PhraseReader(taxonomy)
