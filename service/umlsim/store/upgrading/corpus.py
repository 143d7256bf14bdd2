"""The rule for a corpus: its counts go to the successors, and the documents are not read again."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array, triu

from umlsim.arrays.compiled import Array, Sparse
from umlsim.arrays.storage import write_arrays
from umlsim.resources.corpus.store import Corpus, write_corpus
from umlsim.resources.corpus.totals import KINDS
from umlsim.resources.kept_files import folder_of
from umlsim.store.upgrading.context import Source, Step, Target
from umlsim_common import locations
from umlsim_common.scratch import scratch_folder
from umlsim_cypher import kept
from umlsim_cypher.entry import CorpusEntry

BAND_CELLS = 20_000_000
"""How much of a matrix is in memory at once."""


def plan_corpus(source: Source, entry: CorpusEntry) -> Step:
    corpus = Corpus(entry)
    source.report_lost_concepts(entry, "counts", np.flatnonzero(corpus.concept_documents(mentions=True)))
    note = f"new concepts have no counts until you run: umlsim corpus add {entry.name} FILES --replace"
    return Step("carried", lambda target: _write(target, corpus), entry.documents, note)


def _write(target: Target, corpus: Corpus) -> None:
    entry = target.change.add(target.renewed(corpus.entry))
    carried = np.flatnonzero(target.numbers >= 0)
    shape = target.vocabulary.numbers, len(target.numbers)
    # New concepts by old ones: multiplying by it renumbers the rows, and adds up those of merged concepts.
    merging = csr_array((np.ones(len(carried), np.int32), (target.numbers[carried], carried)), shape)

    totals: dict[str, Any] = {"words": corpus.words, "word_counts": corpus.word_counts}
    matrices = {"bigrams": _bands(corpus.bigrams())}
    for kind in KINDS:
        mentions = kind == "mentions"
        cooccurrence = corpus.cooccurrence(mentions)
        documents = _documents(merging, corpus.concept_documents(mentions), cooccurrence, corpus.documents)
        totals[f"{kind}.documents"] = documents
        totals[f"{kind}.tokens"] = merging @ corpus.concept_tokens(mentions)
        matrices[f"language.{kind}"] = _bands(corpus.language_models(mentions), merging)
        matrices[f"cooccurrence.{kind}"] = _capped(_bands(cooccurrence, merging), merging, documents)
    with scratch_folder() as scratch:
        bands = {name: list(_saved(parts, scratch / name)) for name, parts in matrices.items()}
        kept.make_folder(locations.corpora())
        write_corpus(folder_of(entry), corpus.pipeline, totals, bands)


def _documents(merging: Sparse, documents: Array, cooccurrence: Sparse, total: int) -> Array:
    """The documents of each new concept. One that has two merged concepts counts once."""
    summed: Array = merging @ documents
    for concept in np.flatnonzero(np.diff(merging.indptr) > 1):
        merged = merging.indices[merging.indptr[concept] : merging.indptr[concept + 1]]
        shared = triu(cooccurrence[merged][:, merged], k=1).sum()
        # Exact, unless a document has three of them.
        summed[concept] = np.clip(summed[concept] - shared, documents[merged].max(), total)
    return summed


def _bands(matrix: Sparse, merging: "Sparse | None" = None) -> Iterator[Sparse]:
    """The matrix in runs of rows, renumbered if `merging` is given."""
    sizes = np.diff(matrix.indptr).astype(np.int64)
    band_of_row = np.cumsum(sizes if merging is None else merging @ sizes) // BAND_CELLS
    cuts = [*np.unique(band_of_row, return_index=True)[1].tolist(), len(band_of_row)]
    for first, last in pairwise(cuts):
        yield matrix[first:last] if merging is None else merging[first:last] @ matrix


def _capped(bands: Iterator[Sparse], merging: Sparse, documents: Array) -> Iterator[Sparse]:
    """Renumber the columns too. No pair can be in more documents than either of its concepts is."""
    first = 0
    for band in bands:
        merged = csr_array(band @ merging.T)
        rows = first + np.repeat(np.arange(merged.shape[0]), np.diff(merged.indptr))
        merged.data = np.minimum(merged.data, np.minimum(documents[rows], documents[merged.indices]))
        first += merged.shape[0]
        yield merged


def _saved(bands: Iterator[Sparse], stem: Path) -> Iterator[Path]:
    for number, band in enumerate(bands):
        band.sort_indices()
        path = stem.with_name(f"{stem.name}.{number}")
        write_arrays(path, {"lengths": np.diff(band.indptr), "columns": band.indices, "counts": band.data})
        yield path
