"""The methods of `Taxonomy` for agreement with ratings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from umlsim.arrays.frames import as_pandas
from umlsim.client.aliases import FilePath, MeasureName, MeasureNames, Words
from umlsim.client.base import TaxonomyBase
from umlsim.io.overwriting import refuse_overwriting
from umlsim.io.source import TablePath
from umlsim.measures.registry import DEFAULT_MEASURE
from umlsim_common.locations import expanded

if TYPE_CHECKING:
    from umlsim.evaluation.evaluate import Trial


class EvaluationMethods(TaxonomyBase):
    def evaluate(
        self,
        ratings: TablePath | pd.DataFrame,
        measures: MeasureNames = DEFAULT_MEASURE,
        *,
        scores: str | Sequence[str] = (),
        columns: Words | None = None,
        terms: TablePath | pd.DataFrame | None = None,
        source: str | None = None,
        plot: FilePath | None = None,
    ) -> pd.DataFrame:
        """Correlate measures with human ratings.

        Parameters
        ----------
        ratings : path, TableFile or DataFrame
            A table with two columns of concepts, and one or more of ratings.
        measures : measure or list of measures, default "lin"
            Names with their options, functions or formulas. Give `[]` to judge only `scores`.
        scores : str or list of str, optional
            Columns of `ratings` that hold scores made elsewhere, where more is closer. Each is judged as a
            measure is, and an empty cell is no score.
        columns : str or list of str, optional
            The two columns of concepts, and then those of ratings, which are averaged.
        terms : path, TableFile or DataFrame, optional
            The terms of the pairs, for ratings whose ids the vocabulary lacks.
        source : str, optional
            The concepts are bare codes of this source.
        plot : path, optional
            A .png, .svg or .pdf file for the scatter plots of scores against ratings.

        Returns
        -------
        pandas.DataFrame
            A row per measure and column of scores: `measure`, `pairs`, `scored`, `spearman`, `pearson` and
            `kendall`. Each correlation has a 95% interval (`_low`, `_high`) and a p-value (`_p`).

        Examples
        --------
        >>> rated = pd.DataFrame(
        ...     {
        ...         "a": ["Seizure", "Myopia", "Ataxia", "Anemia"],
        ...         "b": ["Status epilepticus", "Astigmatism", "Tremor", "Myopia"],
        ...         "rating": [4, 3, 2, 1],
        ...         "mine": [0.9, 0.4, 0.5, 0.1],
        ...     }
        ... )
        >>> hp.evaluate(rated, "lin", scores="mine")["spearman"].round(2).tolist()
        [0.8, 0.8]
        """
        from umlsim.evaluation.evaluate import evaluate

        return evaluate(self._trial(ratings, columns, terms, source, scores, plot), measures, plot)

    def compare(
        self,
        ratings: TablePath | pd.DataFrame,
        measures: MeasureNames,
        *,
        scores: str | Sequence[str] = (),
        columns: Words | None = None,
        terms: TablePath | pd.DataFrame | None = None,
        source: str | None = None,
    ) -> pd.DataFrame:
        """Test whether one measure agrees with ratings better than another, on the pairs that both score.

        Parameters
        ----------
        ratings : path, TableFile or DataFrame
            A table with two columns of concepts, and one or more of ratings.
        measures : measure or list of measures
            Names with their options, functions or formulas. With `scores`, there must be at least two.
        scores : str or list of str, optional
            Columns of `ratings` that hold scores made elsewhere, where more is closer. Each is judged as a
            measure is, and an empty cell is no score.
        columns : str or list of str, optional
            The two columns of concepts, and then those of ratings, which are averaged.
        terms : path, TableFile or DataFrame, optional
            The terms of the pairs, for ratings whose ids the vocabulary lacks.
        source : str, optional
            The concepts are bare codes of this source.

        Returns
        -------
        pandas.DataFrame
            A row for every two: `measure`, `other`, `pairs`, `shared`, `spearman`, `other_spearman`,
            `difference`, `williams_t`, `williams_p`, `fisher_z` and `fisher_p`. Prefer Williams's test,
            which allows for the pairs being the same.

        Examples
        --------
        >>> rated = pd.DataFrame(
        ...     {
        ...         "a": ["Seizure", "Myopia", "Ataxia", "Anemia"],
        ...         "b": ["Status epilepticus", "Astigmatism", "Tremor", "Myopia"],
        ...         "rating": [4, 3, 2, 1],
        ...         "mine": [0.9, 0.4, 0.5, 0.1],
        ...     }
        ... )
        >>> hp.compare(rated, "lin", scores="mine")[["measure", "other", "shared"]]
          measure other  shared
        0     lin  mine       4
        """
        from umlsim.evaluation.evaluate import compare

        return compare(self._trial(ratings, columns, terms, source, scores), measures)

    def sweep(
        self,
        ratings: TablePath | pd.DataFrame,
        measures: MeasureName | Sequence[MeasureName] = "vector-res",
        *,
        thresholds: Sequence[float] | None = None,
        columns: Words | None = None,
        terms: TablePath | pd.DataFrame | None = None,
        source: str | None = None,
        plot: FilePath | None = None,
    ) -> pd.DataFrame:
        """Evaluate vector-X measures at many thresholds.

        Parameters
        ----------
        ratings : path, TableFile or DataFrame
            A table with two columns of concepts, and one or more of ratings.
        measures : str or list of str, default "vector-res"
            vector-X measures, with any options but `threshold`. They need a corpus or a word matrix.
        thresholds : list of float, optional
            The thresholds to try beside the automatic one. By default, a range that suits the measure.
        columns : str or list of str, optional
            The two columns of concepts, and then those of ratings, which are averaged.
        terms : path, TableFile or DataFrame, optional
            The terms of the pairs, for ratings whose ids the vocabulary lacks.
        source : str, optional
            The concepts are bare codes of this source.
        plot : path, optional
            A .png, .svg or .pdf file for the plot of Spearman's correlation against the threshold.

        Returns
        -------
        pandas.DataFrame
            The row of `evaluate` for each measure and `threshold`, with the `bigrams` that it keeps. `auto`
            marks the automatic threshold.

        Examples
        --------
        >>> terms = [f"[Term]\\nid: S:{word}\\nname: {word}\\nis_a: S:2\\n" for word in ("cough", "fever")]
        >>> _ = Path("signs.obo").write_text("\\n".join([Path("small.obo").read_text(), *terms]))
        >>> _ = Path("notes.txt").write_text("cough fever\\nfever cough\\n")
        >>> signs = db.load("signs.obo")
        >>> signs.add_corpus("notes", "notes.txt")
        >>> rated = pd.DataFrame({"a": ["cough", "cough"], "b": ["fever", "S:3"], "rating": [2, 1]})
        >>> swept = signs.sweep(rated, "vector-path", thresholds=[0.1, 0.9])
        >>> swept.query("not auto")["threshold"].tolist()
        [0.1, 0.9]
        """
        from umlsim.evaluation.evaluate import sweep

        return sweep(self._trial(ratings, columns, terms, source, (), plot), measures, thresholds, plot)

    def paper_tables(
        self,
        standards: FilePath,
        measures: MeasureNames = (),
        *,
        corpus: str | None = None,
        ic: str | None = None,
    ) -> dict[str, pd.DataFrame]:
        """Rebuild the tables of McInnes and Pedersen 2017 and of Trieschnigg et al. 2008.

        Parameters
        ----------
        standards : path
            A folder of the published files of ratings, under their usual names, such as
            `UMNSRS_similarity.csv`. A set that is missing is left out, with a note.
        measures : measure or list of measures, optional
            More measures, such as your own, for the last table, which sets every kind side by side.
        corpus : str, optional
            The corpus to use. By default, the taxonomy's only one.
        ic : str, optional
            The information content from counts. By default, the corpus's.

        Returns
        -------
        dict of str to pandas.DataFrame
            Each table by its title. The cells are text, and a figure in brackets is the paper's.

        Raises
        ------
        NotFound
            If the taxonomy has no corpus.
        InputError
            If the folder has none of the sets.

        Examples
        --------
        >>> terms = [f"[Term]\\nid: S:{word}\\nname: {word}\\nis_a: S:2\\n" for word in ("cough", "fever")]
        >>> _ = Path("signs.obo").write_text("\\n".join([Path("small.obo").read_text(), *terms]))
        >>> _ = Path("notes.txt").write_text("cough fever\\nfever cough\\n")
        >>> signs = db.load("signs.obo")
        >>> signs.add_corpus("notes", "notes.txt")
        >>> _ = Path("UMNSRS_similarity.csv").write_text("Term1,Term2,Mean\\ncough,fever,900\\ncough,S:3,400")
        >>> signs.paper_tables(".", ic="sanchez")["2017: the whole sets"].columns.tolist()
        ['', 'UMNSRS sim., 2']
        """
        from umlsim.evaluation.papers import Papers

        return Papers(self._engine, expanded(standards), corpus, ic).tables(measures)

    def _trial(
        self,
        ratings: TablePath | pd.DataFrame,
        columns: Words | None,
        terms: TablePath | pd.DataFrame | None,
        source: str | None,
        scores: str | Sequence[str],
        plot: FilePath | None = None,
    ) -> "Trial":
        """Read the ratings, after refusing a plot that could not be written."""
        from umlsim.evaluation import plots
        from umlsim.evaluation.evaluate import Trial

        plots.check_file(plot)
        refuse_overwriting(plot, [ratings, terms])
        scores = [scores] if isinstance(scores, str) else [str(name) for name in scores]
        return Trial(self._engine, as_pandas(ratings), columns, as_pandas(terms), source, scores)
