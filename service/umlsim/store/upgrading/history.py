"""What an upgrade keeps of the release before: the concepts that changed, and each run's earlier scores."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import polars as pl

from umlsim.resources.kept_files import folder_of, new_folder, reading
from umlsim.store import runs
from umlsim.store.upgrading.report import LOST, Report, ReportLine
from umlsim_common.errors import NotFound
from umlsim_cypher import catalog
from umlsim_cypher.entry import Entry, RunEntry, VocabularyEntry
from umlsim_cypher.graph import Graph

CHANGES = "changes.parquet"


def _scores_file(run: RunEntry, position: int) -> Path:
    """The scores in the release `run.earlier_versions[position]`."""
    return folder_of(run) / f"scores-{position}.parquet"


def save_changes(entry: Entry, changes: pl.DataFrame) -> None:
    changes.write_parquet(new_folder(entry) / CHANGES)


def read_changes(entry: VocabularyEntry | RunEntry) -> pl.LazyFrame:
    """A vocabulary's changed concepts, or a run's changed scores, in its last upgrade."""
    if not entry.earlier_versions:
        raise NotFound(f"The {entry} has not been through an upgrade. Name two releases to compare.")
    with reading(entry) as folder:
        (folder / CHANGES).stat()
    return pl.scan_parquet(folder / CHANGES, glob=False)


def kept_versions(run: RunEntry) -> dict[int, str]:
    """Those of the run's earlier releases whose scores are at hand, by position."""
    versions = enumerate(run.earlier_versions)
    return {position: version for position, version in versions if _scores_file(run, position).exists()}


def report_missing(report: Report, run: RunEntry) -> None:
    if missing := len(run.earlier_versions) - len(kept_versions(run)):
        note = "their files are gone. Set UMLSIM_CORPORA to the folder that holds them"
        report.add(ReportLine("earlier releases of run", run.name, LOST, missing, note=note))


def versions_after_upgrade(run: RunEntry) -> list[str]:
    """The `earlier_versions` of the run that takes over from this one."""
    return [*kept_versions(run).values(), run.version]


def save_scores(old: RunEntry, new: RunEntry, scores: pl.DataFrame) -> None:
    """Give the new run the old one's earlier scores, and then its present `scores`, as they are exported."""
    new_folder(new)
    positions = list(kept_versions(old))
    for new_position, position in enumerate(positions):
        shutil.copy(_scores_file(old, position), _scores_file(new, new_position))
    scores.write_parquet(_scores_file(new, len(positions)))


def export(graph: Graph, name: str, version: str) -> Iterator[pd.DataFrame]:
    """The run as it was when its release was this one."""
    run = catalog.pick(catalog.entries(graph, RunEntry), RunEntry, name)
    positions = {earlier: position for position, earlier in enumerate(run.earlier_versions)}
    if version not in positions:
        if version == run.version:
            return runs.export(graph, name)
        raise NotFound.among(f"release of the {run}", version, {*positions, run.version})
    with reading(run):
        scores = pl.read_parquet(_scores_file(run, positions[version]), glob=False)
    ordered = scores.select(list(runs.EXPORTED)).sort("a_id", "rank", "b_id", "measure")
    return iter([ordered.to_pandas().astype(runs.EXPORTED)])
