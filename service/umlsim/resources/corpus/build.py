"""Counting a corpus: from files of documents to word and concept matrices on disk.

1. `reading.py`: workers turn batches of files into parts, which hold word and concept ids.
2. `totals.py`: the client process applies revisions and deletions, looks tags up, and gives words ids.
3. `counting.py`: workers add up each matrix over all the parts, a band of rows at a time.
4. `store.py`: the client concatenates each matrix's bands into CSR files.

The stages pass files in a work folder. Each file is named after a hash of all that it depends on, so an
interrupted build can be run again, and redoes only what is missing or has changed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from umlsim.arrays.storage import write_arrays
from umlsim.io import documents
from umlsim.io.source import TableFile
from umlsim.resources.corpus import counting
from umlsim.resources.corpus.batches import fingerprint, make_batches
from umlsim.resources.corpus.reading import CorpusEncoder, ReadTask, Years, read_parts
from umlsim.resources.corpus.store import write_corpus
from umlsim.resources.corpus.totals import CorpusTotals, compute_totals
from umlsim.resources.corpus.workers import Workers, open_workers
from umlsim.snapshot.cache import CODE
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.lexicon import open_lexicon
from umlsim.text.pipeline import Pipeline
from umlsim.text.spans import open_span_finder
from umlsim_common import atomic
from umlsim_common.errors import InputError, LimitExceeded
from umlsim_common.files import InputFile

MAX_COUNT = 2**31 - 1


@dataclass(frozen=True)
class CorpusBuilder:
    snapshot: Snapshot
    work_folder: Path
    pipeline: Pipeline
    years: Years | None
    window: int
    table_options: Mapping[Path, TableFile] = field(default_factory=dict)

    def build(self, files: Sequence[InputFile], scheduler: str | None, into: Path) -> CorpusTotals:
        """Count the files, and write the corpus's folder."""
        with open_workers(scheduler, sum(file.size for file in files), counting.__name__) as workers:
            parts = self._read(files, workers)
            totals = compute_totals(parts, open_lexicon(self.snapshot.vocabulary))
            self._check(totals)
            bands = self._count(parts, totals, workers)
        words = {"words": totals.words["word"].chunk(0), "word_counts": totals.words["count"].chunk(0)}
        write_corpus(into, self.pipeline, totals.by_concept | words, bands)
        return totals

    def _read(self, files: Sequence[InputFile], workers: Workers) -> list[Path]:
        batches = list(make_batches(files, self.table_options, self._read_table, self.work_folder))
        terms_file = self._work_file("terms")
        if not terms_file.exists():
            write_arrays(terms_file, open_span_finder(self.snapshot).to_arrays())
        encoder = CorpusEncoder(self.pipeline, terms_file, self.years)
        tasks = [ReadTask(batch, encoder, self._work_file("read", batch.fingerprint)) for batch in batches]
        return read_parts(workers, "Reading documents", tasks)

    def _read_table(self, file: InputFile, options: TableFile | None) -> list[pa.Table]:
        knows = open_lexicon(self.snapshot.vocabulary).knows
        return list(documents.table.read(file, knows, options, needs_years=self.years is not None))

    def _count(self, parts: list[Path], totals: CorpusTotals, workers: Workers) -> dict[str, list[Path]]:
        """Returns the files of each matrix's bands."""
        names = "\n".join(part.name for part in parts)
        part_list = self._work_file("parts", names, self.window)
        atomic.write_text(part_list, names)
        bands = counting.plan_bands(totals, self.window, part_list)
        workers.run("Counting", [task for tasks in bands.values() for task in tasks])
        return {matrix: [task.done_file for task in tasks] for matrix, tasks in bands.items()}

    def _work_file(self, suffix: str, *inputs: object) -> Path:
        name = fingerprint(CODE, self.snapshot.vocabulary.load, self.pipeline, self.years, inputs)
        return self.work_folder / f"{name}.{suffix}"

    def _check(self, totals: CorpusTotals) -> None:
        if not totals.documents:
            raise InputError(f"The files hold no documents to count.{totals.omissions()}")
        if not totals.by_concept["mentions.documents"][self.snapshot.ancestry.concept].any():
            raise InputError(
                f"No concept of the {self.snapshot.entry} is a tag of these {totals.documents:,} documents, "
                f"or is mentioned in them.{totals.omissions()}"
            )
        if not len(totals.words):
            raise InputError(
                f"None of these {totals.documents:,} documents has a word outside the stop list."
            )
        if totals.words["count"][0].as_py() * self.window > MAX_COUNT:
            raise LimitExceeded(
                f"The count of {totals.words['word'][0].as_py()!r} times the window is over the limit of "
                f"{MAX_COUNT:,}. Use a stop list or a smaller window."
            )
