"""A taxonomy: the object that scores concepts."""

from collections.abc import Iterable, Sequence
from math import inf
from pathlib import Path
from time import monotonic

import pandas as pd

from umlsim import ic, live, runs, stored
from umlsim.live import Concept
from umlsim.lookup import search
from umlsim.measures.registry import DEFAULT_MEASURE
from umlsim.scoring import single
from umlsim.scoring.pairs import score_pairs
from umlsim.snapshot.view import View, check_edges
from umlsim_cypher import catalog
from umlsim_cypher.change import changing
from umlsim_cypher.graph import Graph
from umlsim_cypher.progress import note

RECHECK_SECONDS = 0.5
"""How long another process's change may go unnoticed. This connection's own is noticed at once."""


class Taxonomy:
    """A concept is an id, a source code, a retired id or a term. A measure is a name with options.

    Every DataFrame that comes back says in its `attrs` which taxonomy, release and options made it.
    """

    def __init__(self, graph: Graph, name: str) -> None:
        self.graph, self.name = graph, name
        self._view = self._open()
        self._changes, self._trusted_until = graph.changes, -inf

    def __repr__(self) -> str:
        entry, vocabulary = self._view.entry, self._view.vocabulary.entry
        return f"<umlsim.Taxonomy {self.name}: {entry.details['concepts']:,} concepts of {vocabulary.name} {vocabulary.details['version']}>"

    def _open(self) -> View:
        view = View(self.graph, self.name, catalog.entries(self.graph, *(catalog.LABELS.keys() - {"run"})))
        check_edges(self.graph, view.entry)
        return view

    @property
    def view(self) -> View:
        """The taxonomy as the database now has it."""
        if monotonic() > self._trusted_until or self._changes != self.graph.changes:
            changes, keys = self.graph.changes, self.graph.row("catalog/keys", taxonomy=self.name)["keys"]
            if set(keys) != {entry.key for entry in self._view.entries}:
                self._view = self._open()
            self._changes, self._trusted_until = changes, monotonic() + RECHECK_SECONDS
        return self._view

    def similarity(self, a: object, b: object, measure: str = DEFAULT_MEASURE) -> float | None:
        """One pair's score, or None where it is undefined. An unknown concept raises `UnknownConcept`."""
        return single.similarity(self.view, a, b, measure)

    def score(
        self,
        a: Iterable[object],
        b: Iterable[object],
        measures: str | Sequence[str] = DEFAULT_MEASURE,
        *,
        source: str | None = None,
        store: str | None = None,
        replace: bool = False,
    ) -> pd.DataFrame:
        """A row per pair: `a`, `b`, `a_id`, `b_id`, a column per measure, and `note`.

        With `source`, the concepts are bare codes of that source. `store` keeps the scores as a run of that name.
        """
        view = self.view
        result = score_pairs(view, a, b, [measures] if isinstance(measures, str) else measures, source)
        frame = result.frame()
        frame.attrs["summary"] = result.summary()
        if not result.complete:
            note(frame.attrs["summary"])
        if store is not None:
            edges = {measure: runs.Edges(s.a, s.b, s.scores) for measure, s in result.by_measure.items()}
            runs.store(self.graph, view, store, edges, replace, call="score", pairs=len(frame), source=source)
        return frame

    def ancestors(self, concept: object) -> list[Concept]:
        """The concept itself and all above it, nearest first. Empty if it is outside the taxonomy."""
        return live.ancestors(self.view, concept)

    def lcs(self, a: object, b: object) -> list[Concept]:
        """Every least common subsumer, deepest first. The first is the one that depth measures use."""
        return live.between(self.view, "lcs", a, b, senses_by="wup")

    def path(self, a: object, b: object) -> list[Concept]:
        """A shortest path from `a` up to a common ancestor and down to `b`."""
        return live.between(self.view, "shortest_path", a, b, senses_by="path")

    def find(self, text: str, k: int = 10) -> pd.DataFrame:
        """The concepts whose terms best match a text that may be partial or misspelt."""
        return search.find(self.view, text, k)

    def add_ic(
        self,
        name: str,
        counts: ic.CountsSource,
        *,
        smooth: bool = False,
        replace: bool = False,
        force: bool = False,
    ) -> None:
        """Information content from counts, probabilities or annotations, for use as in `lin:ic=NAME`."""
        view, source = self.view, Path(counts).name if isinstance(counts, str | Path) else "a mapping"
        with stored.tidying(self.graph), changing(self.graph, force) as change:
            change.check(view.entry.child("ic", name), replace)
            ic.write_ic(
                change,
                view,
                {name: ic.from_source(view, counts, smooth)},
                replace,
                source=source,
                smooth=smooth,
            )

    def registered(self, kind: str) -> pd.DataFrame:
        """What is registered with this taxonomy, of one kind, such as `ic`."""
        return stored.listing(self.graph, kind, self.name)

    def drop(self, kind: str, name: str, *, force: bool = False) -> None:
        """Drop something registered with this taxonomy. `force` agrees to lose the runs that used it."""
        stored.drop(self.graph, kind, name, self.name, force)
