"""The rule for a run between sets: each set's nearest are found again, and the earlier scores are kept."""

import dataclasses

import pandas as pd
import polars as pl

from umlsim.measures.registry import is_python
from umlsim.store import runs, set_runs
from umlsim.store.upgrading import history
from umlsim.store.upgrading.comparison import SAME_SCORE
from umlsim.store.upgrading.context import CannotCarry, Source, Step, Target
from umlsim.store.upgrading.scores import require_installed
from umlsim_cypher.entry import RunEntry

PAIR = ["a_id", "b_id"]


def plan_set_run(source: Source, run: RunEntry) -> Step:
    if any(map(is_python, run.options)):
        raise CannotCarry("its Python function cannot be called from here. Export it, and store it again")
    require_installed(run)
    history.report_missing(source.report, run)
    earlier = pl.from_pandas(pd.concat(runs.export(source.graph, run.name)))
    note = "the nearest sets are found again"
    return Step("scored again", lambda target: _write(target, run, earlier), run.edges, note)


def _write(target: Target, old: RunEntry, earlier: pl.DataFrame) -> None:
    matrix, run, edges = set_runs.score_again(target.engine(old.taxonomy), old)
    now = pl.DataFrame(
        {
            "a_id": pl.Series(matrix.rows.sets.ids).gather(edges.a),
            "b_id": pl.Series(matrix.columns.sets.ids).gather(edges.b),
            "after": edges.scores,
        }
    )
    previous = now.join(earlier.unique(PAIR), on=PAIR, how="left", maintain_order="left")["score"]
    edges = dataclasses.replace(edges, previous=previous.to_numpy())
    run = dataclasses.replace(run, earlier_versions=history.versions_after_upgrade(old))
    run = set_runs.write(target.change, matrix, run, edges, replace=False)
    history.save_scores(old, run, earlier)
    history.save_changes(run, _changed_scores(earlier, now))


def _changed_scores(earlier: pl.DataFrame, now: pl.DataFrame) -> pl.DataFrame:
    """With the columns that `comparison.explained` takes."""
    has_left = pl.col("after").is_null()
    differs = (pl.col("after") - pl.col("score")).abs().fill_nan(0) > SAME_SCORE
    why = (
        pl.when(has_left)
        .then(pl.lit("it is no longer among the nearest"))
        .otherwise(pl.lit("their members, or the scores of those, have changed"))
    )
    nothing = pl.lit(None, pl.String)
    return (
        earlier.join(now, on=PAIR, how="left")
        .filter(has_left | differs)
        .rename({"score": "before"})
        .select("a_id", "a_name", "b_id", "b_name", "measure", "before", "after")
        .with_columns(why_lcs=why, why_a=nothing, why_b=nothing)
    )
