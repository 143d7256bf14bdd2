"""Annotating documents that are in memory, or in files of any format that a corpus may have.

Files take the first stage of a corpus build: workers read batches and save parts. The client then drops the
records that later ones revise or delete, and hands the parts on one at a time.
"""

import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import copy_context
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, offsets_of
from umlsim.arrays.storage import read_arrays, write_arrays
from umlsim.arrays.strings import TEXT, as_numpy
from umlsim.io import documents
from umlsim.io.arguments import as_paths
from umlsim.io.grid import Known
from umlsim.io.source import TablePath
from umlsim.resources.corpus.batches import make_batches, table_options
from umlsim.resources.corpus.reading import ReadTask, latest_records, read_parts
from umlsim.resources.corpus.workers import open_workers
from umlsim.text.annotating import ANNOTATIONS, Annotator
from umlsim.text.spans import SpanFinder
from umlsim.text.tokens import FIELD_SEPARATOR
from umlsim_common import locations
from umlsim_common.progress import progress
from umlsim_common.scratch import scratch_folder
from umlsim_cypher import kept

BLOCK_CHARACTERS = 10_000_000
"""How much text is annotated at once. Each block reads its distinct words anew, so small ones are slow."""


def annotate_texts(annotator: Annotator, texts: pa.LargeStringArray) -> Iterator[pa.Table]:
    """Tables of `ANNOTATIONS`, at least one, in which `row` is a place among the texts."""
    block_of_text = offsets_of(as_numpy(pc.binary_length(texts)))[:-1] // BLOCK_CHARACTERS
    firsts = [0, *(np.flatnonzero(np.diff(block_of_text)) + 1).tolist()]

    def annotate_block(first: int, end: int) -> pa.Table:
        table = annotator.annotate(texts[first:end])
        return table.set_column(0, "row", pc.add(table["row"], first))

    # Half of the work is compiled and half is Python, so two blocks at a time keep two cores busy.
    with ThreadPoolExecutor(2) as pool:
        running: deque[Future[pa.Table]] = deque()
        for first, end in pairwise([*firsts, len(texts)]):
            running.append(pool.submit(copy_context().run, annotate_block, first, end))
            if len(running) == 2:
                yield running.popleft().result()
        yield from (future.result() for future in running)


@dataclass(frozen=True)
class AnnotationEncoder:
    """What a worker makes of each table of documents."""

    arrays_file: Path
    nested: bool
    min_confidence: float

    def __call__(self, records: pa.Table) -> dict[str, Any]:
        arrays = read_arrays(self.arrays_file)
        finder = SpanFinder.from_arrays(arrays)
        annotator = Annotator(finder, arrays["allowed"].view(bool), self.nested, self.min_confidence)
        texts = pc.binary_join(records["texts"].combine_chunks(), pa.scalar(FIELD_SEPARATOR, TEXT))
        found = pa.concat_tables(annotate_texts(annotator, texts))
        by_record = {name: records[name].combine_chunks() for name in ("pmid", "key")}
        return by_record | {name: found[name].combine_chunks() for name in found.column_names}


def annotate_files(
    annotator: Annotator, paths: Sequence[TablePath], known: Known, scheduler: str | None
) -> Iterator[tuple[pa.Table, pa.Array]]:
    """Tables of `ANNOTATIONS`, at least one, each with the keys of the documents that its `row` points at.

    A document's key is its id or PMID in a table, else its PMID, else its position among all the documents.
    """
    files = documents.find_files(as_paths(paths))
    with ExitStack() as stack:
        folder = _shared_folder(stack) if scheduler else stack.enter_context(scratch_folder())
        encoder = AnnotationEncoder(folder / "terms.arrow", annotator.nested, annotator.min_confidence)
        allowed = {"allowed": annotator.allowed.view(np.uint8)}
        write_arrays(encoder.arrays_file, annotator.finder.to_arrays() | allowed)
        batches = make_batches(
            files,
            table_options(paths),
            lambda file, options: documents.table.read(file, known, options, to_annotate=True),
            folder,
        )
        tasks = [ReadTask(batch, encoder, folder / f"{batch.fingerprint}.read") for batch in batches]
        # The largest batch goes to a single worker anyway, so only the rest gains from more workers.
        shareable_bytes = sum(sorted(task.batch.size for task in tasks)[:-1])
        with open_workers(scheduler, shareable_bytes, __name__) as workers:
            parts = read_parts(workers, "Annotating", tasks)
        if not parts:
            yield ANNOTATIONS.empty_table(), pa.array([], TEXT)
        is_latest = dict(latest_records(parts))
        position = 0
        with progress("Collecting annotations", len(parts)) as advance:
            for path in parts:
                part = read_arrays(path)
                table = pa.table({name: part[name] for name in ANNOTATIONS.names})
                yield table.filter(is_latest[path][part["row"]]), _keys(part["key"], part["pmid"], position)
                position += len(part["pmid"])
                advance(1)


def _shared_folder(stack: ExitStack) -> Path:
    """A temporary folder where the machines of a cluster can see it."""
    parent = locations.corpora() / "unfinished"
    kept.make_folder(parent)
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="annotate-", dir=parent)))
    kept.inherit_permissions(folder)
    return folder


def _keys(ids: pa.Array, pmids: Array, first_position: int) -> pa.Array:
    numbers = np.where(pmids > 0, pmids, first_position + np.arange(len(pmids)))
    return pc.if_else(pc.not_equal(ids, ""), ids, pa.array(numbers).cast(TEXT))
