"""The methods of `Taxonomy` for sets of concepts."""

from collections.abc import Iterable

import pandas as pd

from umlsim.client.base import TaxonomyBase
from umlsim.measures.registry import DEFAULT_MEASURE
from umlsim.scoring import sets


class SetMethods(TaxonomyBase):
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
        return sets.score_sets(self._engine, sets_a, sets_b, measure, combine, source)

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
        return sets.Ranker(self._engine, named_sets, source).rank(query, measure, combine, k)
