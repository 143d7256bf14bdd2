"""The rule for a stored mapping: the vocabularies are mapped again, and the earlier mapping is kept."""

import dataclasses
import json

import pandas as pd
import polars as pl

from umlsim.resources.mapping.alignment import align
from umlsim.store import mappings, runs
from umlsim.store.upgrading import history
from umlsim.store.upgrading.comparison import changed_edges
from umlsim.store.upgrading.context import Source, Step, Target
from umlsim_cypher.entry import RunEntry


def plan_mapping(source: Source, run: RunEntry) -> Step:
    history.report_missing(source.report, run)
    earlier = pl.from_pandas(pd.concat(runs.export(source.graph, run.name)))
    side = "a_id" if json.loads(run.how)["subject"] == source.vocabulary.name else "b_id"
    successors = pl.Series(side, source.carried_texts(run, "mappings", earlier[side].to_list()))
    note = f"its edges may differ. The present {run.edges:,} are kept as an earlier version"
    return Step("mapped again", lambda target: _write(target, run, earlier, successors), note=note)


def _write(target: Target, old: RunEntry, earlier: pl.DataFrame, successors: pl.Series) -> None:
    """`successors` is the upgraded side's column of `earlier`, in the new release's ids."""
    how = json.loads(old.how)
    subjects = target.open_vocabulary(how["subject"])
    objects = target.open_vocabulary(how["object"])
    found = align(subjects, objects, how["min_confidence"])
    run = mappings.mapping_run(old.name, subjects, objects, found, how["min_confidence"])
    run = dataclasses.replace(run, earlier_versions=history.versions_after_upgrade(old))
    run = mappings.write_mapping(target.change, run, subjects, objects, found)
    now = pl.DataFrame(
        {
            "a_id": pl.Series(subjects.ids).gather(found["subject"].to_numpy()),
            "b_id": pl.Series(objects.ids).gather(found["object"].to_numpy()),
            "after": found["confidence"].to_numpy(),
        }
    )
    history.save_scores(old, run, earlier)
    after = earlier.with_columns(successors).join(now, on=["a_id", "b_id"], how="left", maintain_order="left")
    by_old_ids = earlier.select("a_id", "b_id").with_columns(after["after"])
    changed = changed_edges(
        earlier, by_old_ids, "they are no longer mapped", "their terms or neighbours have changed"
    )
    history.save_changes(run, changed)
