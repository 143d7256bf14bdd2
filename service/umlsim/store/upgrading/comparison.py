"""How a run's scores differ in another release, and which of the release's changes bear on each."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import pyarrow as pa

from umlsim.arrays.compiled import Array, Scores
from umlsim.measures.scorer import Scorer
from umlsim.resources.information import open_ic
from umlsim.scoring.edges import Edges
from umlsim.scoring.engine import Engine
from umlsim.snapshot.numbering import ConceptArray
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim_cypher.entry import IcEntry

SAME_SCORE = 1e-12
"""Scores that are closer than this differ only by rounding."""
ELSEWHERE = "changes elsewhere in the release"
PAIR = ["a_id", "b_id"]
COLUMNS = pl.Schema(
    dict.fromkeys(["a_id", "a_name", "b_id", "b_name", "measure"], pl.String())
    | dict.fromkeys(["before", "after"], pl.Float64())
    | dict.fromkeys(["why_lcs", "why_a", "why_b"], pl.String())
)


@dataclass(frozen=True)
class StoredScores:
    """A run's edges by one measure."""

    edges: Edges
    lcs: ConceptArray
    """Each pair's common ancestor, or -1."""


class Comparison:
    """Two releases of one taxonomy. Arrays by concept have a row for each concept of the old one."""

    def __init__(self, old: Snapshot, new: Engine, numbers: ConceptArray) -> None:
        self.old = old
        self.new = new
        self.numbers = numbers
        """Each old concept's new number, or -1."""
        self._ids = pl.Series(old.vocabulary.ids)
        self._names = pl.Series(old.vocabulary.names)
        self._new_names = pl.Series(new.vocabulary.names)

    def changed_scores(self, measure: str, scorer: Scorer, stored: StoredScores) -> pl.DataFrame:
        """The pairs whose score differs, each with its reasons. `explained` makes the table for users."""
        edges = stored.edges
        after = scorer.pairs(self.numbers[edges.a], self.numbers[edges.b])
        rows = ~np.isclose(edges.scores, after, rtol=0, atol=SAME_SCORE, equal_nan=True)
        a = edges.a[rows]
        b = edges.b[rows]
        table = pl.DataFrame(
            {
                "a_id": self._ids.gather(a),
                "a_name": self._names.gather(a),
                "b_id": self._ids.gather(b),
                "b_name": self._names.gather(b),
                "measure": pl.repeat(measure, len(a), dtype=pl.String, eager=True),
                "before": pl.Series(edges.scores[rows], nan_to_null=True),
                "after": pl.Series(after[rows], nan_to_null=True),
            }
        )
        return table.with_columns(**self._reasons(scorer, a, b, stored.lcs[rows]))

    def _reasons(
        self, scorer: Scorer, a: ConceptArray, b: ConceptArray, old_lcs: ConceptArray
    ) -> dict[str, pl.Series]:
        new_lcs = scorer.subsumers(self.numbers[a], self.numbers[b])
        ic_changes = self._ic_changes(scorer.settings.get("ic"))
        # Resnik's measure is the IC of the common ancestor alone.
        own_ic = None if scorer.spelled_out.split(":")[0] == "res" else ic_changes
        rewording = self._rewordings if new_lcs is None else None
        of_concept = _first_of(self._retirements, rewording, self._moves, own_ic)
        of_lcs = pl.repeat(None, len(a), dtype=pl.String, eager=True)
        if new_lcs is not None:
            of_lcs = self._lcs_reasons(old_lcs, new_lcs, _first_of(ic_changes, self._moves))
        return {
            "why_lcs": of_lcs,
            "why_a": of_concept.gather(a),
            "why_b": of_concept.gather(b).zip_with(pl.Series(a != b), pl.Series([None], dtype=pl.String)),
        }

    def _lcs_reasons(self, old_lcs: ConceptArray, new_lcs: ConceptArray, of_concept: pl.Series) -> pl.Series:
        known = (old_lcs >= 0) & (new_lcs >= 0)
        differs = known & (self.numbers[old_lcs] != new_lcs)
        rows = np.flatnonzero(differs)
        replaced = (
            "the common ancestor was "
            + self._names.gather(old_lcs[rows])
            + " and is now "
            + self._new_names.gather(new_lcs[rows])
        )
        own = of_concept.gather(pl.Series(pa.array(old_lcs, mask=~known)))
        return own.scatter(rows, replaced) if len(rows) else own

    def _where(self, mask: Array, *words: str | pl.Series) -> pl.Series:
        """For each old concept of the mask, its name and these words. Null for the others."""
        parts = [pl.lit(part) for part in (self._names, *words)]
        return pl.select(pl.when(pl.Series(mask)).then(pl.concat_str(parts))).to_series()

    @cached_property
    def _retirements(self) -> pl.Series:
        places = pl.Series(pa.array(self.numbers, mask=self.numbers < 0))
        new_ids = pl.Series(self.new.vocabulary.ids).gather(places)
        is_merged = (new_ids != self._ids).fill_null(False).to_numpy()
        return _first_of(
            self._where(self.numbers < 0, " is retired"),
            self._where(is_merged, " was merged into ", self._new_names.gather(places)),
        )

    @cached_property
    def _moves(self) -> pl.Series:
        # Sets of concepts are compared by the sum of a random weight for each. Lost concepts come last.
        size = len(self.new.vocabulary)
        weights = np.random.default_rng(0).integers(1 << 62, size=size + 1).astype(np.uint64)
        old_parents, old_ancestors = _sums_above(self.old, weights[self.numbers])
        new_parents, new_ancestors = _sums_above(self.new.snapshot, weights[:size])
        left = (self.old.ancestry.node >= 0) & (self.new.snapshot.ancestry.node[self.numbers] < 0)
        return _first_of(
            self._where(left, " is no longer in the taxonomy"),
            self._where(old_parents != new_parents[self.numbers], " has other parents"),
            self._where(old_ancestors != new_ancestors[self.numbers], " has other ancestors"),
        )

    @cached_property
    def _rewordings(self) -> pl.Series:
        renamed = self._names != self._new_names.gather(self.numbers)
        old_texts = _definitions(self.old.vocabulary)
        new_texts = _definitions(self.new.vocabulary).gather(self.numbers)
        return _first_of(
            self._where(old_texts.ne_missing(new_texts).to_numpy(), " has another definition"),
            self._where(renamed.to_numpy(), " was renamed"),
        )

    def _ic_changes(self, name: str | None) -> pl.Series | None:
        if name is None:
            return None
        before = _ic_by_concept(self.old, name)
        after = _ic_by_concept(self.new.snapshot, name)[self.numbers]
        differs = ~np.isclose(before, after, rtol=0, atol=SAME_SCORE, equal_nan=True)
        return self._where(differs, " had an IC of ", _rounded(before), " and now has ", _rounded(after))


def _first_of(*reasons: pl.Series | None) -> pl.Series:
    return pl.select(pl.coalesce([pl.lit(some) for some in reasons if some is not None])).to_series()


def _sums_above(snapshot: Snapshot, weights: Array) -> tuple[Array, Array]:
    """For each concept, the sums of the weights of its parents and of its ancestors."""
    ancestry = snapshot.ancestry
    above = weights[ancestry.concept][ancestry.ancestors]
    starts = ancestry.starts[:-1].astype(np.int64)
    parents = np.zeros(len(weights), np.uint64)
    ancestors = np.zeros(len(weights), np.uint64)
    parents[ancestry.concept] = np.add.reduceat(above * (ancestry.steps == 1), starts)
    ancestors[ancestry.concept] = np.add.reduceat(above, starts)
    return parents, ancestors


def _definitions(vocabulary: Vocabulary) -> pl.Series:
    """Each concept's definitions as one text, or null."""
    texts = pl.DataFrame(vocabulary.definitions).group_by("concept").agg(pl.col("text").sort().str.join("\n"))
    concepts = pl.DataFrame({"concept": np.arange(len(vocabulary), dtype=np.int32)})
    return concepts.join(texts, on="concept", how="left", maintain_order="left")["text"]


def _ic_by_concept(snapshot: Snapshot, name: str) -> Scores:
    values = np.full(len(snapshot.vocabulary), np.nan)
    values[snapshot.ancestry.concept] = open_ic(snapshot, snapshot.named(IcEntry, name))
    return values


def _rounded(values: Scores) -> pl.Series:
    return pl.Series(values, nan_to_null=True).round(3).cast(pl.String).fill_null("none")


def compare_run(
    comparison: Comparison, scorers: Mapping[str, Scorer], stored: Mapping[str, StoredScores]
) -> pl.DataFrame:
    parts = [comparison.changed_scores(name, scorer, stored[name]) for name, scorer in scorers.items()]
    return pl.concat([pl.DataFrame(schema=COLUMNS), *parts])


def changed_edges(earlier: pl.DataFrame, now: pl.DataFrame, why_gone: str, why_differs: str) -> pl.DataFrame:
    """`changed_scores` for a run that is not of scores between concepts.

    `earlier` is the run's export. `now` has `a_id`, `b_id` and `after`.
    """
    is_gone = pl.col("after").is_null()
    differs = (pl.col("after") - pl.col("before")).abs().fill_nan(0) > SAME_SCORE
    why = pl.when(is_gone).then(pl.lit(why_gone)).otherwise(pl.lit(why_differs))
    nothing = pl.lit(None, pl.String)
    return (
        earlier.rename({"score": "before"})
        .join(now, on=PAIR, how="left")
        .filter(is_gone | differs)
        .with_columns(why_lcs=nothing, why_a=why, why_b=nothing)
        .select(COLUMNS.names())
    )


def explained(changed: pl.LazyFrame, k: int | None) -> pl.DataFrame:
    """The `k` largest of `changed_scores`, with `change` and `why`. Pairs that lost a score come last."""
    reasons = ["why_lcs", "why_a", "why_b"]
    ordered = changed.with_columns(change=pl.col("after") - pl.col("before")).sort(
        [-pl.col("change").abs(), "a_id", "b_id", "measure"], nulls_last=True
    )
    why = pl.concat_list(reasons).list.drop_nulls().list.unique(maintain_order=True).list.join("; ")
    top = ordered if k is None else ordered.head(k)
    return top.with_columns(why=why.replace("", ELSEWHERE)).drop(reasons).collect()
