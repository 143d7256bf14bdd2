"""The words of texts and of a vocabulary's terms, as sparse matrices."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Sparse, offsets_of
from umlsim.arrays.sparse import from_coordinates, from_lists
from umlsim.arrays.strings import TEXT, as_texts, folded
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text import stopwords
from umlsim.text.mentions import Mentions
from umlsim.text.normalise import normal_forms, stems
from umlsim.text.pipeline import Pipeline
from umlsim.text.tokens import Tokens

# Single letters stay, since they tell terms apart, as in `hepatitis A`. The `s` is that of `Crohn's`.
STOP_WORDS = pa.array([word for word in stopwords.STOP_WORDS if len(word) > 1 or word == "s"], TEXT)
_PIPELINE = Pipeline(tuple(STOP_WORDS.to_pylist()))


def tokenized(texts: Iterable[object]) -> Tokens:
    return _PIPELINE.tokenize(as_keys(as_texts(texts)))


def stemmed(words: pa.Array) -> pa.LargeStringArray:
    return stems(normal_forms(words))


def bag_of_words(tokens: Tokens) -> Sparse:
    """The binary document-term matrix."""
    return _binary_rows(tokens.offsets, tokens.ids, len(tokens.words))


def _binary_rows(starts: Array, columns: Array, width: int) -> Sparse:
    matrix = from_lists(starts, columns.copy(), width, np.float32)
    matrix.sum_duplicates()  # in place, hence the copy
    matrix.data[:] = 1
    return matrix


def all_terms(snapshot: Snapshot) -> tuple[Array, Tokens]:
    """The concept and the words of every name and synonym. The added root has none."""
    root = snapshot.vocabulary.entry.root_number
    concepts = []
    parts = []
    # Tokenizing takes many times the text's size, so it goes part by part.
    for terms in snapshot.vocabulary.terms():
        terms = terms.filter(pc.not_equal(terms["concept"], root))
        concepts.append(terms["concept"].to_numpy())
        parts.append(tokenized(terms["text"]))
    return np.concatenate(concepts), _concatenated(parts)


def _concatenated(parts: list[Tokens]) -> Tokens:
    words = pa.concat_arrays([part.words for part in parts]).dictionary_encode()
    numbers = np.split(
        words.indices.to_numpy(), np.cumsum([len(part.words) for part in parts[:-1]], dtype=int)
    )
    ids = np.concatenate([number[part.ids] for number, part in zip(numbers, parts, strict=True)])
    lengths = np.concatenate([np.diff(part.offsets) for part in parts])
    return Tokens(offsets_of(lengths), ids, words.dictionary)


def membership(concept_of_item: Array, concepts: int) -> Sparse:
    """A binary matrix of concepts by items, such as terms or definitions."""
    return from_coordinates(
        concept_of_item, np.arange(len(concept_of_item)), (concepts, len(concept_of_item))
    )


def as_keys(texts: pa.Array) -> pa.LargeStringArray:
    """The form in which texts are compared with the keys of a user's vectors."""
    return folded(pc.replace_substring(texts, "_", " "))


def mention_matrix(mentions: Mentions, texts: pa.Array, concepts: int) -> Sparse:
    """A binary matrix of texts by the concepts that they mention."""
    offsets, found = mentions.find(texts)
    return _binary_rows(offsets, found, concepts)
