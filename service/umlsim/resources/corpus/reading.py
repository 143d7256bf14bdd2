"""Stage 1, on the workers: read a batch, and save its documents in *parts* of up to 50,000.

Nothing is added up yet, because a later file may revise or delete any document.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array
from umlsim.arrays.storage import read_arrays, write_arrays
from umlsim.resources.corpus.batches import Batch
from umlsim.resources.corpus.workers import Workers, require_shared
from umlsim.text.mentions import Mentions
from umlsim.text.pipeline import Pipeline
from umlsim.text.spans import SpanFinder
from umlsim_common import atomic

Years = tuple[int, int]


class PartEncoder(Protocol):
    """Turns a table of documents into the named arrays of a part. They must include `pmid`."""

    def __call__(self, documents: pa.Table, /) -> Mapping[str, Any]: ...


@dataclass(frozen=True)
class ReadTask:
    batch: Batch
    encode: PartEncoder
    done_file: Path
    """Holds the number of parts."""

    def __call__(self) -> None:
        require_shared(self.done_file.parent)
        count = 0
        for documents in self.batch.tables():
            write_arrays(self._part(count), self.encode(documents))
            count += 1
        atomic.write_text(self.done_file, str(count))

    def parts(self) -> list[Path]:
        return [self._part(number) for number in range(int(self.done_file.read_text(encoding="ascii")))]

    def _part(self, number: int) -> Path:
        return self.done_file.with_suffix(f".{number}.part")


def read_parts(workers: Workers, label: str, tasks: Sequence[ReadTask]) -> list[Path]:
    """Run the tasks, and return their parts in the order of the documents."""
    # Largest first, so that no worker is left alone with a large batch at the end.
    workers.run(label, sorted(tasks, key=lambda task: -task.batch.size))
    return [part for task in tasks for part in task.parts()]


def latest_records(parts: Sequence[Path]) -> Iterator[tuple[Path, Array]]:
    """Each part, last first, with a mask of its records that no later one with the same PMID replaces."""
    highest = max((int(read_arrays(path)["pmid"].max()) for path in parts), default=0)
    seen_later = np.zeros(highest + 1, bool)
    for path in reversed(parts):
        pmids = read_arrays(path)["pmid"]
        _, first_from_end = np.unique(pmids[::-1], return_index=True)
        is_last_in_part = np.zeros(len(pmids), bool)
        is_last_in_part[len(pmids) - 1 - first_from_end] = True
        yield path, (is_last_in_part & ~seen_later[pmids]) | (pmids == 0)
        seen_later[pmids] = True


class RecordState(IntEnum):
    LIVE = 0
    DELETED = 1
    OTHER_YEAR = 2
    NO_YEAR = 3


@dataclass(frozen=True)
class CorpusEncoder:
    """Encodes documents for counting: their words, mentions and tags, as numbers."""

    pipeline: Pipeline
    terms_file: Path
    years: Years | None

    def __call__(self, documents: pa.Table) -> dict[str, Any]:
        """Encode a table as a part. `pmid` and `state` cover every record; the other arrays only the live
        ones.

        `tokens`, `mentions` and `tags` are ragged arrays: each document's values end to end, with offsets. A
        document has several texts, such as a title and an abstract: `token_offsets` delimits the tokens by
        document, and `text_offsets` by text. `tokens` index into this part's own `words`.
        """
        state = self._states(documents)
        live = documents.filter(state == RecordState.LIVE)
        texts = live["texts"].combine_chunks()
        tags = live["tags"].combine_chunks()
        first_texts = _offsets(texts)
        tokens = self.pipeline.tokenize(texts.flatten())
        finder = SpanFinder.from_arrays(read_arrays(self.terms_file))
        mention_offsets, mentions = Mentions(finder).find(texts.flatten())
        distinct_tags = tags.flatten().dictionary_encode()
        return {
            "pmid": documents["pmid"].to_numpy(),
            "state": state,
            "year": live["year"].to_numpy(),
            "words": tokens.words,
            "tokens": tokens.ids,
            "text_offsets": tokens.offsets,
            "token_offsets": tokens.offsets[first_texts],
            "mentions": mentions,
            "mention_offsets": mention_offsets[first_texts],
            "tag_names": distinct_tags.dictionary,
            "tags": distinct_tags.indices,
            "tag_offsets": _offsets(tags),
        }

    def _states(self, documents: pa.Table) -> Array:
        year = documents["year"].to_numpy()
        state = np.full(len(documents), RecordState.LIVE, np.int8)
        if self.years:
            first, last = self.years
            state[(year < first) | (year > last)] = RecordState.OTHER_YEAR
            state[year == 0] = RecordState.NO_YEAR
        state[documents["deleted"].to_numpy()] = RecordState.DELETED
        return state


def _offsets(lists: pa.ListArray) -> Array:
    offsets: Array = lists.offsets.to_numpy()
    return offsets - offsets[:1]
