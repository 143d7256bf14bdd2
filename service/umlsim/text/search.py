"""Finding concepts by a partial or misspelt term. Neo4j's index offers candidates, which are ranked here."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from umlsim.arrays.compiled import Array, Scores, offsets_of
from umlsim.arrays.frames import frame_of
from umlsim.arrays.ranking import check_k
from umlsim.arrays.strings import as_texts, flags, folded
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text import respelling
from umlsim.text.lexicon import open_lexicon
from umlsim.text.senses import UNKNOWN
from umlsim.text.terms import terms_of
from umlsim_common.errors import UnknownConcept

CANDIDATES = 200
WORDS_SEARCHED = 12
LONGEST_TEXT = 300
LONGEST_WORD = 40
# Lucene refuses a query of over 1,024 clauses. The near spellings of one word take up to 100.
PLAIN_CLAUSES = 400
FUZZY_WORDS = 6
LISTED_FROM = 0.3
SUGGESTED_FROM = 0.6
BEGUN = 0.95
"""What a word is worth when it has been typed rightly as far as it goes."""
RESPELT_BELOW = 0.75
RESPELT = 0.85
"""What a match is worth when the text had to be respelt for it."""
COVERAGE = 0.14
ORDER = 0.03
NAME = 0.03
BREADTH = 0.08
"""The shares of a match that go to: having little but the typed words; starting with the first of them;
being the concept's own name; and the concept's having many below it."""
BETWEEN_WORDS = r"'s\b|[^a-z0-9\x{c0}-\x{1fff}\x{3040}-\x{10ffff}]+"
"""In lower-case text. Unicode's own class of letters would take a millisecond to compile, at each use."""


def find(snapshot: Snapshot, text: str, k: int) -> pd.DataFrame:
    """The best matches: `id`, `name`, the `term` that matched, its `match` from 0 to 1, and `in_taxonomy`."""
    check_k(k)
    found = _ranked(snapshot, text, k)
    best = max(found["match"], default=0)
    if best < RESPELT_BELOW and (respelt := _respelt(snapshot, text)):
        other = _ranked(snapshot, respelt, k)
        other["match"] *= RESPELT
        if max(other["match"], default=0) > best:
            return other
    return found


def _respelt(snapshot: Snapshot, text: str) -> str | None:
    """A short text with its run-together words parted and its stray letters put back, if it has any."""
    typed = _typed_words(folded(as_texts([text[:LONGEST_TEXT]])))
    if len(typed) > FUZZY_WORDS:
        return None
    words = []
    for word in typed:
        if respelling.can_be_respelt(word):
            numbers = np.array(_search(snapshot, respelling.search_for(word), CANDIDATES), np.int32)
            terms, _ = terms_of(snapshot.vocabulary, numbers)
            words += respelling.respelt(word, _words(folded(terms)).to_pylist())
        else:
            words.append(word)
    return None if words == typed else " ".join(words)


def _search(snapshot: Snapshot, clauses: str, limit: int) -> list[int]:
    load = snapshot.vocabulary.load
    found = snapshot.vocabulary.runner.row(
        "concept/search", search=f"+load:{load} +({clauses})", load=load, limit=limit
    )
    return list(found["numbers"])


def _ranked(snapshot: Snapshot, text: str, k: int) -> pd.DataFrame:
    vocabulary = snapshot.vocabulary
    senses = open_lexicon(snapshot.vocabulary).senses_of_one(text)
    exact = [] if senses.codes[0] == UNKNOWN else senses.spread()[1].tolist()
    text = text[:LONGEST_TEXT]
    typed = _typed_words(folded(as_texts([text])))
    numbers = np.array(list(dict.fromkeys(exact + _candidates(snapshot, text, typed, k))), np.int32)
    nodes = snapshot.ancestry.node[numbers]
    named = np.arange(len(numbers)) < len(exact)

    terms, owner = terms_of(vocabulary, numbers)
    alike = _matches(typed, terms)
    is_name = np.arange(len(terms)) < len(numbers)
    breadth = np.where(nodes >= 0, _breadth(snapshot)[nodes], 0)[owner]
    match = np.where(alike == 1, 1, alike * (1 - NAME * ~is_name - BREADTH * (1 - breadth)))
    match[named[owner] & (match < 1) & ~is_name] = 0  # what an id names is shown by its name
    by_match = np.argsort(-match, kind="stable")
    best = by_match[np.unique(owner[by_match], return_index=True)[1]]
    scores = np.where(named, 1, match[best])
    order = np.lexsort((numbers, nodes < 0, ~named, -scores))[:k]
    order = order[scores[order] >= LISTED_FROM]
    columns = {
        "id": vocabulary.ids_of(numbers[order]),
        "name": vocabulary.names_of(numbers[order]),
        "term": terms.take(best[order]),
        "match": scores[order],
        "in_taxonomy": nodes[order] >= 0,
    }
    return frame_of(columns, snapshot.provenance())


def unknown_concept(snapshot: Snapshot, text: str, remark: str) -> UnknownConcept:
    """The error for a text that names nothing, with near spellings."""
    found = find(snapshot, text, 3)
    return UnknownConcept(f"{remark}.", found["term"][found["match"] >= SUGGESTED_FROM].unique().tolist())


def _words(texts: pa.LargeStringArray) -> pa.Array:
    """A list for each text. One with no word has a single empty one."""
    return pc.ascii_split_whitespace(
        pc.ascii_trim_whitespace(pc.replace_substring_regex(texts, BETWEEN_WORDS, " "))
    )


def _typed_words(text: pa.LargeStringArray) -> list[str]:
    return list(dict.fromkeys(filter(None, _words(text)[0].as_py())))[:WORDS_SEARCHED]


def _slips_allowed(word: str) -> int:
    return 0 if len(word) < 4 else 1 if len(word) < 7 else 2


def _within_clause_limit(words: list[str]) -> list[str]:
    """The first words, as many as fit in a query. Each is sought in two spellings and two fields."""
    # Lucene may split a word at any character that has no case, as it does Chinese.
    splits = np.array([sum(not (char.islower() or char.isdigit()) for char in word) for word in words])
    clauses = np.cumsum(4 * (2 * splits + 2))
    return list(dict.fromkeys(words[: np.count_nonzero(clauses <= PLAIN_CLAUSES)]))


def _candidates(snapshot: Snapshot, text: str, typed: list[str], k: int) -> list[int]:
    """The concepts that have every word. If they are too few, near spellings count; if none, any word."""
    if not typed:
        return []
    # The index keeps accents, so a word is also sought as it was typed.
    as_typed = as_texts(_typed_words(as_texts([text.lower()])))
    accented = dict(zip(folded(as_typed).to_pylist(), as_typed.to_pylist(), strict=True))

    typed = _within_clause_limit([word[:LONGEST_WORD] for word in typed])
    fuzzy = [word for word in sorted(typed, key=len, reverse=True)[:FUZZY_WORDS] if _slips_allowed(word)]

    def clause(word: str, forgiving: bool) -> str:
        """No word holds any of Lucene's syntax."""
        forms = list(dict.fromkeys([word, accented.get(word, word)[:LONGEST_WORD]]))
        forms += [f"{word}*^4"] if len(word) > 1 or word == typed[-1] else []
        forms += [f"{word}~{_slips_allowed(word)}"] if forgiving and word in fuzzy else []
        return f"(name:({' '.join(forms)})^2 synonyms:({' '.join(forms)}))"

    def search(sign: str, forgiving: bool) -> list[int]:
        clauses = " ".join(sign + clause(word, forgiving) for word in typed)
        return _search(snapshot, clauses, max(CANDIDATES, 2 * k))

    # Near spellings cost ten times as much, and three words seldom all match by chance.
    plain = search("+", forgiving=False)
    if len(plain) >= (k if len(typed) < 3 else 1):
        return plain
    return search("+", forgiving=True) or (search("", forgiving=True) if len(typed) > 1 else [])


def _matches(typed: list[str], terms: pa.LargeStringArray) -> Scores:
    """How well each term has the typed words, in any order, and how little else it has."""
    if not typed or not len(terms):
        return np.zeros(len(terms))
    split = _words(folded(terms))
    words = split.flatten().dictionary_encode()
    distinct = words.dictionary
    place = words.indices.to_numpy()
    starts = offsets_of(pc.list_value_length(split).to_numpy())[:-1]
    letters = pc.utf8_length(distinct).to_numpy()
    alike = np.array([_word_matches(word, distinct) for word in typed])
    weights = np.sqrt([len(word) for word in typed])
    found = np.average(np.maximum.reduceat(alike[:, place], starts, axis=1), axis=0, weights=weights)
    typed_letters = np.minimum([[len(word)] for word in typed], letters)
    covered = np.add.reduceat((alike * typed_letters).max(axis=0)[place], starts)
    coverage = covered / np.maximum(np.add.reduceat(letters[place], starts), 1)
    return (found * (1 - COVERAGE * (1 - coverage) - ORDER * (alike[0, place[starts]] == 0))).round(6)  # type: ignore[no-any-return]


def _word_matches(word: str, others: pa.LargeStringArray) -> Scores:
    slips = process.cdist([word], others.to_pylist(), scorer=OSA.distance, dtype=np.float64)[0]
    misspelt = np.where(slips <= _slips_allowed(word), 1 - slips / (len(word) + 2), 0)
    return np.asarray(np.maximum(misspelt, BEGUN * flags(pc.starts_with(others, word))))


def _breadth(snapshot: Snapshot) -> Array:
    """For each node, from 0 for a leaf to 1 for a concept with a hundred or more below it."""

    def make() -> dict[str, Array]:
        below = np.bincount(snapshot.ancestry.ancestors, minlength=len(snapshot.ancestry))
        return {"breadth": np.minimum(np.log(below) / np.log(100), 1)}

    return np.asarray(cached_arrays(snapshot.entry.key, "breadth", make)["breadth"])
