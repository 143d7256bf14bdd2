"""The methods of `Taxonomy` for agreement with ratings."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from umlsim.arrays.frames import as_pandas
from umlsim.client.base import TaxonomyBase
from umlsim.io.source import TablePath
from umlsim.measures.registry import DEFAULT_MEASURE


class EvaluationMethods(TaxonomyBase):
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
        return evaluate(
            self._engine, ratings, measures, columns=columns, terms=terms, source=source, plot=plot
        )
