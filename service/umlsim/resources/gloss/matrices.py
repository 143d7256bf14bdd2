"""The word matrix of a second-order measure: a corpus's bigram counts, or a registered matrix."""

from dataclasses import fields

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from umlsim.arrays.compiled import Sparse
from umlsim.arrays.storage import read_arrays, write_arrays
from umlsim.resources.corpus.store import open_corpus
from umlsim.resources.gloss.glosses import open_glosses
from umlsim.resources.kept_files import check_format, new_folder, reading
from umlsim.resources.options import Options
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.pipeline import Pipeline
from umlsim_common.errors import InputError
from umlsim_cypher.entry import CorpusEntry, Entry, MatrixEntry

FORMAT = 1


def write_matrix(entry: Entry, words: pa.Array, cells: Sparse) -> None:
    folder = new_folder(entry)
    parts = {"words": words, "values": cells.data, "columns": cells.indices, "starts": cells.indptr}
    write_arrays(folder / "matrix.arrow", parts | {"format": np.array([FORMAT])})


def _read_matrix(entry: Entry) -> tuple[pa.Array, Sparse]:
    with reading(entry) as folder:
        stored = read_arrays(folder / "matrix.arrow")
        check_format(entry, stored["format"][0], FORMAT)
    parts = (stored["values"], stored["columns"], stored["starts"])
    size = len(stored["words"])
    return stored["words"], csr_array(parts, (size, size))


class WordMatrix:
    """The matrix and the glosses that a measure's options name, which must spell words alike."""

    def __init__(self, snapshot: Snapshot, options: Options) -> None:
        if {"matrix", "corpus"} <= options.keys():
            raise InputError("Give `matrix` or `corpus`, not both.")
        if not (mincount := options.get("mincount", "1")).isdecimal() or not 0 < float(mincount) < 1e15:
            raise InputError(f"mincount must be a whole number, 1 or more, not {mincount!r}.")
        self.mincount = int(mincount)
        self._cells: Sparse
        if entry := _registered(snapshot, options):
            self.entry = entry
            self.glosses = open_glosses(snapshot, options)
            self.words, self._cells = _read_matrix(entry)
        else:
            corpus = open_corpus(snapshot, options.get("corpus"))
            self.entry = corpus.entry
            self.glosses = open_glosses(snapshot, options, corpus.pipeline)
            self.words = corpus.words
            self._cells = corpus.bigrams()
            self._check_pipeline(corpus.pipeline)
        self.settings = {"gloss": self.glosses.name, self.entry.kind: self.entry.name}
        if self.mincount > 1:
            self.settings["mincount"] = str(self.mincount)
        self.needs = [*self.glosses.needs, self.entry.key]

    def _check_pipeline(self, theirs: Pipeline) -> None:
        ours = self.glosses.pipeline
        names = {"compounds": "compounds", "stem": "stemming"}
        differing = (f.name for f in fields(Pipeline) if getattr(ours, f.name) != getattr(theirs, f.name))
        if how := sorted({names.get(name, "stop list") for name in differing}):
            raise InputError(
                f"The gloss {self.glosses.name!r} and the {self.entry} differ in their {' and '.join(how)}. "
                "Add both with the same options, or leave out `gloss`."
            )

    def cells(self) -> Sparse:
        cells = self._cells
        return cells if self.mincount == 1 else csr_array(cells.multiply(cells >= self.mincount))


def _registered(snapshot: Snapshot, options: Options) -> Entry | None:
    """The matrix that is named; or the only one, if there is no corpus."""
    if "matrix" in options:
        return snapshot.named(MatrixEntry, options["matrix"])
    if "corpus" in options or snapshot.of_kind(CorpusEntry):
        return None
    found = snapshot.of_kind(MatrixEntry)
    if len(found) > 1:
        names = ", ".join(sorted(entry.name for entry in found))
        raise InputError(
            f"The {snapshot.entry} has several matrices ({names}). Name one, as in :matrix=NAME."
        )
    return next(iter(found), None)
