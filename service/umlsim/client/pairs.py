"""The methods of `Taxonomy` that put one pair's score in context."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umlsim.arrays.strings import as_text
from umlsim.client.aliases import ConceptLike, MeasureLike, MeasureNames
from umlsim.client.base import TaxonomyBase
from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.measures.registry import by_name
from umlsim.scoring.single import best_pair


class PairMethods(TaxonomyBase):
    def score_pair(
        self, a: ConceptLike, b: ConceptLike, measure: MeasureLike = DEFAULT_MEASURE
    ) -> dict[str, Any]:
        """Score one pair, and say which concepts were scored.

        Parameters
        ----------
        a, b : ConceptLike
            Ids, codes or terms. An ambiguous term takes its sense that is closest to the other concept.
        measure : str, default "lin"
            The measure, with its options.

        Returns
        -------
        dict
            `score`, which is None where it is undefined; `a`, `a_id` and `a_name`; the same for `b`; a
            `note`; and the keys of `provenance`. Free text has no id and no name.

        Raises
        ------
        UnknownConcept
            If a text names no concept, and the measure does not read free text.

        Examples
        --------
        >>> pair = hp.score_pair("Heart attack", "HP:0001681", "path")
        >>> pair["a_name"], pair["b_name"], round(pair["score"], 2)
        ('Myocardial infarction', 'Angina pectoris', 0.25)
        """
        from umlsim.explanation.explain import pair_note

        engine = self._engine
        texts = {"a": as_text(a), "b": as_text(b)}
        _, x, y, score = best_pair(engine, texts["a"], texts["b"], measure)
        pair: dict[str, Any] = {"score": None if np.isnan(score) else score, **texts}
        ids, names = engine.vocabulary.ids_and_names_of(np.array([x, y]))
        pair["a_id"], pair["b_id"] = ids.to_pylist()
        pair["a_name"], pair["b_name"] = names.to_pylist()
        pair["note"] = pair_note(engine, texts["a"], texts["b"], measure, score)
        return pair | engine.provenance([measure])

    def percentiles(
        self, a: ConceptLike, b: ConceptLike, measures: MeasureNames = DEFAULT_MEASURE
    ) -> pd.DataFrame:
        """Say where a pair's scores stand among those of 2,000 random pairs.

        Measures have different scales, so a score alone says little. Its percentile can be compared.

        Parameters
        ----------
        a, b : ConceptLike
            Ids, codes or terms; or free text, for the measures that read it.
        measures : str or list of str, default "lin"
            The measures, with their options.

        Returns
        -------
        pandas.DataFrame
            A row for each `measure`: the `score`, the `percentile` (the percentage of random pairs that are
            less close), the percentage that are `tied` with it, and a `note` that says why any is missing.

        Examples
        --------
        >>> hp.percentiles("Myopia", "Astigmatism", ["lin", "path"])["percentile"].gt(99).tolist()
        [True, True]
        """
        from umlsim.explanation.percentiles import percentiles

        return percentiles(self._engine, as_text(a), as_text(b), by_name(measures))

    def random_scores(self, measure: MeasureLike = DEFAULT_MEASURE) -> NDArray[np.float64]:
        """Score 2,000 random pairs, which are the same at each call. `percentiles` compares with these.

        Parameters
        ----------
        measure : str, default "lin"
            The measure, with its options.

        Returns
        -------
        numpy.ndarray
            The scores that are defined, with the closest last.

        Examples
        --------
        >>> bool(pd.Series(hp.random_scores("lin")).median() < 0.2)
        True
        """
        from umlsim.explanation.percentiles import random_scores

        return random_scores(self._engine.scorer(measure))

    def pair_query(self, a: ConceptLike, b: ConceptLike) -> str:
        """Write the Cypher that draws two concepts and their paths up to every LCS in Neo4j Browser.

        Parameters
        ----------
        a, b : ConceptLike
            Ids, codes or terms. An ambiguous term takes its sense that is closest to the other concept.

        Returns
        -------
        str
            A query with no parameters, for `Database.browser_link` or `Database.cypher`.

        Examples
        --------
        >>> len(db.cypher(hp.pair_query("Myopia", "Astigmatism"))) > 0
        True
        """
        from umlsim_cypher.browser import pair_query

        pair = self.score_pair(a, b, "path")
        return pair_query(self.name, pair["a_id"], pair["b_id"])
