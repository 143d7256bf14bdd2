"""The first stage, on the workers: from files to parts, which hold documents as numbers.

Nothing is added up yet, since a later file may revise or delete any document.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array
from umlsim.arrays.storage import map_table, read_arrays, write_arrays
from umlsim.io.documents import read_documents
from umlsim.io.documents.document import in_tables
from umlsim.text.mentions import Mentions
from umlsim.text.pipeline import Pipeline
from umlsim.text.tokens import split
from umlsim_common import atomic
from umlsim_common.errors import InputError
from umlsim_common.files import InputFile

Years = tuple[int, int]
LIVE, DELETED, OTHER_YEAR, NO_YEAR = range(4)
"""The state of a record."""


@dataclass(frozen=True)
class ReadTask:
    """One task: some files, or some rows of a table that the client has saved."""

    source: list[InputFile] | Path
    receipt: Path
    """Written last, with the number of parts. Its name stands for all that the parts depend on."""
    pipeline: Pipeline
    mentions: Path
    years: Years | None

    @property
    def size(self) -> int:
        """The largest are read first, so that no worker is left with one at the end."""
        return (
            self.source.stat().st_size if isinstance(self.source, Path) else sum(f.size for f in self.source)
        )

    def parts(self) -> list[Path]:
        return [self._part(number) for number in range(int(self.receipt.read_text(encoding="ascii")))]

    def _part(self, number: int) -> Path:
        return self.receipt.with_suffix(f".{number}.part")

    def _tables(self) -> Iterator[pa.Table]:
        if isinstance(self.source, Path):
            return iter([map_table(self.source)])
        return in_tables(chain.from_iterable(map(read_documents, self.source)))

    def __call__(self) -> None:
        if not self.mentions.exists():
            raise InputError(
                f"A worker cannot see {self.receipt.parent}. Set UMLSIM_CORPORA to a folder that every "
                "machine of the cluster has at the same path."
            )
        mentions, count = Mentions.from_arrays(read_arrays(self.mentions)), 0
        for count, documents in enumerate(self._tables(), start=1):
            write_arrays(self._part(count - 1), self._numbered(documents, mentions))
        atomic.write_text(self.receipt, str(count))

    def _numbered(self, documents: pa.Table, mentions: Mentions) -> dict[str, Array | pa.Array]:
        """The live records' words, mentions and tags, with where each one's start."""
        year, state = documents["year"].to_numpy(), np.full(len(documents), LIVE, np.int8)
        if self.years:
            state[(year < self.years[0]) | (year > self.years[1])] = OTHER_YEAR
            state[year == 0] = NO_YEAR
        state[documents["deleted"].to_numpy()] = DELETED
        live = documents.filter(state == LIVE)
        texts, tags = live["texts"].combine_chunks(), live["tags"].combine_chunks()
        first_text, written = _starts(texts), split(texts.flatten())
        with ThreadPoolExecutor(1) as beside:  # a core is idle where there are fewer files than workers
            finding, tokens = beside.submit(mentions.find_in, written), self.pipeline.prepare(written)
        mention_starts, mentioned = finding.result()
        distinct_tags = tags.flatten().dictionary_encode()
        return {
            "pmid": documents["pmid"].to_numpy(),
            "state": state,
            "year": year[state == LIVE],
            "words": tokens.words,
            "tokens": tokens.ids,
            "text_starts": tokens.offsets,
            "token_starts": tokens.offsets[first_text],
            "mentions": mentioned,
            "mention_starts": mention_starts[first_text],
            "tag_names": distinct_tags.dictionary,
            "tags": distinct_tags.indices,
            "tag_starts": _starts(tags),
        }


def _starts(lists: pa.ListArray) -> Array:
    offsets: Array = lists.offsets.to_numpy()
    return offsets - offsets[:1]
