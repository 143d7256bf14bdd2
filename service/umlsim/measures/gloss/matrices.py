"""The word matrix of a second-order measure: a corpus's bigram counts, or a registered matrix."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from umlsim.arrays import read_arrays, write_arrays
from umlsim.corpus.store import open_corpus
from umlsim.kept_files import check_format, new_folder, reading
from umlsim.measures.gloss.glosses import digest, open_glosses
from umlsim.measures.gloss.vectors import Rows, VectorScorer, gloss_rows
from umlsim.measures.registry import Options
from umlsim.snapshot.cache import cached_arrays
from umlsim.text.pipeline import Pipeline
from umlsim_cypher.catalog import Entry
from umlsim_cypher.errors import InputError

if TYPE_CHECKING:
    from umlsim.snapshot.view import View


FORMAT = 1


def write_matrix(entry: Entry, words: pa.Array, cells: "csr_array[np.float64]") -> None:
    folder = new_folder(entry)
    parts = {"words": words, "values": cells.data, "columns": cells.indices, "starts": cells.indptr}
    write_arrays(folder / "matrix.arrow", parts | {"format": np.array([FORMAT])})


def _read_matrix(entry: Entry) -> "tuple[pa.Array, csr_array[np.float64]]":
    with reading(entry) as folder:
        stored = read_arrays(folder / "matrix.arrow")
        check_format(entry, stored["format"][0], FORMAT)
    parts, size = (stored["values"], stored["columns"], stored["starts"]), len(stored["words"])
    return stored["words"], csr_array(parts, (size, size))


class WordMatrix:
    """The matrix and the glosses that a measure's options name, which must spell words alike."""

    def __init__(self, view: "View", options: Options) -> None:
        if {"matrix", "corpus"} <= options.keys():
            raise InputError("Give `matrix` or `corpus`, not both.")
        if not (mincount := options.get("mincount", "1")).isdecimal() or not 0 < float(mincount) < 1e15:
            raise InputError(f"mincount must be a whole number, 1 or more, not {mincount!r}.")
        self.mincount = int(mincount)
        self._cells: csr_array[Any]
        if entry := _registered(view, options):
            self.entry, self.glosses = entry, open_glosses(view, options)
            self.words, self._cells = _read_matrix(entry)
        else:
            corpus = open_corpus(view, options.get("corpus"))
            self.entry, self.glosses = corpus.entry, open_glosses(view, options, corpus.pipeline)
            self.words, self._cells = corpus.words, corpus.bigrams()
            self._check_pipeline(corpus.pipeline)
        self.settings = {"gloss": self.glosses.name, self.entry.kind: self.entry.name}
        if self.mincount > 1:
            self.settings["mincount"] = str(self.mincount)
        self.needs = [*self.glosses.needs, self.entry.key]

    def _check_pipeline(self, theirs: Pipeline) -> None:
        ours, names = self.glosses.pipeline, {"compounds": "compounds", "stem": "stemming"}
        differing = (f.name for f in fields(Pipeline) if getattr(ours, f.name) != getattr(theirs, f.name))
        if how := sorted({names.get(name, "stop list") for name in differing}):
            raise InputError(
                f"The gloss {self.glosses.name!r} and the {self.entry} differ in their {' and '.join(how)}. "
                "Add both with the same options, or leave out `gloss`."
            )

    def cells(self) -> "csr_array[Any]":
        cells = self._cells
        return cells if self.mincount == 1 else csr_array(cells.multiply(cells >= self.mincount))


def _registered(view: "View", options: Options) -> Entry | None:
    """The matrix that is named; or the only one, if there is no corpus."""
    if "matrix" in options:
        return view.named("matrix", options["matrix"])
    if "corpus" in options or any(entry.kind == "corpus" for entry in view.entries):
        return None
    found = [entry for entry in view.entries if entry.kind == "matrix"]
    if len(found) > 1:
        names = ", ".join(sorted(entry.name for entry in found))
        raise InputError(f"The {view.entry} has several matrices ({names}). Name one, as in :matrix=NAME.")
    return next(iter(found), None)


def second_order(view: "View", options: Options) -> VectorScorer:
    matrix = WordMatrix(view, options)
    glosses, words = matrix.glosses, matrix.words
    key, name = matrix.entry.key, digest(glosses.digest, matrix.mincount)
    rows = Rows(
        **cached_arrays(key, f"rows-{name}", lambda: gloss_rows(glosses, words, matrix.cells())._asdict())
    )
    if not len(rows.cells):
        raise InputError(f"No word of the gloss {glosses.name!r} has a row in the {matrix.entry}.")
    scorer = VectorScorer(glosses, rows, words, (key, name))
    scorer.settings, scorer.needs = matrix.settings, matrix.needs
    return scorer
