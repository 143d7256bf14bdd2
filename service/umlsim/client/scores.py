"""The methods of `Taxonomy` for scores of pairs, matrices and neighbours."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from umlsim.client.aliases import ConceptLike, Concepts, FilePath, MeasureLike, MeasureNames
from umlsim.client.base import TaxonomyBase
from umlsim.measures.registry import DEFAULT_MEASURE
from umlsim.scoring import nearest, single
from umlsim.scoring.alignment import shared_index
from umlsim.scoring.edges import Edges
from umlsim.scoring.matrix import MatrixJob
from umlsim.scoring.nearest import MAX_ROWS_IN_MEMORY
from umlsim.scoring.pairs import score_pairs
from umlsim.store import runs
from umlsim_common.errors import LimitExceeded, ScoreWarning
from umlsim_common.progress import warn

if TYPE_CHECKING:
    from umlsim.explanation.explain import Explanation


class ScoreMethods(TaxonomyBase):
    def similarity(
        self, a: ConceptLike, b: ConceptLike, measure: MeasureLike = DEFAULT_MEASURE
    ) -> float | None:
        """Score one pair of concepts.

        Parameters
        ----------
        a, b : ConceptLike
            Ids, codes or terms. An ambiguous term takes its sense that is closest to the other concept.
        measure : str or function, default "lin"
            A measure's name with its options, as in `lin:ic=seco`, or one of your own.

        Returns
        -------
        float or None
            None where the score is undefined, as for a concept outside the taxonomy.

        Raises
        ------
        UnknownConcept
            If a text names no concept, and the measure does not read free text.

        Examples
        --------
        >>> round(hp.similarity("Myopia", "HP:0000483", "path"), 2)
        0.33
        """
        return single.similarity(self._engine, a, b, measure)

    def score(
        self,
        a: Concepts,
        b: Concepts,
        measures: MeasureNames = DEFAULT_MEASURE,
        *,
        source: str | None = None,
        store: str | None = None,
        replace: bool = False,
    ) -> pd.DataFrame:
        """Score many pairs of concepts. An unknown concept costs only its own row.

        Parameters
        ----------
        a, b : list, array or pandas.Series of concepts
            Equally many ids, codes or terms. The first of one is scored against the first of the other.
        measures : str, function or list of them, default "lin"
            Measures' names with their options, as in `lin:ic=seco`, or your own.
        source : str, optional
            The concepts are bare codes of this source.
        store : str, optional
            Keep the scores in Neo4j as `SIMILAR_TO` edges, in a run of this name.
        replace : bool, default False
            Replace the run if it exists.

        Returns
        -------
        pandas.DataFrame
            A row for each pair, with the index of a Series: `a`, `b`, `a_id`, `b_id`, a column for each
            measure, and a `note` that says why a score is missing or how a term was understood.

        Warns
        -----
        ScoreWarning
            If some pair has no score.

        Examples
        --------
        >>> scores = hp.score(["Myopia", "Seizure"], ["Astigmatism", "Seizure"], ["path", "wup"])
        >>> scores["path"].round(2).tolist()
        [0.33, 1.0]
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
        rows: Concepts,
        columns: Concepts | None = None,
        measure: MeasureLike = DEFAULT_MEASURE,
        *,
        above: float | None = None,
        source: str | None = None,
    ) -> pd.DataFrame:
        """Score every concept of one list against every concept of another.

        Parameters
        ----------
        rows : list of concepts
            Ids, codes or terms.
        columns : list of concepts, optional
            By default, the rows again.
        measure : str or function, default "lin"
            A measure's name with its options, as in `lin:ic=seco`, or one of your own.
        above : float, optional
            Keep only the cells that are closer than this. For a distance, those are the smaller ones.
        source : str, optional
            The concepts are bare codes of this source.

        Returns
        -------
        pandas.DataFrame
            The matrix, labelled as the concepts were given. With `above`, a row for each cell that passes:
            `a`, `b` and `score`.

        Raises
        ------
        LimitExceeded
            If it has over 500 million cells. `write_matrix` takes more.

        Examples
        --------
        >>> hp.matrix(["Myopia", "Astigmatism"], measure="path").round(2)
                     Myopia  Astigmatism
        Myopia         1.00         0.33
        Astigmatism    0.33         1.00
        """
        job = MatrixJob(self._engine, rows, columns, measure, source)
        return job.collect() if above is None else job.cells_above(above)

    def write_matrix(
        self,
        output: FilePath | None,
        rows: Concepts,
        columns: Concepts | None = None,
        measure: MeasureLike = DEFAULT_MEASURE,
        *,
        above: float | None = None,
        source: str | None = None,
        format: str | None = None,
    ) -> None:
        """Write a matrix of any size to a file, a block at a time.

        Parameters
        ----------
        output : path or None
            A `.npy` file gets the bare square. Parquet and JSON get a row for each cell, and the other
            formats a square with labels. None is standard output.
        rows : list of concepts
            Ids, codes or terms.
        columns : list of concepts, optional
            By default, the rows again.
        measure : str or function, default "lin"
            A measure's name with its options, as in `lin:ic=seco`, or one of your own.
        above : float, optional
            Write a row for each cell that is closer than this.
        source : str, optional
            The concepts are bare codes of this source.
        format : {"table", "csv", "tsv", "json", "parquet", "xlsx"}, optional
            By default, that of the file's suffix.

        Examples
        --------
        >>> hp.write_matrix("cells.parquet", ["Myopia", "Astigmatism"])
        >>> pd.read_parquet("cells.parquet").shape
        (4, 3)
        """
        job = MatrixJob(self._engine, rows, columns, measure, source)
        job.write(None if output is None else Path(output), above, format)

    def nearest(
        self,
        concept: ConceptLike,
        measure: MeasureLike = DEFAULT_MEASURE,
        k: int | None = None,
        *,
        under: ConceptLike | Concepts | None = None,
        semantic_type: str | None = None,
        candidates: Concepts | None = None,
        above: float | None = None,
        store: str | None = None,
        replace: bool = False,
    ) -> pd.DataFrame:
        """Find the exact nearest neighbours of a concept. Ties go to the smaller id.

        Parameters
        ----------
        concept : ConceptLike
            An id, a code or a term; or free text, for a measure that reads it.
        measure : str or function, default "lin"
            A measure's name with its options, as in `lin:ic=seco`, or one of your own.
        k : int, optional
            How many neighbours. By default ten, or with `above` all that pass.
        under : concept or list of concepts, optional
            Only these concepts and those below them.
        semantic_type : str, optional
            Only concepts of this type.
        candidates : list of concepts, optional
            Only these concepts.
        above : float, optional
            Only the neighbours that are closer than this.
        store : str, optional
            Keep the scores in Neo4j as `SIMILAR_TO` edges, in a run of this name.
        replace : bool, default False
            Replace the run if it exists.

        Returns
        -------
        pandas.DataFrame
            Closest first: `id`, `name` and `score`. A concept is not its own neighbour. For an ambiguous
            term, `sense` says which of its concepts each neighbour is closest to.

        Raises
        ------
        UnknownConcept
            If a text names no concept, and the measure does not read free text.

        Examples
        --------
        >>> hp.nearest("Myopia", k=1, candidates=["Seizure", "Astigmatism"])["name"].tolist()
        ['Astigmatism']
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
        under: ConceptLike | Concepts | None = None,
        semantic_type: str | None = None,
        candidates: Concepts | None = None,
        above: float | None = None,
        store: str | None = None,
        replace: bool = False,
        max_rows: int = MAX_ROWS_IN_MEMORY,
        max_pairs: int | None = None,
    ) -> pd.DataFrame:
        """Find the exact nearest neighbours of every concept. The filters apply to both ends.

        Parameters
        ----------
        measure : str or function, default "lin"
            A measure's name with its options, as in `lin:ic=seco`, or one of your own.
        k : int, optional
            How many neighbours. By default ten, or with `above` all that pass.
        under : concept or list of concepts, optional
            Only these concepts and those below them.
        semantic_type : str, optional
            Only concepts of this type.
        candidates : list of concepts, optional
            Only these concepts.
        above : float, optional
            Only the neighbours that are closer than this.
        store : str, optional
            Keep the scores in Neo4j as `SIMILAR_TO` edges, in a run of this name.
        replace : bool, default False
            Replace the run if it exists.
        max_rows : int, default 100,000,000
            The most rows to return. `stream_nearest` has no such limit.
        max_pairs : int, optional
            Do not start if the chosen concepts form more pairs than this. `upath` and the measures outside
            the hierarchy have to score them all.

        Returns
        -------
        pandas.DataFrame
            `a_id`, `b_id`, `rank` and `score`.

        Raises
        ------
        LimitExceeded
            Past `max_rows` or `max_pairs`.

        Examples
        --------
        >>> hp.nearest_all(k=1, candidates=["Myopia", "Astigmatism"])[["a_id", "b_id", "rank"]]
                 a_id        b_id  rank
        0  HP:0000483  HP:0000545     1
        1  HP:0000545  HP:0000483     1
        """
        engine = self._engine
        among = nearest.Among(under, semantic_type, candidates)
        job = nearest.NeighboursJob(engine, measure, k, among, above)
        if store is not None:
            runs.check_free(self.graph, store, [measure], replace)
        pairs = len(job.queries) ** 2
        if max_pairs is not None and pairs > max_pairs:
            raise LimitExceeded(
                f"The concepts form {pairs:,} pairs to compare, and the limit is {max_pairs:,}. "
                "Choose fewer with under, semantic_type or candidates."
            )
        edges = job.collect(max_rows)
        if store is not None:
            how = {"call": "nearest_all", "k": nearest.wanted(k, above), "above": above} | among.record()
            runs.store(self.graph, engine, store, [(measure, edges)], replace, **how)
        return job.frame(edges)

    def stream_nearest(
        self,
        measure: MeasureLike = DEFAULT_MEASURE,
        k: int | None = None,
        *,
        under: ConceptLike | Concepts | None = None,
        semantic_type: str | None = None,
        candidates: Concepts | None = None,
        above: float | None = None,
    ) -> Iterator[pd.DataFrame]:
        """Find the neighbours of every concept, a block of rows at a time.

        Parameters
        ----------
        measure : str or function, default "lin"
            A measure's name with its options, as in `lin:ic=seco`, or one of your own.
        k : int, optional
            How many neighbours. By default ten, or with `above` all that pass.
        under : concept or list of concepts, optional
            Only these concepts and those below them.
        semantic_type : str, optional
            Only concepts of this type.
        candidates : list of concepts, optional
            Only these concepts.
        above : float, optional
            Only the neighbours that are closer than this.

        Returns
        -------
        iterator of pandas.DataFrame
            The rows of `nearest_all`.

        Examples
        --------
        >>> sum(len(block) for block in hp.stream_nearest(k=2, candidates=["Myopia", "Ataxia", "Seizure"]))
        6
        """
        among = nearest.Among(under, semantic_type, candidates)
        job = nearest.NeighboursJob(self._engine, measure, k, among, above)
        return map(job.frame, job.parts())

    def explain(
        self, a: ConceptLike, b: ConceptLike, measure: MeasureLike = DEFAULT_MEASURE
    ) -> "Explanation":
        """Show the evidence behind a pair's score.

        Parameters
        ----------
        a, b : ConceptLike
            Ids, codes or terms. An ambiguous term takes its sense that is closest to the other concept.
        measure : str or function, default "lin"
            A measure's name with its options, as in `lin:ic=seco`, or one of your own.

        Returns
        -------
        Explanation
            It has the `score`, the `working`, every `lcs`, the `path` and what the two have as `shared`. It
            prints as a tree and draws itself in a notebook. `save` writes the picture, and `as_dict` gives
            plain values.

        Raises
        ------
        UnknownConcept
            If a text names no concept, and the measure does not read free text.

        Examples
        --------
        >>> hp.explain("Myopia", "Astigmatism").lcs[0].name
        'Abnormality of refraction'
        """
        from umlsim.explanation.explain import explain

        return explain(self._engine, a, b, measure)
