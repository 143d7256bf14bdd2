"""What the methods of `Taxonomy` share: its connection, and an engine on the current data."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from math import inf
from time import monotonic
from typing import Any

from umlsim.client.aliases import MeasureNames
from umlsim.measures.registry import by_name
from umlsim.scoring.engine import Engine
from umlsim.snapshot.freshness import check_edges, is_current
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_common.cancelling import Cancelled
from umlsim_common.errors import ServerError, StaleData
from umlsim_cypher import catalog
from umlsim_cypher.entry import Entry
from umlsim_cypher.graph import Graph

RECHECK_SECONDS = 0.5
"""How long another process's change may go unnoticed. This connection's own is noticed at once."""


def revision_of(entries: Iterable[Entry]) -> str:
    """A digest of the catalog keys of a taxonomy and of what is registered with it."""
    keys = " ".join(sorted(entry.key for entry in entries))
    return hashlib.sha256(keys.encode()).hexdigest()[:16]


class TaxonomyBase:
    def __init__(self, graph: Graph, name: str) -> None:
        self.graph = graph
        self.name = name
        self._opened: Engine | None = None
        self._changes = graph.changes
        self._trusted_until = -inf

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (type(self), self.graph, self.name)

    def __repr__(self) -> str:
        engine = self._opened or self._engine
        concepts = engine.snapshot.entry.concepts
        vocabulary = engine.vocabulary.entry
        release = f"{vocabulary.name} {vocabulary.version}".strip()
        return f"<umlsim.Taxonomy {self.name}: {concepts:,} concepts of {release}>"

    def provenance(self, measures: MeasureNames = ()) -> dict[str, Any]:
        """Say what results are made from, as the `attrs` of every DataFrame do.

        Parameters
        ----------
        measures : str or list of str, optional
            Measures to spell out.

        Returns
        -------
        dict
            `taxonomy`, `vocabulary`, its release as `version`, the key of its `load`, and the `measures`
            with every option in force.

        Examples
        --------
        >>> hp.provenance("lin")["measures"]
        ['lin:ic=sanchez']
        """
        return self._engine.provenance(by_name(measures).values())

    @property
    def revision(self) -> str:
        """A mark that changes whenever the taxonomy does, or anything that is registered with it."""
        return revision_of(self._engine.snapshot.entries)

    @property
    def vocabulary_size(self) -> int:
        """How many concepts its vocabulary has, in the taxonomy or outside it."""
        return self._engine.vocabulary.entry.concepts

    @contextmanager
    def one_revision(self, *, queries: bool = True) -> Iterator[str]:
        """Make sure that all the calls in a `with` block read one revision, though others may replace it.

        Parameters
        ----------
        queries : bool, default True
            The block makes calls that query Neo4j, such as `explain`. False saves a query, where it only
            scores.

        Yields
        ------
        str
            The `revision`.

        Raises
        ------
        StaleData
            If the taxonomy changed during the block, whatever other error that led to. Run the block again.

        Examples
        --------
        >>> with hp.one_revision() as revision:
        ...     score = hp.similarity("Myopia", "Astigmatism")
        ...     subsumers = hp.lcs("Myopia", "Astigmatism")
        >>> revision == hp.revision
        True
        """
        changed = StaleData("The taxonomy changed while it was being read. Ask again.")
        engine = self._engine
        try:
            yield revision_of(engine.snapshot.entries)
        except (Cancelled, ServerError):
            raise
        except Exception as error:
            if self._is_current(engine):
                raise
            raise changed from error
        if self._engine is not engine or (queries and not self._is_current(engine)):
            raise changed

    def _is_current(self, engine: Engine) -> bool:
        """Ask Neo4j now. If the engine is out of date, the next call opens a new one."""
        current = is_current(self.graph, engine.snapshot)
        if not current:
            self._trusted_until = -inf
        return current

    def _open(self) -> Engine:
        snapshot = Snapshot(self.graph, self.name, catalog.entries(self.graph, *catalog.snapshot_kinds()))
        check_edges(self.graph, snapshot.entry)
        return Engine(snapshot)

    @property
    def _engine(self) -> Engine:
        """The taxonomy as the database now has it."""
        if self._opened is None:
            self._opened = self._open()
        elif monotonic() > self._trusted_until or self._changes != self.graph.changes:
            changes = self.graph.changes
            if not is_current(self.graph, self._opened.snapshot):
                self._opened = self._open()
            self._changes = changes
            self._trusted_until = monotonic() + RECHECK_SECONDS
        return self._opened


@lru_cache(64)
def _unpickled(cls: type[TaxonomyBase], graph: Graph, name: str) -> TaxonomyBase:
    """One for all the tasks that a worker is sent, so that it prepares each measure once."""
    return cls(graph, name)
