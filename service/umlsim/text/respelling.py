"""Words that have the right letters, but run together or with one out of place: heartattack, athsma."""

from collections import Counter
from itertools import pairwise

from rapidfuzz.distance import OSA

SHORTEST_WORD = 5
LONGEST_WORD = 30
SHORTEST_PART = 2
MOVED_LETTER_EDITS = 2


def can_be_respelt(word: str) -> bool:
    return SHORTEST_WORD <= len(word) <= LONGEST_WORD and word.isascii() and word.isalpha()


def search_for(word: str) -> str:
    """A Lucene clause for the terms that may hold what the word stands for."""
    cuts = range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
    forms = " ".join([f"{word}~{MOVED_LETTER_EDITS}", *(f'"{word[:cut]} {word[cut:]}"^4' for cut in cuts)])
    return f"name:({forms}) synonyms:({forms})"


def respelt(word: str, terms: list[list[str]]) -> list[str]:
    """The closest word or two neighbouring words in `terms` with the same letters, or else the word."""
    spellings = Counter(some for words in terms for some in (*zip(words), *pairwise(words)))
    letters = sorted(word)
    fitting = [
        (edits, len(some), -count, some)
        for some, count in spellings.items()
        if sorted(joined := "".join(some)) == letters
        and (edits := OSA.distance(word, joined)) <= MOVED_LETTER_EDITS
    ]
    return list(min(fitting)[-1]) if fitting else [word]
