"""What the methods of `Taxonomy` share: its connection, and an engine on the current data."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from time import monotonic
from typing import Any

from umlsim.scoring.engine import Engine
from umlsim.snapshot.freshness import check_edges, is_current
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_cypher import catalog
from umlsim_cypher.graph import Graph

RECHECK_SECONDS = 0.5
"""How long another process's change may go unnoticed. This connection's own is noticed at once."""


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

    def provenance(self, measures: str | Sequence[str] = ()) -> dict[str, Any]:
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
        return self._engine.provenance([measures] if isinstance(measures, str) else measures)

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
