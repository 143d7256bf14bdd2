"""The terms of given concepts, and which concepts have a text most exactly."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers
from umlsim.arrays.strings import flags
from umlsim.snapshot.vocabulary import Vocabulary

IDENTICAL_SYNONYM = 1
IDENTICAL_NAME = 2


def terms_of(vocabulary: Vocabulary, concepts: Numbers) -> tuple[pa.LargeStringArray, Array]:
    """These concepts' names and then their synonyms, with each one's place in `concepts`."""
    column = vocabulary.concepts["synonyms"]
    # Taking rows from a column in chunks would first copy the whole of it.
    synonyms = [column[concept].values for concept in concepts.tolist()]
    counts = np.array([len(some) for some in synonyms], np.int64)
    places = np.arange(len(concepts))
    terms = pa.concat_arrays([vocabulary.names.take(concepts), *synonyms])
    return terms, np.r_[places, np.repeat(places, counts)]


def _tidied(texts: pa.LargeStringArray) -> pa.LargeStringArray:
    """Without the differences that cannot be seen: spare white space, and how accents are encoded."""
    decomposed = pc.utf8_normalize(texts, "NFD")
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(decomposed, r"[\s\p{Zs}]+", " "))


def most_exact(vocabulary: Vocabulary, texts: pa.LargeStringArray, rows: Array, concepts: Numbers) -> Array:
    """Which candidates to keep, where `concepts[i]` has a term that folds to `texts[rows[i]]`.

    A name spelt as the text is wins, and then a synonym so spelt. With neither, all are kept.
    """
    terms, candidate = terms_of(vocabulary, concepts)
    identical = flags(pc.equal(_tidied(terms), _tidied(texts).take(rows[candidate])))
    exactness = np.zeros(len(concepts), np.int8)
    exactness[candidate[identical]] = IDENTICAL_SYNONYM
    exactness[identical[: len(concepts)]] = IDENTICAL_NAME
    best = np.zeros(len(texts), np.int8)
    np.maximum.at(best, rows, exactness)
    return np.asarray(exactness == best[rows])
