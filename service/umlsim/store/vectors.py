"""Storing vectors: those of a user's file of words or concepts, and those that umlsim has learnt."""

import dataclasses
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.blocks import blocks, on_disk
from umlsim.arrays.compiled import Array, Sparse
from umlsim.arrays.linear import matmul_dense
from umlsim.arrays.sparse import binary, from_coordinates, scale_rows
from umlsim.arrays.strings import as_numpy, folded
from umlsim.io.source import TablePath, as_table_file
from umlsim.io.vectors import read_vectors
from umlsim.resources.embedding.opening import VOCABULARY, chosen_vectors, learnt_space
from umlsim.resources.embedding.space import ONE, Space, quantize, save_space
from umlsim.resources.embedding.texts import is_identifier
from umlsim.resources.embedding.words import all_terms, as_keys, bag_of_words
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.lexicon import open_lexicon
from umlsim_common.errors import InputError
from umlsim_common.progress import note
from umlsim_cypher import vectors
from umlsim_cypher.change import Change, changing
from umlsim_cypher.entry import CorpusEntry, VectorsEntry
from umlsim_cypher.graph import Graph, Row


def new_entry(snapshot: Snapshot, name: str) -> VectorsEntry:
    """The entry for vectors that a user supplies."""
    if name == VOCABULARY or snapshot.find(CorpusEntry, name):
        raise InputError(f"{name!r} names vectors that umlsim learns by itself. Choose another name.")
    return VectorsEntry(**snapshot.entry.child_fields(name))


def add_vectors(
    graph: Graph,
    snapshot: Snapshot,
    name: str,
    file: TablePath,
    *,
    replace: bool = False,
    force: bool = False,
) -> None:
    """Keys may be ids, codes, terms or words. Use the result as in `embedding:vectors=NAME`."""
    entry = dataclasses.replace(new_entry(snapshot, name), source=as_table_file(file).name)
    with changing(graph, force) as change:
        change.check(entry, replace)
        keys, vectors = read_vectors(file)
        space = _space(snapshot, keys, vectors)
        if not space.concepts.any():
            raise InputError(
                f"Nothing in {file}, such as {keys[0].as_py()[:40]!r}, is an id, a code, a term or a word "
                f"of the {snapshot.vocabulary.entry}."
            )
        entry = store(change, snapshot, entry, space, replace)
        save_space(entry, space)
    total = len(snapshot.vocabulary) - 1  # the root that umlsim may add has none
    note(f"Read {len(keys):,} vectors, which give one to {entry.concepts:,} of {total:,} concepts.")


def _space(snapshot: Snapshot, keys: pa.Array, vectors: Array) -> Space:
    vectors /= max(vectors.max(), -vectors.min(), np.finfo(np.float32).tiny)  # so that squares stay in range
    plain = folded(keys)
    is_code = is_identifier(keys) | (open_lexicon(snapshot.vocabulary).numbers(keys) >= 0)
    words = np.flatnonzero(~is_code & as_numpy(pc.match_substring_regex(plain, r"^[\pL\pN]+$")))
    concepts, terms = all_terms(snapshot)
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
    by_words = _by_words(snapshot, concepts, bag_of_words(terms), key_of, len(keys))
    by_key = _by_key(snapshot, keys, plain, is_code)
    chosen = by_key + scale_rows(by_words, np.diff(by_key.indptr) == 0)
    of_concepts = on_disk(
        quantize(matmul_dense(chosen[part], vectors)) for part in blocks(len(snapshot.vocabulary))
    )
    return Space(of_concepts, vectors[kept], spellings.dictionary, rows, literal=True, keys=texts.dictionary)


def _first_of_each(concepts: Array, order: Array) -> Array:
    """The place of each concept's first row in `order`."""
    return order[np.unique(concepts[order], return_index=True)[1]]


def _by_key(snapshot: Snapshot, keys: pa.Array, plain: pa.Array, is_code: Array) -> Sparse:
    """Concepts by keys: the key that is its id, else its code, else its name, else a synonym."""
    spaced = pc.if_else(pa.array(is_code), keys, pc.replace_substring(plain, "_", " "))
    offsets, concepts = open_lexicon(snapshot.vocabulary).senses(spaced, every_sense=True).spread()
    rows = np.repeat(np.arange(len(keys)), np.diff(offsets))[concepts >= 0]
    concepts = concepts[concepts >= 0]
    is_id = open_lexicon(snapshot.vocabulary).numbers(keys)[rows] == concepts
    is_name = as_numpy(pc.equal(spaced.take(rows), folded(snapshot.vocabulary.names.take(concepts))))
    best = _first_of_each(concepts, np.lexsort((~is_name, ~is_code[rows], ~is_id)))
    return from_coordinates(concepts[best], rows[best], (len(snapshot.vocabulary), len(keys)))


def _by_words(snapshot: Snapshot, concepts: Array, terms: Sparse, key_of: Array, keys: int) -> Sparse:
    """Concepts by keys: the words of its best-known term, if over half of them have vectors."""
    known = np.flatnonzero(key_of >= 0)
    share = (terms @ (key_of >= 0)) / np.maximum(np.diff(terms.indptr), 1)
    best = _first_of_each(concepts, np.argsort(-share, kind="stable"))
    best = best[share[best] > 0.5]
    owning = from_coordinates(concepts[best], best, (len(snapshot.vocabulary), len(concepts)))
    return binary(owning @ terms @ from_coordinates(known, key_of[known], (len(key_of), keys)))


BATCH_VALUES = 500_000


def store_learnt(graph: Graph, snapshot: Snapshot, name: str | None) -> None:
    """Copy learnt vectors to Neo4j: the vocabulary's, a corpus's, or by default those of `embedding`."""
    name = chosen_vectors(snapshot, {} if name is None else {"vectors": name})
    if snapshot.find(VectorsEntry, name):
        note(f"The vectors {name!r} are in Neo4j already.")
        return
    # Learnt before the change, so that other writers need not wait for it.
    space = learnt_space(snapshot, name, None)
    entry = _learnt_entry(snapshot, name)
    with changing(graph) as change:
        entry = store(change, snapshot, entry, space)
        save_space(entry, space)
    note(f"Stored the vectors {name!r}, of {entry.concepts:,} concepts.")


def store(
    change: Change, snapshot: Snapshot, entry: VectorsEntry, space: Space, replace: bool = False
) -> VectorsEntry:
    """Add the entry, and write its concepts' vectors to Neo4j under an index of their own."""
    having = np.flatnonzero(space.concepts.any(axis=1))
    dimensions = space.concepts.shape[1]
    entry = dataclasses.replace(
        entry, dimensions=dimensions, concepts=len(having), index=vectors.index_name(entry.key)
    )
    change.add(entry, replace)

    def batches() -> Iterator[Row]:
        for first in range(0, len(having), step := BATCH_VALUES // dimensions):
            part = having[first : first + step]
            ids = snapshot.vocabulary.ids.take(part).to_pylist()
            yield {"id": ids, "vector": (space.concepts[part] / ONE).tolist()}

    vectors.write(change.writer, entry, batches())
    return entry


def _learnt_entry(snapshot: Snapshot, name: str) -> VectorsEntry:
    if name == VOCABULARY:
        return VectorsEntry(**snapshot.entry.child_fields(name), source="the vocabulary", learnt=True)
    corpus = snapshot.named(CorpusEntry, name)
    return VectorsEntry(**snapshot.entry.child_fields(name, corpus.key), source=f"the {corpus}", learnt=True)
