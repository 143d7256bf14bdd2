"""The methods of `Taxonomy` for scores of pairs, matrices and neighbours."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from umlsim.client.aliases import MeasureLike, MeasureNames
from umlsim.client.base import TaxonomyBase
from umlsim.measures.registry import DEFAULT_MEASURE
from umlsim.scoring import nearest, single
from umlsim.scoring.alignment import shared_index
from umlsim.scoring.edges import Edges
from umlsim.scoring.matrix import MatrixJob
from umlsim.scoring.pairs import score_pairs
from umlsim.store import runs
from umlsim_common.errors import ScoreWarning
from umlsim_common.progress import warn

if TYPE_CHECKING:
    from umlsim.explanation.explain import Explanation


class ScoreMethods(TaxonomyBase):
    def similarity(self, a: object, b: object, measure: MeasureLike = DEFAULT_MEASURE) -> float | None:
        """One pair's score, or None where it is undefined. An unknown concept raises `UnknownConcept`."""
        return single.similarity(self._engine, a, b, measure)

    def score(
        self,
        a: Iterable[object],
        b: Iterable[object],
        measures: MeasureNames = DEFAULT_MEASURE,
        *,
        source: str | None = None,
        store: str | None = None,
        replace: bool = False,
    ) -> pd.DataFrame:
        """A row per pair: `a`, `b`, `a_id`, `b_id`, a column per measure, and `note`.

        The result keeps the index of a pandas Series.
        With `source`, the concepts are bare codes of that source. `store` names a run to keep the scores in.
        """
        engine = self._engine
        index = shared_index(a, b)
        if store is not None:
            runs.check_free(self.graph, store, measures, replace)
        result = score_pairs(engine, a, b, measures, source)
        frame = result.frame(index)
        frame.attrs["summary"] = result.summary()
        if not result.complete:
            warn(frame.attrs["summary"], ScoreWarning)
        if store is not None:
            edges = [
                (result.measures[name], Edges(s.a, s.b, s.scores)) for name, s in result.by_measure.items()
            ]
            runs.store(
                self.graph, engine, store, edges, replace, call="score", pairs=len(frame), source=source
            )
        return frame

    def matrix(
        self,
        rows: Iterable[object],
        columns: Iterable[object] | None = None,
        measure: MeasureLike = DEFAULT_MEASURE,
        *,
        above: float | None = None,
        source: str | None = None,
    ) -> pd.DataFrame:
        """Every row against every column (by default, the rows again).

        With `above`, only the cells closer than that, as a long table of `a`, `b` and `score`.
        """
        job = MatrixJob(self._engine, rows, columns, measure, source)
        return job.whole() if above is None else job.cells_above(above)

    def write_matrix(
        self,
        output: str | Path,
        rows: Iterable[object],
        columns: Iterable[object] | None = None,
        measure: MeasureLike = DEFAULT_MEASURE,
        *,
        above: float | None = None,
        source: str | None = None,
    ) -> None:
        """Stream a matrix of any size to `.npy` (square) or `.parquet` (long), a block at a time."""
        MatrixJob(self._engine, rows, columns, measure, source).write(Path(output), above)

    def nearest(
        self,
        concept: object,
        measure: MeasureLike = DEFAULT_MEASURE,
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
        engine = self._engine
        among = nearest.Among(under, semantic_type, candidates)
        edges, frame = nearest.nearest(engine, concept, measure, k, among, above)
        if store is not None:
            how = {"call": "nearest", "k": nearest.wanted(k, above), "above": above} | among.record()
            runs.store(self.graph, engine, store, [(measure, edges)], replace, **how)
        return frame

    def nearest_all(
        self,
        measure: MeasureLike = DEFAULT_MEASURE,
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
        engine = self._engine
        among = nearest.Among(under, semantic_type, candidates)
        job = nearest.NeighboursJob(engine, measure, k, among, above)
        if store is not None:
            runs.check_free(self.graph, store, [measure], replace)
        edges = job.whole()
        if store is not None:
            how = {"call": "nearest_all", "k": nearest.wanted(k, above), "above": above} | among.record()
            runs.store(self.graph, engine, store, [(measure, edges)], replace, **how)
        return job.frame(edges)

    def explain(self, a: object, b: object, measure: MeasureLike = DEFAULT_MEASURE) -> "Explanation":
        """The evidence behind a score. It prints as a tree, draws itself in a notebook, and has `save`."""
        from umlsim.explanation.explain import explain

        return explain(self._engine, a, b, measure)
