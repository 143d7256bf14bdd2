"""Registering a user's own word or concept vectors."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.compiled import Array, Sparse
from umlsim.files.source import TablePath
from umlsim.lookup.texts import flags, folded
from umlsim.measures.embedding.blocks import blocks, on_disk
from umlsim.measures.embedding.building import VOCABULARY, store
from umlsim.measures.embedding.composing import IDENTIFIER
from umlsim.measures.embedding.linear import binary, by_row, sparse, times
from umlsim.measures.embedding.reading import read_vectors
from umlsim.measures.embedding.space import Space, save_space, whole
from umlsim.measures.embedding.words import all_terms, as_keys, bag
from umlsim.snapshot.view import View
from umlsim_cypher.change import changing
from umlsim_cypher.errors import InputError
from umlsim_cypher.graph import Graph
from umlsim_cypher.places import expanded
from umlsim_cypher.progress import note


def add_vectors(
    graph: Graph, view: View, name: str, file: TablePath, *, replace: bool = False, force: bool = False
) -> None:
    """Keys may be ids, codes, terms or words. Use the result as in `embedding:vectors=NAME`."""
    if name == VOCABULARY or any(e.name == name and e.kind == "corpus" for e in view.entries):
        raise InputError(f"{name!r} names vectors that umlsim learns by itself. Choose another name.")
    entry = view.entry.child("vectors", name, source=expanded(file).name)
    with changing(graph, force) as change:
        change.check(entry, replace)
        keys, vectors = read_vectors(file)
        space = _space(view, keys, vectors)
        if not space.concepts.any():
            raise InputError(
                f"Nothing in {file}, such as {keys[0].as_py()[:40]!r}, is an id, a code, a term or a word "
                f"of the {view.vocabulary.entry}."
            )
        store(change, view, entry, space, replace)
        save_space(entry, space)
    covered, total = entry.details["concepts"], len(view.vocabulary) - 1  # less the spare root
    note(f"Read {len(keys):,} vectors, which give one to {covered:,} of {total:,} concepts.")


def _space(view: View, keys: pa.Array, vectors: Array) -> Space:
    vectors /= max(vectors.max(), -vectors.min(), np.finfo(np.float32).tiny)  # so that squares stay in range
    plain = folded(keys)
    is_code = flags(pc.match_substring_regex(keys, IDENTIFIER)) | (view.lexicon.numbers(keys) >= 0)
    words = np.flatnonzero(~is_code & flags(pc.match_substring_regex(plain, r"^[\pL\pN]+$")))
    concepts, terms = all_terms(view)
    spellings = pa.concat_arrays([plain.take(words), terms.words]).dictionary_encode()
    places = spellings.indices.to_numpy()
    first = np.unique(places[: len(words)], return_index=True)[1]  # of `Cell` and `cell`, the earlier
    words = words[first]
    # Every distinct key is kept, so that a phrase which names no concept still has its own vector.
    texts = as_keys(keys).dictionary_encode()
    row_of_key = texts.indices.to_numpy()
    kept = np.unique(row_of_key, return_index=True)[1]
    rows = np.full(len(spellings.dictionary), -1, np.int32)
    rows[: len(words)] = row_of_key[words]

    key_of = np.r_[kept, -1][rows[places[len(places) - len(terms.words) :]]]
    by_words = _by_words(view, concepts, bag(terms), key_of, len(keys))
    by_key = _by_key(view, keys, plain, is_code)
    chosen = by_key + by_row(by_words, np.diff(by_key.indptr) == 0)
    of_concepts = on_disk(whole(times(chosen[part], vectors)) for part in blocks(len(view.vocabulary)))
    return Space(of_concepts, vectors[kept], spellings.dictionary, rows, literal=True, keys=texts.dictionary)


def _first_of_each(concepts: Array, order: Array) -> Array:
    """The place of each concept's first row in `order`."""
    return order[np.unique(concepts[order], return_index=True)[1]]


def _by_key(view: View, keys: pa.Array, plain: pa.Array, is_code: Array) -> Sparse:
    """Concepts by keys: the key that is its id, else its code, else its name, else a synonym."""
    spaced = pc.if_else(pa.array(is_code), keys, pc.replace_substring(plain, "_", " "))
    offsets, concepts = view.lexicon.senses(spaced, every_sense=True).spread()
    rows = np.repeat(np.arange(len(keys)), np.diff(offsets))[concepts >= 0]
    concepts = concepts[concepts >= 0]
    is_id = view.lexicon.numbers(keys)[rows] == concepts
    is_name = flags(pc.equal(spaced.take(rows), folded(view.vocabulary.names.take(concepts))))
    best = _first_of_each(concepts, np.lexsort((~is_name, ~is_code[rows], ~is_id)))
    return sparse(concepts[best], rows[best], (len(view.vocabulary), len(keys)))


def _by_words(view: View, concepts: Array, terms: Sparse, key_of: Array, keys: int) -> Sparse:
    """Concepts by keys: the words of its best-known term, if over half of them have vectors."""
    known = np.flatnonzero(key_of >= 0)
    share = (terms @ (key_of >= 0)) / np.maximum(np.diff(terms.indptr), 1)
    best = _first_of_each(concepts, np.argsort(-share, kind="stable"))
    best = best[share[best] > 0.5]
    owning = sparse(concepts[best], best, (len(view.vocabulary), len(concepts)))
    return binary(owning @ terms @ sparse(known, key_of[known], (len(key_of), keys)))
