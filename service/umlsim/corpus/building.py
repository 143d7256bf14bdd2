"""Adding a corpus to a taxonomy."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from umlsim import ic, stored
from umlsim.corpus.parts import Years
from umlsim.corpus.readers import find_files
from umlsim.corpus.workshop import Workshop
from umlsim.snapshot.view import View
from umlsim.text.pipeline import make_pipeline
from umlsim_cypher import places
from umlsim_cypher.catalog import Entry
from umlsim_cypher.change import changing
from umlsim_cypher.errors import InputError, NameInUse
from umlsim_cypher.graph import Graph
from umlsim_cypher.progress import note

MAX_WINDOW = 50
GivenYears = str | int | range | Sequence[int | None]


def add_corpus(
    graph: Graph,
    view: View,
    name: str,
    paths: Sequence[Path],
    *,
    years: GivenYears | None = None,
    scheduler: str | None = None,
    stoplist: str | Path | None = "default",
    compounds: str | Path | None = None,
    stem: bool = False,
    window: int = 1,
    smooth: bool = False,
    replace: bool = False,
    force: bool = False,
) -> None:
    """Count the files, and register the corpus with the IC of the same name. Nothing is in use until all is."""
    if not isinstance(window, int) or not 1 <= window <= MAX_WINDOW:
        raise InputError(f"The window is a whole number from 1 to {MAX_WINDOW}, not {window!r}.")
    if name in ic.INTRINSIC:
        raise InputError(f"A corpus adds an IC of its name, and {name!r} is built in. Choose another name.")
    span, pipeline = None if years is None else parse_years(years), make_pipeline(stoplist, compounds, stem)
    files, entry = find_files(paths), view.entry.child("corpus", name)
    with changing(graph, force) as change:
        change.check(entry, replace)
        change.check(view.entry.child("ic", name), replace)

    with _building(entry) as (work, folder):
        census = Workshop(view, work, pipeline, span, window).count(files, scheduler, folder)
        counts = census.by_concept["mentions.documents"]
        note(
            f"Counted {census.documents:,} documents, with {len(census.words):,} distinct words and "
            f"{(counts > 0).sum():,} concepts.{census.omissions()}"
        )
        found = f"{min(census.years)}-{max(census.years)}" if census.years else ""
        entry.details |= {"documents": census.documents, "years": found, "files": len(files)}
        entry.details |= {"window": window, "stem": pipeline.stem}
        with stored.tidying(graph), changing(graph, force) as change:
            change.add(entry, replace)
            values = ic.from_counts(view.ancestry, counts[view.ancestry.concept], smooth)
            source = f"the {entry}"
            ic.write_ic(change, view, {name: values}, replace, (entry.key,), source=source, smooth=smooth)


def parse_years(years: GivenYears) -> Years:
    """From 2015, "2010-2015", "2010-", "-2015", (2010, 2015), (2010, None) or range(2010, 2016)."""
    if isinstance(years, range) and years.step == 1:
        years = years.start, years.stop - 1
    text = "-".join(str(year or "") for year in years) if isinstance(years, tuple | list) else str(years)
    parts = re.fullmatch(r"\s*(\d{4})?\s*(?:([-–:])\s*(\d{4})?\s*)?", text)
    if parts and (parts[1] or parts[3]):
        first, last = int(parts[1] or 1), int((parts[3] if parts[2] else parts[1]) or 9999)
        if first <= last:
            return first, last
    raise InputError(f"Years are given as 2015, 2010-2015, 2010- or -2015, not as {years!r}.")


@contextmanager
def _building(entry: Entry) -> Iterator[tuple[Path, Path]]:
    """The folder for unfinished work, which outlasts a failure; and the corpus's own, which does not."""
    work = places.corpora() / "unfinished" / f"{entry.taxonomy}.{entry.name}"
    folder = places.corpora() / entry.key
    work.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work.with_name(f"{work.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise NameInUse(f"Another process is counting the {entry}.") from None
    try:
        work.mkdir(exist_ok=True)
        yield work, folder
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    else:
        shutil.rmtree(work, ignore_errors=True)
    finally:
        lock.release()
