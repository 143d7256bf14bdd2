"""The rule for a run between sets: each set's nearest are found again, and the earlier scores are kept."""

import dataclasses

import pandas as pd
import polars as pl

from umlsim.measures.registry import is_python
from umlsim.store import runs, set_runs
from umlsim.store.upgrading import history
from umlsim.store.upgrading.comparison import PAIR, changed_edges
from umlsim.store.upgrading.context import CannotCarry, Source, Step, Target
from umlsim.store.upgrading.scores import require_installed
from umlsim_cypher.entry import RunEntry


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
    gone = "it is no longer among the nearest"
    history.save_changes(
        run, changed_edges(earlier, now, gone, "their members, or those members' scores, changed")
    )
