"""Finding concepts by a term that may be partial or misspelt."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
from rapidfuzz import fuzz, process

from umlsim.lookup.senses import UNKNOWN
from umlsim.lookup.texts import as_texts, folded, text_column
from umlsim.measures.ranking import check_k
from umlsim.snapshot.view import View
from umlsim_cypher.errors import UnknownConcept

CANDIDATES = 100
WORDS_SEARCHED = 12
LONGEST_TEXT = 300
SUGGESTED_FROM = 0.7


def _lucene(words: list[str], load: str) -> str:
    """Only letters and digits reach the query, so nothing in a user's text is syntax."""
    clauses = []
    for place, word in enumerate(words, 1):
        forms = [f"{word}^3"]
        forms += [f"{word}~{1 if len(word) < 6 else 2}"] if len(word) > 3 else []
        forms += [f"{word}*^2"] if place == len(words) else []
        clauses.append(" ".join(forms))
    wanted = " ".join(clauses)
    return f"+load:{load} +(name:({wanted}) synonyms:({wanted}))"


def find(view: View, text: str, k: int) -> pd.DataFrame:
    """The best matches: `id`, `name`, the `term` that matched, and its `match` from 0 to 1."""
    check_k(k)
    vocabulary, senses = view.vocabulary, view.lexicon.senses_of_one(text)
    exact = [] if senses.codes[0] == UNKNOWN else senses.spread()[1].tolist()
    typed = folded(as_texts([text[:LONGEST_TEXT]]))[0].as_py()
    words = re.findall(r"[^\W_]+", f"{typed} {'' if text.isascii() else text[:LONGEST_TEXT].lower()}")
    near = []
    if words := list(dict.fromkeys(words))[:WORDS_SEARCHED]:
        search = _lucene(words, vocabulary.load)
        near = view.runner.row(
            "concept/search", search=search, load=vocabulary.load, limit=max(CANDIDATES, 2 * k)
        )["numbers"]
    numbers = np.array(list(dict.fromkeys(exact + near)), np.int32)

    synonyms = vocabulary.concepts["synonyms"]
    names = vocabulary.names.take(numbers).to_pylist()
    terms = [[name, *synonyms[number].as_py()] for name, number in zip(names, numbers.tolist(), strict=True)]
    owner = np.repeat(np.arange(len(terms)), [len(some) for some in terms])
    every_term = as_texts([term for some in terms for term in some])
    match = _matches(typed, folded(every_term).to_pylist())
    by_match = np.argsort(-match, kind="stable")
    best = by_match[np.unique(owner[by_match], return_index=True)[1]]
    scores = match[best]
    scores[: len(exact)] = 1
    inside = view.ancestry.node[numbers] >= 0
    order = np.lexsort((~inside, -scores))[:k]
    return pd.DataFrame(
        {
            "id": text_column(vocabulary.ids_of(numbers[order])),
            "name": text_column(vocabulary.names_of(numbers[order])),
            "term": text_column(every_term.take(pa.array(best[order], pa.int64()))),
            "match": scores[order],
            "in_taxonomy": inside[order],
        }
    )


def _matches(typed: str, terms: list[str]) -> np.ndarray:
    """Alike as a whole, in any word order; or alike as far as the user has typed."""

    def alike(choices: list[str], scorer: object) -> np.ndarray:
        return process.cdist([typed], choices, scorer=scorer, dtype=np.float64)[0] / 100  # type: ignore[call-overload,no-any-return]

    whole = np.maximum(alike(terms, fuzz.ratio), 0.98 * alike(terms, fuzz.token_sort_ratio))
    begun = alike([term[: len(typed)] for term in terms], fuzz.ratio)
    return np.maximum(whole, 0.75 * begun + 0.2 * whole)  # type: ignore[no-any-return]


def unknown_concept(view: View, text: str, remark: str) -> UnknownConcept:
    """The error for a text that names nothing, with near spellings."""
    found = find(view, text, 3)
    return UnknownConcept(f"{remark}.", found["term"][found["match"] >= SUGGESTED_FROM].unique().tolist())
