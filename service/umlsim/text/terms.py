"""The terms of given concepts, and which concepts have a text most exactly."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers
from umlsim.arrays.strings import TEXT, as_numpy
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


def texts_of_terms(vocabulary: Vocabulary, terms: Numbers) -> pa.LargeStringArray:
    """How the vocabulary writes these terms of its `TermIndex`. Null where a number is negative."""
    from umlsim.text.term_index import open_term_index  # slow to import, and exact look-up does without it

    index = open_term_index(vocabulary)
    concepts = np.where(terms >= 0, index.term_concepts[terms], -1)
    places = np.where(terms >= 0, index.term_places[terms], 0)
    texts = vocabulary.names_of(concepts).to_pylist()
    synonyms = vocabulary.concepts["synonyms"]
    for row in np.flatnonzero(places).tolist():
        texts[row] = synonyms[concepts[row]].values[places[row] - 1].as_py()
    return pa.array(texts, TEXT)


def _tidied(texts: pa.LargeStringArray) -> pa.LargeStringArray:
    """Remove invisible differences: extra white space, and how accents are encoded."""
    decomposed = pc.utf8_normalize(texts, "NFD")
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(decomposed, r"[\s\p{Zs}]+", " "))


def most_exact(vocabulary: Vocabulary, texts: pa.LargeStringArray, rows: Array, concepts: Numbers) -> Array:
    """Which candidates to keep, where `concepts[i]` has a term that folds to `texts[rows[i]]`.

    An identical name wins, then an identical synonym. With neither, all are kept.
    """
    terms, candidate = terms_of(vocabulary, concepts)
    identical = as_numpy(pc.equal(_tidied(terms), _tidied(texts).take(rows[candidate])))
    exactness = np.zeros(len(concepts), np.int8)
    exactness[candidate[identical]] = IDENTICAL_SYNONYM
    exactness[identical[: len(concepts)]] = IDENTICAL_NAME
    best = np.zeros(len(texts), np.int8)
    np.maximum.at(best, rows, exactness)
    return np.asarray(exactness == best[rows])
