"""Adding a corpus to a taxonomy."""

import dataclasses
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from umlsim.io.arguments import as_paths
from umlsim.io.documents import find_files
from umlsim.io.source import TablePath
from umlsim.resources.corpus.batches import table_options
from umlsim.resources.corpus.build import CorpusBuilder
from umlsim.resources.corpus.reading import Years
from umlsim.resources.embedding.opening import VOCABULARY
from umlsim.resources.information import INTRINSIC, from_counts
from umlsim.resources.kept_files import folder_of
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.store import ic
from umlsim.text.pipeline import Pipeline
from umlsim_common import locations
from umlsim_common.errors import InputError, NameInUse, UmlsimError
from umlsim_common.progress import counted, note
from umlsim_cypher import catalog, kept
from umlsim_cypher.change import changing
from umlsim_cypher.entry import CorpusEntry, Entry, IcEntry, VectorsEntry
from umlsim_cypher.graph import Graph

MAX_WINDOW = 50
GivenYears = str | int | range | Sequence[int | None]


def add_corpus(
    graph: Graph,
    snapshot: Snapshot,
    name: str,
    paths: Sequence[TablePath],
    pipeline: Pipeline,
    *,
    years: GivenYears | None,
    scheduler: str | None,
    window: int,
    smooth: bool,
    replace: bool,
    force: bool,
) -> None:
    """Count the files, then register the corpus and an IC of the same name in one atomic change."""
    if not isinstance(window, int) or not 1 <= window <= MAX_WINDOW:
        raise InputError(f"The window is a whole number from 1 to {MAX_WINDOW}, not {window!r}.")
    if name in (*INTRINSIC, VOCABULARY):
        raise InputError(
            f"A corpus adds an IC and vectors of its name, and {name!r} is built in. Choose another."
        )
    span = None if years is None else parse_years(years)
    files = find_files(as_paths(paths))
    common = snapshot.entry.child_fields(name)
    entry = CorpusEntry(**common, files=len(files), window=window, stem=pipeline.stem)
    # Check the names now, and release the writer's lease, before the long count.
    with changing(graph, force) as change:
        for kind in CorpusEntry, IcEntry, VectorsEntry:
            change.check(kind(**common), replace)

    with _building(graph, entry) as (work, folder):
        builder = CorpusBuilder(snapshot, work, pipeline, span, window, table_options(paths))
        totals = builder.build(files, scheduler, folder)
        counts = totals.by_concept["mentions.documents"]
        note(
            f"Counted {counted(totals.documents, 'document')}, with {len(totals.words):,} distinct words and "
            f"{(counts > 0).sum():,} concepts.{totals.omissions()}"
        )
        found = f"{min(totals.years)}-{max(totals.years)}" if totals.years else ""
        entry = dataclasses.replace(entry, documents=totals.documents, years=found)
        # Publish the corpus with its IC, from the number of documents that have each concept.
        with changing(graph, force) as change:
            change.add(entry, replace)
            if old := change.holder(VectorsEntry(**common)):  # vectors that a user added under this name
                change.check(old, replace)
                change.remove(old)
            values = from_counts(snapshot.ancestry, counts[snapshot.ancestry.concept], smooth)
            ic_entry = IcEntry(
                **snapshot.entry.child_fields(name, entry.key), source=f"the {entry}", smooth=smooth
            )
            ic.write_ic(change, snapshot, [(ic_entry, values)], replace)


def parse_years(years: GivenYears) -> Years:
    """From 2015, "2010-2015", "2010-", "-2015", (2010, 2015), (2010, None) or range(2010, 2016)."""
    if isinstance(years, range) and years.step == 1:
        years = years.start, years.stop - 1
    text = "-".join(str(year or "") for year in years) if isinstance(years, tuple | list) else str(years)
    parts = re.fullmatch(r"\s*(\d{4})?\s*(?:([-–:])\s*(\d{4})?\s*)?", text)
    if parts and (parts[1] or parts[3]):
        first = int(parts[1] or 1)
        last = int((parts[3] if parts[2] else parts[1]) or 9999)
        if first <= last:
            return first, last
    raise InputError(f"Years are given as 2015, 2010-2015, 2010- or -2015, not as {years!r}.")


@contextmanager
def _building(graph: Graph, entry: Entry) -> Iterator[tuple[Path, Path]]:
    """Lock this build, and yield its work folder and the corpus's final folder.

    After a failure the work folder is kept, so that the build can resume, and the final folder is deleted.
    """
    work = locations.corpora() / "unfinished" / kept.database_id(graph) / f"{entry.taxonomy}.{entry.name}"
    kept.make_folder(work.parent)
    # Colleagues who may enter the folder must be able to take the lock too.
    lock = FileLock(work.with_name(f"{work.name}.lock"), mode=0o666)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise NameInUse(f"Another process is counting the {entry}.") from None
    try:
        kept.make_folder(work)
        _clear_attempts(graph, entry, work)
        (work / f"{entry.key}.{entry.load}").touch()
        yield work, folder_of(entry)
    except BaseException:
        with suppress(UmlsimError):  # the next attempt does it
            _clear_attempts(graph, entry, work)
        raise
    else:
        shutil.rmtree(work, ignore_errors=True)
    finally:
        lock.release()


def _clear_attempts(graph: Graph, entry: Entry, work: Path) -> None:
    """Delete the final folders of failed attempts. Each attempt left a marker file named after its key."""
    in_use = {corpus.key for corpus in catalog.entries(graph, CorpusEntry)}
    for marker in work.glob(f"{'[0-9a-f]' * len(entry.key)}.{entry.load}"):
        if marker.stem not in in_use:
            shutil.rmtree(locations.corpora() / marker.stem, ignore_errors=True)
        marker.unlink()
