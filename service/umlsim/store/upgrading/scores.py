"""The rule for a run of scores between concepts: it is scored again, and its earlier scores are kept."""

import dataclasses
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa

from umlsim.arrays.compiled import Array, Numbers
from umlsim.measures.registry import is_python, parse
from umlsim.measures.scorer import Scorer
from umlsim.scoring import nearest
from umlsim.scoring.edges import Edges
from umlsim.scoring.engine import Engine
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.store import runs
from umlsim.store.upgrading import history
from umlsim.store.upgrading.comparison import Comparison, StoredScores, compare_run
from umlsim.store.upgrading.context import CannotCarry, Source, Step, Target
from umlsim.store.upgrading.successors import one_of_each
from umlsim.text.lexicon import open_lexicon
from umlsim_common.errors import NotFound
from umlsim_common.progress import progress
from umlsim_cypher import storage
from umlsim_cypher.entry import RunEntry

CALLS = ("score", "nearest", "nearest_all")
"""The calls whose runs this rule can make again."""
_COLUMNS = pa.schema(
    {"a": pa.int32(), "b": pa.int32(), "measure": pa.string(), "score": pa.float64()}
    | {"rank": pa.int64(), "lcs": pa.string()}
)


def read_run(vocabulary: Vocabulary, run: RunEntry) -> dict[str, StoredScores]:
    """The run's edges, by measure."""
    parts = [_COLUMNS.empty_table()]
    with progress(f"Reading the {run}", run.edges) as advance:
        for pages in storage.read_edges(vocabulary.runner, "run/read", run):
            for page in pages:
                parts.append(pa.table({name: page[name] for name in _COLUMNS.names}, _COLUMNS))
                advance(len(parts[-1]))
    runs.require_unmoved(vocabulary.runner, run)
    table = pl.DataFrame(pa.concat_tables(parts))
    by_measure = {}
    for measure in run.measures:
        own = table.filter(measure=measure)
        ranks = own["rank"].to_numpy()
        a, b, scores = (own[name].to_numpy() for name in ("a", "b", "score"))
        edges = Edges(a, b, scores, ranks if ranks.any() else None)
        by_measure[measure] = StoredScores(edges, open_lexicon(vocabulary).numbers(own["lcs"].to_arrow()))
    return by_measure


def scorers_of(engine: Engine, run: RunEntry) -> dict[str, Scorer]:
    """The run's measures with the options that they had. A Python function is no longer at hand."""
    options = zip(run.measures, run.options, strict=True)
    return {measure: engine.scorer(option) for measure, option in options if not is_python(option)}


def require_installed(run: RunEntry) -> None:
    """A measure may have come from another package."""
    for option in run.options:
        try:
            if not is_python(option):
                parse(option)
        except NotFound:
            raise CannotCarry(f"its measure {option} is not installed. Install it first") from None


def plan_run(source: Source, run: RunEntry) -> Step:
    require_installed(run)
    functions = [option for option in run.options if is_python(option)]
    how = json.loads(run.how)
    stored = read_run(source.vocabulary, run)
    for name in "under", "candidates":
        if name in how:
            is_one = isinstance(how[name], str)
            given = [how[name]] if is_one else how[name]
            concepts = source.successors.rewrite(given)[1]
            if name == "under" and source.successors.is_lost[concepts[concepts >= 0]].any():
                raise CannotCarry(f"it is limited to what is under {how[name]}, which has no successor")
            texts = source.carried_texts(run, name, given)
            how[name] = texts[0].as_py() if is_one else texts.to_pylist()
    searches = not functions and _searches_again(source, how["call"], stored)
    if not searches:
        ends = [end for scores in stored.values() for end in (scores.edges.a, scores.edges.b)]
        source.report_lost_concepts(run, "scores", np.concatenate(ends))
    history.report_missing(source.report, run)

    def write(target: Target) -> None:
        _write(target, run, how, stored, searches)

    if functions:
        note = f"{', '.join(functions)} cannot be called from here, and keeps its old scores. Store it again"
        return Step("carried", write, run.edges, note)
    return Step("scored again", write, run.edges, "the neighbours are found again" if searches else None)


def _searches_again(source: Source, call: str, stored: Mapping[str, StoredScores]) -> bool:
    """Whether the neighbours can be sought anew. Otherwise the same pairs are scored again."""
    if call != "nearest":
        return call == "nearest_all"
    queries = np.unique(next(iter(stored.values())).edges.a)
    return len(queries) == 1 and not source.successors.is_lost[queries[0]]


def _write(
    target: Target, run: RunEntry, how: dict[str, Any], stored: Mapping[str, StoredScores], searches: bool
) -> None:
    engine = target.engine(run.taxonomy)
    scorers = scorers_of(engine, run)
    by_measure = {}
    for measure, option in zip(run.measures, run.options, strict=True):
        earlier = _renumbered(target, stored[measure].edges)
        if searches:
            query = target.numbers[stored[measure].edges.a[:1]]
            edges = _neighbours(engine, option, how, query).storable(len(engine.vocabulary))
        elif measure in scorers:
            edges = _scored_again(scorers[measure], earlier)
        else:
            edges = earlier
        by_measure[measure] = dataclasses.replace(edges, previous=_scores_in(earlier, edges))
    is_current = len(scorers) == len(run.measures)
    renewed = dataclasses.replace(
        target.renewed(run),
        how=json.dumps(how),
        version=target.vocabulary.version if is_current else run.version,
        earlier_versions=history.versions_after_upgrade(run),
    )
    renewed = runs.write(target.change, engine, runs.completed(renewed, by_measure), by_measure, scorers)
    history.save_scores(run, renewed, _as_exported(target.source.vocabulary, stored))
    comparison = Comparison(target.source.snapshot(run.taxonomy), engine, target.numbers)
    history.save_changes(renewed, compare_run(comparison, scorers, stored))


def _as_exported(vocabulary: Vocabulary, stored: Mapping[str, StoredScores]) -> pl.DataFrame:
    ids = pl.Series(vocabulary.ids)
    names = pl.Series(vocabulary.names)
    parts = []
    for measure, scores in stored.items():
        edges = scores.edges
        ranks = np.zeros(len(edges.a), np.int64) if edges.ranks is None else edges.ranks
        columns = {
            "a_id": ids.gather(edges.a),
            "a_name": names.gather(edges.a),
            "b_id": ids.gather(edges.b),
            "b_name": names.gather(edges.b),
            "score": edges.scores,
            "rank": pl.Series(pa.array(ranks, mask=ranks == 0)),
            "lcs": ids.gather(pl.Series(pa.array(scores.lcs, mask=scores.lcs < 0))),
        }
        parts.append(pl.DataFrame(columns).with_columns(measure=pl.lit(measure)))
    return pl.concat(parts)


def _pair_keys(a: Numbers, b: Numbers) -> Array:
    return a.astype(np.int64) << 32 | b


def _renumbered(target: Target, edges: Edges) -> Edges:
    """The edges between the successors, in order. Of pairs that became one, the unmerged one stays."""
    a = target.numbers[edges.a]
    b = target.numbers[edges.b]
    is_merged = target.source.successors.is_merged
    rows = np.flatnonzero((a >= 0) & (b >= 0))
    rows = rows[one_of_each(_pair_keys(a[rows], b[rows]), (is_merged[edges.a] | is_merged[edges.b])[rows])]
    return Edges(a[rows], b[rows], edges.scores[rows], None if edges.ranks is None else edges.ranks[rows])


def _scored_again(scorer: Scorer, earlier: Edges) -> Edges:
    """A pair whose score is now undefined keeps its edge, so that a later release can score it."""
    scores = scorer.pairs(earlier.a, earlier.b)
    if earlier.ranks is None:
        return Edges(earlier.a, earlier.b, scores)
    closest_first = np.lexsort((earlier.b, -scorer.sign * scores))
    return Edges(earlier.a, earlier.b, scores, np.argsort(closest_first) + 1)


def _neighbours(engine: Engine, measure: str, how: Mapping[str, Any], query: Numbers) -> Edges:
    among = nearest.Among(how.get("under"), how.get("semantic_type"), how.get("candidates"))
    # A number that was given as one of NumPy's is recorded as text.
    k = int(how["k"]) if "k" in how else None
    above = float(how["above"]) if "above" in how else None
    if how["call"] == "nearest_all":
        return nearest.NeighboursJob(engine, measure, k, among, above).collect()
    concept = engine.vocabulary.ids[query[0]].as_py()
    return nearest.nearest(engine, concept, measure, k, among, above)[0]


def _scores_in(earlier: Edges, edges: Edges) -> Array:
    """Each edge's earlier score, or NaN. `earlier` is in order."""
    keys = np.append(_pair_keys(earlier.a, earlier.b), np.iinfo(np.int64).max)
    wanted = _pair_keys(edges.a, edges.b)
    places = keys.searchsorted(wanted)
    return np.where(keys[places] == wanted, np.append(earlier.scores, np.nan)[places], np.nan)
