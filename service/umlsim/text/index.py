"""Builds the index from every id, code, retired id and term of a vocabulary to what it names."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays import hashing
from umlsim.arrays.compiled import Array, Numbers
from umlsim.arrays.strings import as_numpy, as_texts
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.text.keys import greek_spellings, keys_of

NumbersOfIds = Callable[[pa.Array], Numbers]


class MatchKind(IntEnum):
    """How a key names its target, best first. The index keeps only each key's best kind of match."""

    ID = 0
    CODE = 1
    SHARED_CODE = 2
    """A code that an ontology also gives to terms below the target."""
    MINOR_CODE = 3
    """A UMLS code whose main concept is another, or an ICD code without its dot."""
    SUCCESSOR = 4
    TERM = 5
    GREEK_TERM = 6
    """A term with its Greek letters spelt out."""
    TREE_NUMBER = 7
    """A MeSH tree number without the prefix `MSH:`. A term such as `G17` comes first."""
    RETIRED = 8
    """Names no concept. The target is a row of the retired ids."""
    LOOSE_CODE = 9
    """Names no concept. The target cites the code as broader, narrower or related."""


class Index(NamedTuple):
    """Entries, sorted by key and then by target."""

    keys: Array
    matches: Array
    targets: Numbers


class _Names(NamedTuple):
    match: MatchKind
    texts: pa.Array
    targets: Array


def build_index(vocabulary: Vocabulary, numbers_of: NumbersOfIds) -> Index:
    has_xrefs = vocabulary.entry.codes_are_xrefs
    sources = chain(
        _ids(vocabulary),
        _cross_references(vocabulary) if has_xrefs else _source_codes(vocabulary),
        _tree_numbers(vocabulary),
        _terms(vocabulary),
        _retired_ids(vocabulary, numbers_of),
    )
    return _best_matches(_sorted_by_key(sources))


def cites_source(vocabulary: Vocabulary, source: str) -> bool:
    """Whether any concept has a code of this source."""
    codes = (batch["codes"].flatten() for batch, _ in _batches(vocabulary))
    return any(pc.any(pc.starts_with(some, f"{source}:")).as_py() for some in codes)


def _batches(vocabulary: Vocabulary) -> Iterator[tuple[pa.RecordBatch, Array]]:
    """Batches of concepts, with their numbers."""
    first = 0
    for batch in vocabulary.concepts.to_batches():
        yield batch, np.arange(first, first + len(batch))
        first += len(batch)


def _ids(vocabulary: Vocabulary) -> Iterator[_Names]:
    for batch, concepts in _batches(vocabulary):
        # The root that umlsim adds must not hide a concept that is called "root".
        own = concepts != vocabulary.entry.root_number
        yield _Names(MatchKind.ID, batch["id"].filter(own), concepts[own])
        yield _without_dots(batch["id"], concepts)


def _codes(vocabulary: Vocabulary) -> Iterator[tuple[pa.Array, Array, Array]]:
    """Batches of codes, with the concept of each and whether it is a minor code of that concept."""
    for batch, concepts in _batches(vocabulary):
        codes, owners, pairs = _flattened(batch["codes"], concepts)
        _, _, minor_pairs = _flattened(batch["minor_codes"], concepts)
        yield codes, owners, np.isin(pairs, minor_pairs)


def _flattened(lists: pa.ListArray, concepts: Array) -> tuple[pa.Array, Array, Array]:
    """The codes of these concepts' lists, the concept of each, and a hash of the two together."""
    codes = lists.flatten()
    owners = concepts[pc.list_parent_indices(lists).to_numpy()]
    return codes, owners, hashing.hash_strings(codes) ^ owners.astype(np.uint64)


def _without_dots(codes: pa.Array, concepts: Array) -> _Names:
    dotted = as_numpy(pc.match_substring_regex(codes, r"^ICD[^:]*:.*\.|^[A-Z]\w\w\.\w{1,4}$"))
    return _Names(MatchKind.MINOR_CODE, pc.replace_substring(codes.filter(dotted), ".", ""), concepts[dotted])


def _source_codes(vocabulary: Vocabulary) -> Iterator[_Names]:
    """Outside ontologies, the release itself says which concept is a code's main one."""
    for codes, concepts, minor in _codes(vocabulary):
        yield _Names(MatchKind.CODE, codes.filter(~minor), concepts[~minor])
        yield _Names(MatchKind.MINOR_CODE, codes.filter(minor), concepts[minor])
        yield _without_dots(codes.filter(~minor), concepts[~minor])


def _cross_references(vocabulary: Vocabulary) -> Iterator[_Names]:
    """An ontology's codes. Each names the most general of the terms that cite it with the best grade."""
    code_parts, concept_parts, minor_parts = zip(*_codes(vocabulary), strict=True)
    codes = pa.concat_arrays(code_parts)
    concepts = np.concatenate(concept_parts)
    loose = np.concatenate(minor_parts) & vocabulary.entry.graded_codes
    yield _Names(MatchKind.LOOSE_CODE, codes.filter(loose), concepts[loose])

    codes = codes.filter(~loose)
    concepts = concepts[~loose]
    keys = keys_of(codes)
    subsumed = _subsumed(vocabulary, keys, concepts)
    shared = np.isin(keys, keys[subsumed])
    general = shared & ~subsumed
    yield _Names(MatchKind.CODE, codes.filter(~shared), concepts[~shared])
    yield _Names(MatchKind.SHARED_CODE, codes.filter(general), concepts[general])
    yield _without_dots(codes.filter(~subsumed), concepts[~subsumed])


def _subsumed(vocabulary: Vocabulary, keys: Array, concepts: Array) -> Array:
    """Whether each concept is a descendant of another with the same key."""
    subsumed = np.zeros(len(keys), np.bool_)
    _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    rows = np.flatnonzero(sizes[group] > 1)
    if not len(rows):
        return subsumed
    ancestors = _ancestors(vocabulary, concepts[rows])
    members: dict[int, set[int]] = {}
    for row in rows:
        members.setdefault(group[row], set()).add(concepts[row])
    for row in rows:
        above = ancestors[concepts[row]] & members[group[row]]
        # On a cycle, two concepts are each above the other, and neither is the more general.
        subsumed[row] = any(concepts[row] not in ancestors[other] for other in above)
    return subsumed


def _ancestors(vocabulary: Vocabulary, concepts: Array) -> dict[int, set[int]]:
    """Each concept's ancestors by the release's own is-a links, so that codes do not depend on a taxonomy."""
    links = vocabulary.relations("CHD")
    parents: dict[int, list[int]] = {}
    for child, parent in zip(links["start"].to_pylist(), links["end"].to_pylist(), strict=True):
        parents.setdefault(child, []).append(parent)
    ancestors = {}
    for concept in np.unique(concepts).tolist():
        found: set[int] = set()
        frontier = {concept}
        while frontier:
            frontier = {parent for child in frontier for parent in parents.get(child, ())} - found
            found |= frontier
        ancestors[concept] = found
    return ancestors


def _tree_numbers(vocabulary: Vocabulary) -> Iterator[_Names]:
    table = vocabulary.tree_numbers
    if not len(table):
        return
    table = table.filter(pc.greater(pc.utf8_length(table["tree_number"]), 1))  # a letter alone is no code
    numbers = as_texts(table["tree_number"])
    concepts = table["concept"].to_numpy()
    yield _Names(MatchKind.TREE_NUMBER, numbers, concepts)
    yield _Names(MatchKind.CODE, pc.utf8_replace_slice(numbers, 0, 0, "MSH:"), concepts)


def _terms(vocabulary: Vocabulary) -> Iterator[_Names]:
    for terms in vocabulary.terms():
        texts = as_texts(terms["text"])
        concepts = terms["concept"].to_numpy()
        yield _Names(MatchKind.TERM, texts, concepts)
        for rows, spelt in greek_spellings(texts):
            yield _Names(MatchKind.GREEK_TERM, spelt, concepts[rows])


def _retired_ids(vocabulary: Vocabulary, numbers_of: NumbersOfIds) -> Iterator[_Names]:
    retired = vocabulary.retired
    ids = as_texts(retired["id"])
    successors = numbers_of(retired["successor"])
    exact = retired["exact"].to_numpy() & (successors >= 0)
    _, group = np.unique(hashing.hash_strings(ids), return_inverse=True)
    sole = exact & (np.bincount(group, exact)[group] == 1)
    yield _Names(MatchKind.SUCCESSOR, ids.filter(sole), successors[sole])
    yield _Names(MatchKind.RETIRED, ids, np.arange(len(ids)))


def _sorted_by_key(sources: Iterator[_Names]) -> Index:
    """The whole UMLS has 30 million entries, so each copy is freed as soon as it can be."""
    parts = [
        (keys_of(texts), np.full(len(texts), match, np.int8), targets.astype(np.int32))
        for match, texts, targets in sources
    ]
    keys, matches, targets = map(np.concatenate, zip(*parts, strict=True))
    del parts
    order = np.argsort(keys)
    matches = matches[order]
    targets = targets[order]
    del order
    keys.sort()
    return Index(keys, matches, targets)


def _best_matches(index: Index) -> Index:
    """Keep each key's best kind of match, and each of its targets once."""
    keys, matches, targets = index
    repeats_key = np.r_[False, keys[1:] == keys[:-1]]
    # Few keys repeat, so only their entries are sorted by match and target.
    rows = np.flatnonzero(repeats_key | np.roll(repeats_key, -1))
    order = rows[np.lexsort((targets[rows], matches[rows], keys[rows]))]
    matches[rows] = matches[order]
    targets[rows] = targets[order]

    starts_key = ~repeats_key[rows]
    best_row = rows[starts_key][np.cumsum(starts_key) - 1]
    kept = ~(repeats_key & (targets == np.roll(targets, 1)))
    kept[rows] &= matches[rows] == matches[best_row]
    return Index(keys[kept], matches[kept], targets[kept])
