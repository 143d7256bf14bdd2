"""The word matrix of a second-order measure: a corpus's bigram counts, or a registered matrix."""

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from umlsim.measures.gloss.glosses import digest, open_glosses
from umlsim.measures.gloss.vectors import Rows, VectorScorer, gloss_rows
from umlsim.measures.registry import Options
from umlsim.snapshot.cache import cached_arrays
from umlsim.text.pipeline import Pipeline
from umlsim_cypher import places
from umlsim_cypher.catalog import Entry
from umlsim_cypher.errors import InputError, NotFound

if TYPE_CHECKING:
    from umlsim.snapshot.view import View

MATRIX_FILE = "matrix-1.arrow"
"""A row per word. The number is the layout's version."""


def write_matrix(folder: Path, words: pa.Array, cells: "csr_array[np.float64]") -> None:
    lists = (pa.LargeListArray.from_arrays(cells.indptr, part) for part in (cells.indices, cells.data))
    table = pa.table([words, *lists], ["word", "columns", "values"])
    with pa.ipc.new_file(str(folder / MATRIX_FILE), table.schema) as file:
        file.write_table(table)


def _read_matrix(entry: Entry) -> pa.RecordBatch:
    path = places.corpora() / entry.key / MATRIX_FILE
    try:
        return pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)
    except (OSError, pa.ArrowInvalid) as error:
        raise NotFound(
            f"The file of the {entry} is missing or damaged: {path}. "
            "Point UMLSIM_CORPORA at the folder that has it, or add the matrix again."
        ) from error


class WordMatrix:
    """The matrix and the glosses that a measure's options name, which must spell words alike."""

    def __init__(self, view: "View", options: Options) -> None:
        if {"matrix", "corpus"} <= options.keys():
            raise InputError("Give `matrix` or `corpus`, not both.")
        if not (mincount := options.get("mincount", "1")).isdecimal() or not 0 < float(mincount) < 1e15:
            raise InputError(f"mincount must be a whole number, 1 or more, not {mincount!r}.")
        self.mincount = int(mincount)
        self.entry = _chosen(view, options)
        if self.entry.kind == "matrix":
            self._stored = _read_matrix(self.entry)
            self.glosses = open_glosses(view, options)
        else:
            from umlsim.corpus.store import open_corpus

            self._corpus = open_corpus(view, self.entry.name)
            self.glosses = open_glosses(view, options, self._corpus.pipeline)
            self._check_pipeline(self._corpus.pipeline)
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

    @property
    def words(self) -> pa.Array:
        return self._stored["word"] if self.entry.kind == "matrix" else self._corpus.words

    def cells(self) -> "csr_array[np.float64]":
        if self.entry.kind == "matrix":
            columns, values = self._stored["columns"], self._stored["values"].values.to_numpy()
            parts = values, columns.values.to_numpy(), columns.offsets.to_numpy()
            cells = csr_array(parts, (len(columns), len(columns)))
        else:
            cells = csr_array(self._corpus.bigrams())
        return cells if self.mincount == 1 else csr_array(cells.multiply(cells >= self.mincount))


def _chosen(view: "View", options: Options) -> Entry:
    """The one that is named; or else the only corpus; or else the only matrix."""
    for kind in "corpus", "matrix":
        if kind in options:
            return view.named(kind, options[kind])
    for kind in "corpus", "matrix":
        found = [entry for entry in view.entries if entry.kind == kind]
        if len(found) > 1:
            names = ", ".join(entry.name for entry in found)
            raise InputError(f"Name the {kind}, as in `:{kind}={found[0].name}`. Known: {names}.")
        if found:
            return found[0]
    raise NotFound(f"This measure needs a corpus, and the {view.entry} has none. Add one: umlsim corpus add")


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
