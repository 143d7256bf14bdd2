"""A corpus's counts on disk: writing them once, and mapping them."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from umlsim.arrays.compiled import Array, Sparse, offsets_of
from umlsim.arrays.storage import read_arrays, write_arrays
from umlsim.resources.kept_files import check_format, reading
from umlsim.text.pipeline import Pipeline
from umlsim_common.errors import InputError, NotFound
from umlsim_cypher.entry import CorpusEntry

if TYPE_CHECKING:
    from umlsim.snapshot.taxonomy import Snapshot

FORMAT = 1


class Corpus:
    """Matrices are read-only, with sorted rows of int32 counts.

    A document's concepts are its headings or tags, and with `mentions` also those that its text names.
    """

    def __init__(self, entry: CorpusEntry) -> None:
        self.entry = entry
        with reading(entry) as self.folder:
            self._about = json.loads((self.folder / "corpus.json").read_text(encoding="utf-8"))
            check_format(entry, self._about["format"], FORMAT)
            self._totals = read_arrays(self.folder / "totals.arrow")
        self.documents: int = entry.documents
        self.words: pa.LargeStringArray = self._totals["words"]
        """The commonest first."""
        self.word_counts: Array = self._totals["word_counts"]

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline.from_json(self._about["pipeline"])

    def bigrams(self) -> Sparse:
        """Words by words: how often the column follows the row, within the window."""
        return self._matrix("bigrams")

    def cooccurrence(self, mentions: bool) -> Sparse:
        """Concepts by concepts: the documents that have both."""
        return self._matrix(f"cooccurrence.{_kind(mentions)}")

    def language_models(self, mentions: bool) -> Sparse:
        """Concepts by words: the word's count in the concept's documents."""
        return self._matrix(f"language.{_kind(mentions)}")

    def concept_documents(self, mentions: bool) -> Array:
        """The diagonal of `cooccurrence`."""
        return np.asarray(self._totals[f"{_kind(mentions)}.documents"])

    def concept_tokens(self, mentions: bool) -> Array:
        """The row sums of `language_models`."""
        return np.asarray(self._totals[f"{_kind(mentions)}.tokens"])

    def _matrix(self, name: str) -> Sparse:
        with reading(self.entry) as folder:
            counts, columns, starts = (
                np.asarray(np.load(folder / f"{name}.{part}.npy", mmap_mode="r"))
                for part in ("counts", "columns", "starts")
            )
        height = len(starts) - 1
        width = len(self.words) if name.startswith("language") else height
        matrix = csr_array((counts, columns, starts), (height, width))
        matrix.has_canonical_format = True
        return matrix


def _kind(mentions: bool) -> str:
    return "mentions" if mentions else "headings"


def open_corpus(snapshot: "Snapshot", name: str | None) -> Corpus:
    """With no name, the taxonomy's only corpus."""
    if name is not None:
        return Corpus(snapshot.named(CorpusEntry, name))
    entries = snapshot.of_kind(CorpusEntry)
    if not entries:
        raise NotFound(f"The {snapshot.entry} has no corpus. Add one: umlsim corpus add NAME FILES")
    if len(entries) > 1:
        names = ", ".join(sorted(entry.name for entry in entries))
        raise InputError(f"The {snapshot.entry} has several corpora ({names}). Name one, as in :corpus=NAME.")
    return Corpus(entries[0])


def write_corpus(
    folder: Path, pipeline: Pipeline, totals: Mapping[str, Any], bands: Mapping[str, Sequence[Path]]
) -> None:
    """Join each matrix's bands, holding one at a time."""
    folder.mkdir()
    write_arrays(folder / "totals.arrow", totals)
    for name, paths in bands.items():
        starts = offsets_of(np.concatenate([read_arrays(path)["lengths"].copy() for path in paths]))
        # scipy would copy the columns if their type were not that of the starts.
        index = np.dtype(np.int32 if starts[-1] < 2**31 else np.int64)
        np.save(folder / f"{name}.starts.npy", starts.astype(index))
        for part, dtype in ("columns", index), ("counts", np.dtype(np.int32)):
            with (folder / f"{name}.{part}.npy").open("wb") as file:
                header = {"descr": dtype.str, "fortran_order": False, "shape": (int(starts[-1]),)}
                np.lib.format.write_array_header_1_0(file, header)
                for path in paths:
                    file.write(read_arrays(path)[part].astype(dtype, copy=False).data)
    about = {"format": FORMAT, "pipeline": pipeline.to_json()}
    (folder / "corpus.json").write_text(json.dumps(about), encoding="utf-8")
