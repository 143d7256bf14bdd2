"""A build's three stages, in a folder from which an interrupted build goes on."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from umlsim.arrays.storage import save_table, write_arrays
from umlsim.io import documents
from umlsim.io.source import TableFile
from umlsim.resources.corpus.census import CorpusTotals, compute_totals
from umlsim.resources.corpus.cluster import Cluster
from umlsim.resources.corpus.counting import plan_bands
from umlsim.resources.corpus.parts import ReadTask, Years
from umlsim.resources.corpus.store import FORMAT, write_corpus
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.lexicon import open_lexicon
from umlsim.text.mentions import open_mentions
from umlsim.text.pipeline import Pipeline
from umlsim_common import atomic
from umlsim_common.errors import InputError, LimitExceeded
from umlsim_common.files import InputFile

TASK_BYTES = 1 << 18
"""Smaller files share a task."""
IN_PROCESS_BYTES = 1 << 22
"""So little is counted before workers could start."""


@dataclass(frozen=True)
class Workshop:
    snapshot: Snapshot
    folder: Path
    pipeline: Pipeline
    years: Years | None
    window: int
    tables: Mapping[Path, TableFile] = field(default_factory=dict)
    """How to read the tables at or under each path."""

    def count(self, files: Sequence[InputFile], scheduler: str | None, into: Path) -> CorpusTotals:
        """Count the files, and write the corpus's folder."""
        with Cluster(scheduler, local=sum(file.size for file in files) > IN_PROCESS_BYTES) as cluster:
            readings = list(self._readings(files))
            if not self._mentions.exists():
                write_arrays(self._mentions, open_mentions(self.snapshot).to_arrays())
            cluster.run("Reading documents", sorted(readings, key=lambda reading: -reading.size))
            parts = [part for reading in readings for part in reading.parts()]
            census = compute_totals(parts, open_lexicon(self.snapshot.vocabulary))
            self._check(census)
            names = "\n".join(part.name for part in parts)
            listing = self._place("parts", names, self.window)
            atomic.write_text(listing, names)
            bands = plan_bands(census, self.window, listing)
            cluster.run("Counting", [band for own in bands.values() for band in own])
        words = {"words": census.words["word"].chunk(0), "word_counts": census.words["count"].chunk(0)}
        receipts = {matrix: [band.receipt for band in own] for matrix, own in bands.items()}
        write_corpus(into, self.pipeline, census.by_concept | words, receipts)
        return census

    def _place(self, suffix: str, *inputs: object) -> Path:
        """Named for all that the file's content depends on, so that no stale one is taken up."""
        recipe = FORMAT, self.snapshot.vocabulary.load, self.pipeline, self.years, inputs
        return self.folder / f"{hashlib.sha256(ascii(recipe).encode()).hexdigest()[:24]}.{suffix}"

    @property
    def _mentions(self) -> Path:
        return self._place("terms")

    def _readings(self, files: Sequence[InputFile]) -> Iterator[ReadTask]:
        def reading(source: list[InputFile] | Path, receipt: Path) -> ReadTask:
            return ReadTask(source, receipt, self.pipeline, self._mentions, self.years)

        group: list[InputFile] = []
        size = 0
        for file in files:
            options = next((own for path, own in self.tables.items() if file.path.is_relative_to(path)), None)
            is_table = documents.is_table(file, options)
            if group and (is_table or size + file.size > TASK_BYTES):
                yield reading(group, self._place("read", *map(_stamp, group)))
                group, size = [], 0
            if not is_table:
                group.append(InputFile(file.path, file.member))  # without its cached head
                size += file.size
                continue
            # Telling a table's columns apart takes the vocabulary, which the workers lack.
            tables = documents.table.read(
                file, open_lexicon(self.snapshot.vocabulary).knows, options, self.years is not None
            )
            for number, rows in enumerate(tables):
                save_table(saved := self._place("rows", _stamp(file), options, number), rows)
                yield reading(saved, saved.with_suffix(".read"))
        if group:
            yield reading(group, self._place("read", *map(_stamp, group)))

    def _check(self, census: CorpusTotals) -> None:
        if not census.documents:
            raise InputError(f"The files hold no documents to count.{census.omissions()}")
        if not census.by_concept["mentions.documents"][self.snapshot.ancestry.concept].any():
            raise InputError(
                f"No concept of the {self.snapshot.entry} is a tag of these {census.documents:,} documents, "
                f"or is mentioned in them.{census.omissions()}"
            )
        if not len(census.words):
            raise InputError(
                f"None of these {census.documents:,} documents has a word outside the stop list."
            )
        if census.words["count"][0].as_py() * self.window >= 2**31:
            raise LimitExceeded(
                f"The count of {census.words['word'][0].as_py()!r} times the window is over the limit of "
                "2,147,483,647. Use a stop list or a smaller window."
            )


def _stamp(file: InputFile) -> tuple[str, int, int]:
    return str(file), file.size, file.path.stat().st_mtime_ns
