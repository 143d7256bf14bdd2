"""A corpus's counts on disk: writing them (stage 4 of a build), and memory-mapping them."""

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
            self._manifest = json.loads((self.folder / "corpus.json").read_text(encoding="utf-8"))
            check_format(entry, self._manifest["format"], FORMAT)
            self._totals = read_arrays(self.folder / "totals.arrow")
        self.documents: int = entry.documents
        self.words: pa.LargeStringArray = self._totals["words"]
        """The commonest first."""
        self.word_counts: Array = self._totals["word_counts"]

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline.from_json(self._manifest["pipeline"])

    def bigrams(self) -> Sparse:
        """A word-word matrix: how often the column's word follows the row's, within the window."""
        return self._matrix("bigrams")

    def cooccurrence(self, mentions: bool) -> Sparse:
        """A concept-concept matrix: how many documents have both."""
        return self._matrix(f"cooccurrence.{_kind(mentions)}")

    def language_models(self, mentions: bool) -> Sparse:
        """A concept-word matrix: how often the word occurs in the concept's documents."""
        return self._matrix(f"language.{_kind(mentions)}")

    def concept_documents(self, mentions: bool) -> Array:
        """The diagonal of `cooccurrence`."""
        return np.asarray(self._totals[f"{_kind(mentions)}.documents"])

    def concept_tokens(self, mentions: bool) -> Array:
        """The row sums of `language_models`."""
        return np.asarray(self._totals[f"{_kind(mentions)}.tokens"])

    def _matrix(self, name: str) -> Sparse:
        with reading(self.entry) as folder:
            counts, columns, indptr = (
                np.asarray(np.load(folder / f"{name}.{part}.npy", mmap_mode="r"))
                for part in ("counts", "columns", "starts")
            )
        height = len(indptr) - 1
        width = len(self.words) if name.startswith("language") else height
        matrix = csr_array((counts, columns, indptr), (height, width))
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
        indptr = offsets_of(np.concatenate([read_arrays(path)["lengths"].copy() for path in paths]))
        # scipy would copy the columns if their type differed from indptr's.
        index_type = np.dtype(np.int32 if indptr[-1] < 2**31 else np.int64)
        np.save(folder / f"{name}.starts.npy", indptr.astype(index_type))
        for part, dtype in ("columns", index_type), ("counts", np.dtype(np.int32)):
            with (folder / f"{name}.{part}.npy").open("wb") as file:
                header = {"descr": dtype.str, "fortran_order": False, "shape": (int(indptr[-1]),)}
                np.lib.format.write_array_header_1_0(file, header)
                for path in paths:
                    file.write(read_arrays(path)[part].astype(dtype, copy=False).data)
    manifest = {"format": FORMAT, "pipeline": pipeline.to_json()}
    (folder / "corpus.json").write_text(json.dumps(manifest), encoding="utf-8")
