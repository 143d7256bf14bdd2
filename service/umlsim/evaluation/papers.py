"""The tables of McInnes and Pedersen 2017 and of Trieschnigg et al. 2008, rebuilt on a user's data."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from umlsim.evaluation import published, statistics
from umlsim.evaluation.evaluate import Measures, Trial, compare, evaluate, sweep
from umlsim.io.ratings import read_ratings
from umlsim.measures.measure import MeasureLike, measure_name
from umlsim.measures.registry import by_name
from umlsim.resources.corpus.store import open_corpus
from umlsim.scoring.engine import Engine
from umlsim_common.errors import InputError
from umlsim_common.progress import note, progress, quietly

IC_MEASURES = ("res", "lin", "jcn", "faith")
SETS_2008 = ("Hliaoutakis", "MiniMayoSRS")
SIGNIFICANCE = 0.05
LEAST_COVERAGE = 0.9
"""The best threshold must keep this share of the scored pairs, so that it cannot win by losing hard ones."""

Column = list[str]


def _figure(value: float, printed: int | None = None) -> str:
    """A correlation as papers print it, with the paper's own in brackets."""
    ours = "–" if np.isnan(value) else f"{value:.2f}".replace("0.", ".", 1).replace("-", "−")
    return f"{ours} ({_figure(printed / 100)})" if printed else ours


def _span(counts: Iterable[int]) -> str:
    distinct = sorted(set(counts))
    return str(distinct[0]) if len(distinct) == 1 else f"{distinct[0]}–{distinct[-1]}"


class Papers:
    """Each table is a mapping of header to column. It has a column for each set that the folder holds."""

    def __init__(self, engine: Engine, standards: Path, corpus: str | None, ic: str | None) -> None:
        self._engine = engine
        self._corpus = open_corpus(engine.snapshot, corpus).entry
        self._ic = ic or self._corpus.name
        engine.scorer(self._measure("lin"))  # refuses an unknown IC before the long work
        self._trials: dict[str, Trial] = {}
        missing = set()
        for name, rated in published.SETS.items():
            terms = None if engine.vocabulary.entry.is_metathesaurus else rated.terms
            absent = {file for file in (rated.file, terms) if file and not (standards / file).is_file()}
            missing |= absent
            if not absent:
                sides = read_ratings(standards / rated.file, engine.lexicon.knows).columns[:2]
                with quietly():
                    self._trials[name] = Trial(
                        engine,
                        standards / rated.file,
                        [*sides, *rated.raters],
                        standards / terms if terms else None,
                    )
        if not self._trials:
            raise InputError(f"{standards} has no published set of ratings: {', '.join(sorted(missing))}.")
        if missing:
            note(f"Left out the sets that need {', '.join(sorted(missing))}, which {standards} lacks.")

    def tables(self, extra: Measures) -> dict[str, pd.DataFrame]:
        of_2008 = self._usable(self._measures_of_2008())
        every_kind = self._usable(self._measures_of_every_kind()) | by_name(extra)
        for measure in every_kind.values():
            self._engine.scorer(measure)  # refuses a misspelt measure before the long work
        makers: dict[str, Callable[[], dict[str, Column]]] = {
            "2017: X, and vector-X with no threshold": self._measures_2017,
            "2017: vector-res by threshold": lambda: self._thresholds_2017("res"),
            "2017: vector-faith by threshold": lambda: self._thresholds_2017("faith"),
            "2017: the whole sets": self._whole_sets_2017,
            "2017: vector-res at the automatic threshold, less o2vector": self._significance_2017,
            "2008: Kendall's τ and Pearson's r (*: p < .05)": lambda: self._correlations_2008(of_2008),
            "Every kind of measure, on the pairs that all score": lambda: self._side_by_side(every_kind),
        }
        note(f"Using the {self._corpus} of {self._corpus.documents:,} documents, and the IC {self._ic!r}.")
        tables: dict[str, pd.DataFrame] = {}
        with progress("Rebuilding the tables", len(makers)) as advance, quietly():
            for title, make in makers.items():
                if len(columns := make()) > 1:
                    tables[title] = pd.DataFrame(columns)
                    tables[title].attrs = dict(self._engine.provenance([]).items())
                advance(1)
        return tables

    def _present(self, sets: Iterable[str]) -> Iterator[tuple[int, str, Trial]]:
        """Each of these sets that was found, with its place among the printed figures."""
        return ((place, name, self._trials[name]) for place, name in enumerate(sets) if name in self._trials)

    def _measure(self, name: str) -> str:
        """The paper's name as umlsim's. A leading `i` is Sánchez's IC."""
        if name in IC_MEASURES:
            return f"{name}:ic={self._ic}"
        if name.removeprefix("i") in IC_MEASURES:
            return f"{name[1:]}:ic=sanchez"
        return self._on_corpus(name) if name == "o2vector" else name

    def _on_corpus(self, measure: str) -> str:
        return f"{measure}:corpus={self._corpus.name}"

    def _vector(self, name: str) -> str:
        return self._on_corpus(f"vector-{self._measure(name)}")

    def _usable(self, measures: Mapping[str, str]) -> dict[str, MeasureLike]:
        """Without those that this data cannot support, such as headings in a corpus that has none."""
        kept: dict[str, MeasureLike] = {}
        for label, measure in measures.items():
            try:
                self._engine.scorer(measure)
                kept[label] = measure
            except InputError as error:
                note(f"Left out {label}: {error}")
        return kept

    def _measures_2017(self) -> dict[str, Column]:
        printed = published.MEASURES
        plain = {name: self._measure(name) for name in printed}
        with_vector = [name for name in printed if len(printed[name]) > len(published.SUBSETS)]
        integrated = {name: f"{self._vector(name)}:threshold=0" for name in with_vector}
        columns = {"X": [*printed, "scored"]}
        for prefix, measures, offset in ("", plain, 0), ("vector-X: ", integrated, len(published.SUBSETS)):
            for place, set_name, trial in self._present(published.SUBSETS):
                result = evaluate(trial, list(measures.values())).set_index("measure")
                spearman = result["spearman"].to_dict()
                cells = [
                    _figure(spearman[measures[name]], printed[name][offset + place])
                    if name in measures
                    else ""
                    for name in printed
                ]
                columns[prefix + set_name] = [*cells, f"{_span(result['scored'])} of {len(trial.pairs)}"]
        return columns

    def _thresholds_2017(self, measure: str) -> dict[str, Column]:
        printed = published.BY_THRESHOLD[measure]
        columns: dict[str, Column] = {}
        scored = []
        for place, set_name, trial in self._present(published.SUBSETS):
            rows = sweep(trial, self._vector(measure), list(printed)).to_dict("records")
            papers = [printed.get(row["threshold"]) for row in rows]
            columns["T"] = [f"{row['threshold']:g}" + ", automatic" * row["auto"] for row in rows]
            columns["bigrams"] = [
                f"{row['bigrams']:,}" + (f" ({paper[0]:,})" if paper else "")
                for row, paper in zip(rows, papers, strict=True)
            ]
            columns[set_name] = [
                _figure(row["spearman"], paper[1 + place] if paper else None)
                for row, paper in zip(rows, papers, strict=True)
            ]
            scored.append([str(row["scored"]) for row in rows])
        return columns | {"scored": [", ".join(counts) for counts in zip(*scored, strict=True)]}

    def _whole_sets_2017(self) -> dict[str, Column]:
        columns = {
            "": [f"vector-{name}, {how} T" for name in published.BEST for how in ("best", "automatic")]
        }
        for place, set_name, trial in self._present(published.WHOLE_SETS):
            cells = []
            for name, printed in published.BEST.items():
                result = sweep(trial, self._vector(name))
                fair = result[result["scored"] >= LEAST_COVERAGE * result["scored"].max()]
                best = fair.sort_values("spearman", ascending=False, kind="stable").iloc[0]
                auto = result[result["auto"]].iloc[0]
                figure = _figure(best["spearman"], printed[place])
                cells += [
                    f"{figure}, T = {best['threshold']:g}, n = {best['scored']}",
                    f"{_figure(auto['spearman'])}, n = {auto['scored']}",
                ]
            columns[f"{set_name}, {len(trial.pairs)}"] = cells
        return columns

    def _significance_2017(self) -> dict[str, Column]:
        columns = {"": ["shared", "difference", "fisher_p", "williams_p"]}
        for _, set_name, trial in self._present(published.SUBSETS):
            row = compare(trial, [self._vector("res"), self._measure("o2vector")]).iloc[0]
            p_values = [f"{row[test]:.2g}" for test in ("fisher_p", "williams_p")]
            columns[set_name] = [str(row["shared"]), _figure(row["difference"]), *p_values]
        return columns

    def _measures_of_2008(self) -> dict[str, str]:
        measures = {name: self._measure(name) for name in ("path", "nam", "lin", "o2vector")}
        measures |= {name: self._on_corpus(f"{name}:mentions=no") for name in ("dice", "llr", "pmi", "cer")}
        return measures | {"cer with mentions": self._on_corpus("cer:mentions=yes")}

    def _correlations_2008(self, measures: Mapping[str, MeasureLike]) -> dict[str, Column]:
        columns = {"": list(measures)}
        for _, set_name, trial in self._present(SETS_2008):
            rows = evaluate(trial, list(measures.values())).to_dict("records")
            for symbol, kind in ("τ", "kendall"), ("r", "pearson"):
                columns[f"{set_name}: {symbol}"] = [
                    _figure(row[kind]) + "*" * (row[f"{kind}_p"] < SIGNIFICANCE) for row in rows
                ]
            columns[f"{set_name}: scored"] = [f"{row['scored']} of {row['pairs']}" for row in rows]
        return columns

    def _measures_of_every_kind(self) -> dict[str, str]:
        counted = f"ic={self._ic}"
        alone: Sequence[str] = ("path", "wup", "lin", f"lin:{counted}", "lesk", "o1vector")
        by_words = ("o2vector", "vector-res", f"vector-res:{counted}")
        by_documents = ("cer:mentions=no", "cer", "dice", "pmi", "embedding")
        return {name: name for name in alone} | {
            name: self._on_corpus(name) for name in by_words + by_documents
        }

    def _side_by_side(self, measures: Mapping[str, MeasureLike]) -> dict[str, Column]:
        columns = {"": [*measures, "shared"]}
        for _, set_name, trial in self._present([*published.WHOLE_SETS, *published.OTHER_SETS]):
            methods = trial.methods(by_name(list(measures.values())))
            closeness = np.array([methods[measure_name(one)].closeness for one in measures.values()])
            shared = ~np.isnan(closeness).any(axis=0)
            if shared.any():
                rows = [statistics.correlations(trial.ratings[shared], some[shared]) for some in closeness]
                cells = [_figure(row["spearman"]) for row in rows]
                columns[set_name] = [*cells, f"{shared.sum()} of {len(shared)}"]
        return columns
