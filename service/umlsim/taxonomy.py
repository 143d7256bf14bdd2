"""A taxonomy: the object that scores concepts."""

import os
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import inf
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

import pandas as pd

from umlsim import ic, live, runs, stored
from umlsim.arguments import Paths, as_given
from umlsim.files.source import TablePath
from umlsim.frames import as_pandas
from umlsim.live import Concept
from umlsim.lookup import search
from umlsim.lookup.texts import as_text
from umlsim.measures.registry import DEFAULT_MEASURE
from umlsim.scoring import nearest, sets, single
from umlsim.scoring.alignment import shared_index
from umlsim.scoring.matrix import Matrix
from umlsim.scoring.pairs import score_pairs
from umlsim.snapshot.view import View, check_edges
from umlsim_cypher import catalog
from umlsim_cypher.change import changing
from umlsim_cypher.graph import Graph
from umlsim_cypher.progress import note

if TYPE_CHECKING:
    from umlsim.explanation.explain import Explanation

RECHECK_SECONDS = 0.5
"""How long another process's change may go unnoticed. This connection's own is noticed at once."""


class Taxonomy:
    """A concept is an id, a source code, a retired id or a term. A measure is a name with options.

    Every DataFrame that comes back says in its `attrs` which taxonomy, release and options made it.
    """

    def __init__(self, graph: Graph, name: str) -> None:
        self.graph, self.name = graph, name
        self._view: View | None = None
        self._changes, self._trusted_until = graph.changes, -inf

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.graph, self.name)

    def __repr__(self) -> str:
        view = self._view or self.view
        concepts, vocabulary = view.entry.details["concepts"], view.vocabulary.entry
        release = f"{vocabulary.name} {vocabulary.details['version']}".strip()
        return f"<umlsim.Taxonomy {self.name}: {concepts:,} concepts of {release}>"

    def _open(self) -> View:
        view = View(self.graph, self.name, catalog.entries(self.graph, *(catalog.LABELS.keys() - {"run"})))
        check_edges(self.graph, view.entry)
        return view

    @property
    def view(self) -> View:
        """The taxonomy as the database now has it."""
        if self._view is None:
            self._view = self._open()
        elif monotonic() > self._trusted_until or self._changes != self.graph.changes:
            changes = self.graph.changes
            if not self._view.is_current():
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

        The result keeps the index of a pandas Series.
        With `source`, the concepts are bare codes of that source. `store` names a run to keep the scores in.
        """
        view = self.view
        index = shared_index(a, b)
        measures = [measures] if isinstance(measures, str) else measures
        if store is not None:
            runs.check_free(self.graph, store, measures, replace)
        result = score_pairs(view, a, b, measures, source)
        frame = result.frame(index)
        frame.attrs["summary"] = result.summary()
        if not result.complete:
            note(frame.attrs["summary"])
        if store is not None:
            edges = {measure: runs.Edges(s.a, s.b, s.scores) for measure, s in result.by_measure.items()}
            runs.store(self.graph, view, store, edges, replace, call="score", pairs=len(frame), source=source)
        return frame

    def matrix(
        self,
        rows: Iterable[object],
        columns: Iterable[object] | None = None,
        measure: str = DEFAULT_MEASURE,
        *,
        above: float | None = None,
        source: str | None = None,
    ) -> pd.DataFrame:
        """Every row against every column (by default, the rows again).

        With `above`, only the cells closer than that, as a long table of `a`, `b` and `score`.
        """
        job = Matrix(self.view, rows, columns, measure, source)
        return job.whole() if above is None else job.cells_above(above)

    def write_matrix(
        self,
        output: str | Path,
        rows: Iterable[object],
        columns: Iterable[object] | None = None,
        measure: str = DEFAULT_MEASURE,
        *,
        above: float | None = None,
        source: str | None = None,
    ) -> None:
        """Stream a matrix of any size to `.npy` (square) or `.parquet` (long), a block at a time."""
        Matrix(self.view, rows, columns, measure, source).write(Path(output), above)

    def nearest(
        self,
        concept: object,
        measure: str = DEFAULT_MEASURE,
        k: int | None = None,
        *,
        under: object = None,
        semantic_type: str | None = None,
        candidates: Iterable[object] | None = None,
        above: float | None = None,
        store: str | None = None,
        replace: bool = False,
    ) -> pd.DataFrame:
        """The exact `k` closest other concepts, ties going to the smaller id: `id`, `name` and `score`.

        Without `k` there are ten, or with `above` all that are closer than that.
        """
        view, among = self.view, nearest.Among(under, semantic_type, candidates)
        edges, frame = nearest.nearest(view, concept, measure, k, among, above)
        if store is not None:
            how = {"call": "nearest", "k": nearest.wanted(k, above), "above": above} | among.record()
            runs.store(self.graph, view, store, {measure: edges}, replace, **how)
        return frame

    def nearest_all(
        self,
        measure: str = DEFAULT_MEASURE,
        k: int | None = None,
        *,
        under: object = None,
        semantic_type: str | None = None,
        candidates: Iterable[object] | None = None,
        above: float | None = None,
        store: str | None = None,
        replace: bool = False,
    ) -> pd.DataFrame:
        """Every concept's neighbours: `a_id`, `b_id`, `rank` and `score`. The filters apply to both ends."""
        view, among = self.view, nearest.Among(under, semantic_type, candidates)
        job = nearest.Neighbours(view, measure, k, among, above)
        if store is not None:
            runs.check_free(self.graph, store, [measure], replace)
        edges = job.whole()
        if store is not None:
            how = {"call": "nearest_all", "k": nearest.wanted(k, above), "above": above} | among.record()
            runs.store(self.graph, view, store, {measure: edges}, replace, **how)
        return job.frame(edges)

    def score_sets(
        self,
        sets_a: sets.Sets,
        sets_b: sets.Sets,
        measure: str = DEFAULT_MEASURE,
        combine: str = "bma",
        *,
        source: str | None = None,
    ) -> pd.DataFrame:
        """A `score` and `note` per pair of sets. `combine` is bma, pooled, max, average, simui or simgic."""
        return sets.score_sets(self.view, sets_a, sets_b, measure, combine, source)

    def rank_sets(
        self,
        query: Iterable[object],
        named_sets: sets.NamedSets,
        measure: str = DEFAULT_MEASURE,
        k: int | None = 10,
        combine: str = "bma",
        *,
        source: str | None = None,
    ) -> pd.DataFrame:
        """The sets most like `query`, of a mapping, a Series or a file: `id`, `name`, `score` and `note`."""
        return sets.Ranker(self.view, named_sets, source).rank(query, measure, combine, k)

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
        return search.find(self.view, as_text(text), k)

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
        view, source = self.view, Path(counts).name if isinstance(counts, str | os.PathLike) else "a mapping"
        with changing(self.graph, force) as change:
            change.check(view.entry.child("ic", name), replace)
            ic.write_ic(
                change,
                view,
                {name: ic.from_source(view, counts, smooth)},
                replace,
                source=source,
                smooth=smooth,
            )

    def add_corpus(
        self,
        name: str,
        files: Paths,
        *,
        years: str | int | Sequence[int | None] | None = None,
        scheduler: str | None = None,
        stoplist: str | Path | None = "default",
        compounds: str | Path | None = None,
        stem: bool = False,
        window: int = 1,
        smooth: bool = False,
        replace: bool = False,
        force: bool = False,
    ) -> None:
        """Count documents for the corpus measures, `o2vector` and `embedding`. Adds an IC of that name."""
        from umlsim.corpus.building import add_corpus
        from umlsim.text.pipeline import make_pipeline

        add_corpus(
            self.graph, self.view, name, as_given(files), make_pipeline(stoplist, compounds, stem),
            years=years, scheduler=scheduler, window=window, smooth=smooth, replace=replace, force=force,
        )  # fmt: skip

    def add_gloss(
        self,
        name: str,
        *,
        config: str | Path | None = None,
        sources: str | Iterable[str] | None = None,
        items: str | Iterable[str] | None = None,
        stoplist: str | Path | None = "default",
        compounds: str | Path | None = None,
        stem: bool = False,
        replace: bool = False,
        force: bool = False,
    ) -> None:
        """Say what text stands for a concept, for use as in `lesk:gloss=NAME`."""
        from umlsim.measures.gloss.registering import add_gloss
        from umlsim.text.pipeline import make_pipeline

        add_gloss(
            self.graph, self.view, name, make_pipeline(stoplist, compounds, stem),
            config=config, sources=sources, items=items, replace=replace, force=force,
        )  # fmt: skip

    def add_matrix(
        self, name: str, matrix: str | Path, index: str | Path, *, replace: bool = False, force: bool = False
    ) -> None:
        """Register a word matrix of UMLS::Similarity, for use as in `o2vector:matrix=NAME`."""
        from umlsim.measures.gloss.registering import add_matrix

        add_matrix(self.graph, self.view, name, matrix, index, replace=replace, force=force)

    def add_vectors(self, name: str, file: TablePath, *, replace: bool = False, force: bool = False) -> None:
        """Register your own word or concept vectors, for use as in `embedding:vectors=NAME`."""
        from umlsim.measures.embedding.registering import add_vectors

        add_vectors(self.graph, self.view, name, file, replace=replace, force=force)

    def store_vectors(self, name: str | None = None) -> None:
        """Copy the vectors of `embedding` to Neo4j, for the saved query `embedding_neighbours`.

        Scores need no such copy. If the vectors are stored already, nothing changes.

        Parameters
        ----------
        name : str, optional
            `"vocabulary"`, or the name of a corpus. By default, the vectors that `embedding` uses: those of
            the only corpus, or with no corpus those of the vocabulary.

        Raises
        ------
        NotFound
            If there are no vectors of this name.
        InputError
            If there are several corpora, and none is named.

        Examples
        --------
        >>> hp.store_vectors()
        >>> hp.registered("vectors")["name"].tolist()
        ['vocabulary']
        """
        from umlsim.measures.embedding.building import store_learnt

        store_learnt(self.graph, self.view, name)

    def evaluate(
        self,
        ratings: TablePath | pd.DataFrame,
        measures: str | Sequence[str] = DEFAULT_MEASURE,
        *,
        columns: str | Sequence[str] | None = None,
        terms: TablePath | pd.DataFrame | None = None,
        source: str | None = None,
        plot: str | Path | None = None,
    ) -> pd.DataFrame:
        """Each measure's agreement with ratings. `columns` are the two of concepts, then those to average."""
        from umlsim.evaluation.evaluate import evaluate

        ratings, terms = as_pandas(ratings), as_pandas(terms)
        return evaluate(self.view, ratings, measures, columns=columns, terms=terms, source=source, plot=plot)

    def explain(self, a: object, b: object, measure: str = DEFAULT_MEASURE) -> "Explanation":
        """The evidence behind a score. It prints as a tree, draws itself in a notebook, and has `save`."""
        from umlsim.explanation.explain import explain

        return explain(self.view, a, b, measure)

    def registered(self, kind: str) -> pd.DataFrame:
        """What is registered with this taxonomy, of one kind, such as `ic`."""
        stored.check_registered(kind)
        return stored.listing(self.graph, kind, self.name)

    def drop(self, kind: str, name: str, *, force: bool = False) -> None:
        """Drop something registered with this taxonomy. `force` agrees to lose the runs that used it."""
        stored.check_registered(kind)
        stored.drop(self.graph, kind, name, self.name, force)


@lru_cache(64)
def _unpickled(graph: Graph, name: str) -> Taxonomy:
    """One for all the tasks that a worker is sent, so that it prepares each measure once."""
    return Taxonomy(graph, name)
