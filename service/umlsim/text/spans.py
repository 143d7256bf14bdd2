"""Finding mentions in texts: scoring the phrases that match a term, and resolving their overlaps."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers, frozen, in_parts, inlined, kernel
from umlsim.arrays.hashing import hash_strings
from umlsim.arrays.strings import as_numpy, as_texts
from umlsim.snapshot.cache import cached_arrays
from umlsim.text.matching import MATCH, Form, Likeness, Terms, find_matches, make_key_filter
from umlsim.text.normalise import is_function_word
from umlsim.text.prose import Prose, Words, read_prose
from umlsim.text.term_index import ACRONYM, TermIndex, open_term_index
from umlsim.text.tokens import Written

if TYPE_CHECKING:
    from umlsim.snapshot.taxonomy import Snapshot

TEXTS_PER_THREAD = 200

# A confidence is the product of these factors.
BY_LIKENESS = {
    Likeness.SAME: 0.95,
    Likeness.REORDERED: 0.9,
    Likeness.DERIVED: 0.85,
    Likeness.SUBSTITUTED: 0.85,
}
BY_FORM = {Form.CONTIGUOUS: 1.0, Form.FILLERS_SKIPPED: 0.9, Form.COORDINATED: 0.9}
ONE_WORD = 0.95
ADJECTIVE_FOR_NOUN = 0.85
"""As "ataxic" for "ataxia". Other single words that share only a stem, as "organic" and "organ", get 0."""
ACRONYM_FACTOR = 0.7
TWO_LETTER_ACRONYM = 0.4
AMBIGUOUS = 0.7
"""Where several concepts fit a phrase equally well."""
MIN_TO_HIDE = 0.5
"""The confidence that a match needs in order to suppress overlapping ones."""

_ADJECTIVE = r"(?i)^.{4,}(?:ic|[^l]ous|tensive)$"
_NORMAL_ANATOMY = r"(?i)^(?:small|large) (?:intestin|bowel|vessel|arter|airway|cell|fib[er]{2}|joint)"
_CLINICAL_NOUN = r"(?:ia|ea|sis|itis|ism|tension|[^gt]y|us|oma|ema|es)$"


class Spans(NamedTuple):
    """Mentions, by text and then by position. `starts` and `ends` count characters."""

    texts: Array
    starts: Array
    ends: Array
    concepts: Numbers
    confidences: Array
    is_nested: Array
    """Whether a mention is inside a longer one, of a narrower concept."""
    sense_counts: Array
    """How many concepts fit the phrase equally well."""

    def where(self, rows: Array) -> "Spans":
        return Spans(*(column[rows] for column in self))


class AncestorArrays(NamedTuple):
    """The arrays of an `Ancestry` that say whether one concept is above another."""

    node: Numbers
    starts: Array
    ancestors: Array


@dataclass(frozen=True)
class SpanFinder:
    """It holds only arrays, so that workers can map it from a file."""

    index: TermIndex
    hierarchy: AncestorArrays
    key_filter: Array

    def to_arrays(self) -> dict[str, Any]:
        index = {f"index.{field.name}": getattr(self.index, field.name) for field in fields(TermIndex)}
        return index | self.hierarchy._asdict() | {"key_filter": self.key_filter}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        index = TermIndex(**{field.name: arrays[f"index.{field.name}"] for field in fields(TermIndex)})
        return cls(
            index, AncestorArrays(*(arrays[name] for name in AncestorArrays._fields)), arrays["key_filter"]
        )

    @cached_property
    def _terms(self) -> Terms:
        derived = {
            "stem_hashes": hash_strings(self.index.stems),
            "is_function_word": is_function_word(self.index.words),
            "key_filter": self.key_filter,
        }
        return Terms(
            *(
                frozen(derived[name] if name in derived else getattr(self.index, name))
                for name in Terms._fields
            )
        )

    def find(
        self,
        texts: pa.Array,
        *,
        inexact: bool = True,
        every_sense: bool = False,
        preferred: Array | None = None,
    ) -> Spans:
        """The mentions in texts. A phrase inside a longer one is left out, unless its concept is broader.

        `inexact` allows substituted words, fillers and coordination. Of the concepts that fit a phrase
        equally well, one is given, or all with `every_sense`. `preferred` is a mask of those that win ties.
        """
        written, prose, words = read_prose(self.index, as_texts(texts), inexact=inexact)
        by_first_text = {0: np.zeros(0, MATCH)}

        def match(part: slice) -> None:
            some = range(part.start, part.stop)
            by_first_text[part.start] = find_matches(self._terms, prose, words, some, inexact)

        in_parts(match, len(written), TEXTS_PER_THREAD)
        matches = np.concatenate(list(by_first_text.values()))
        confidences = self._confidences(matches, written, prose, words)
        senses, phrase_of_sense = _best_senses(matches, confidences, preferred)
        _, first_senses, sense_counts = np.unique(phrase_of_sense, return_index=True, return_counts=True)
        phrases = senses[first_senses]
        hierarchy = AncestorArrays(*map(frozen, self.hierarchy))
        is_kept, is_nested = _not_hidden(matches[phrases], confidences[phrases], hierarchy)

        rows = np.flatnonzero(is_kept[phrase_of_sense]) if every_sense else first_senses[is_kept]
        found = matches[senses[rows]]
        counts = sense_counts[phrase_of_sense[rows]]
        return Spans(
            texts=np.searchsorted(written.offsets, found["first"], side="right") - 1,
            starts=written.starts[found["first"]],
            ends=written.ends[found["last"]],
            concepts=found["concept"].copy(),
            confidences=confidences[senses[rows]] * np.where(counts > 1, AMBIGUOUS, 1),
            is_nested=is_nested[phrase_of_sense[rows]],
            sense_counts=counts,
        )

    def _confidences(self, matches: Array, written: Written, prose: Prose, words: Words) -> Array:
        by_likeness = np.array([BY_LIKENESS[likeness] for likeness in Likeness])
        by_form = np.array([BY_FORM[form] for form in Form])
        confidences: Array = by_likeness[matches["likeness"]] * by_form[matches["form"]] * matches["score"]
        is_one_word = matches["size"] == 1
        confidences[is_one_word] *= self._one_word_factors(matches[is_one_word], written, prose, words)
        substituted = np.flatnonzero(matches["likeness"] == Likeness.SUBSTITUTED)
        confidences[substituted[_is_normal_anatomy(matches[substituted], written)]] = 0
        return confidences

    def _one_word_factors(self, matches: Array, written: Written, prose: Prose, words: Words) -> Array:
        """A single word matches by chance far more often than a phrase does."""
        word = prose.words[matches["first"]]
        letters = as_numpy(pc.utf8_length(written.words))[word]
        factors = np.full(len(matches), ONE_WORD)

        derived = np.flatnonzero(matches["likeness"] == Likeness.DERIVED)
        term_words = self.index.words.take(
            self.index.term_words[self.index.term_starts[matches["term"][derived]]]
        )
        is_adjective = as_numpy(pc.match_substring_regex(written.words.take(word[derived]), _ADJECTIVE))
        is_noun = as_numpy(pc.match_substring_regex(term_words, _CLINICAL_NOUN))
        factors[derived] *= np.where(is_adjective & is_noun, ADJECTIVE_FOR_NOUN, 0)

        term_is_acronym = self.index.term_flags[matches["term"]] & ACRONYM != 0
        factors[term_is_acronym] *= np.where(letters[term_is_acronym] > 2, ACRONYM_FACTOR, TWO_LETTER_ACRONYM)
        # "CAT" is not a cat unless its neighbours are in capitals too. Two-letter words match by chance.
        is_upper = as_numpy(pc.utf8_is_upper(written.words))
        neighbours = np.clip(matches["first"][:, np.newaxis] + [-1, 1], 0, len(prose.words) - 1)
        is_shouted = is_upper[prose.words[neighbours]].any(axis=1) & is_upper[word]
        is_unlike = words.is_acronym[word] & ~is_shouted & (letters <= 4)
        is_symbol = as_numpy(pc.match_substring_regex(written.words, "^[a-z][A-Z]$"))[word]  # pH
        factors[~term_is_acronym & (is_unlike | (letters <= 2)) & ~is_symbol] = 0
        return factors


def _is_normal_anatomy(matches: Array, written: Written) -> Array:
    """Whether each match begins with a name such as "small intestine", whose adjective is no finding."""
    first = written.words.take(written.ids[matches["first"]])
    second = written.words.take(written.ids[np.minimum(matches["first"] + 1, matches["last"])])
    opening = pc.binary_join_element_wise(first, second, pa.scalar(" ", first.type))
    return as_numpy(pc.match_substring_regex(opening, _NORMAL_ANATOMY))


def _best_senses(matches: Array, confidences: Array, preferred: Array | None) -> tuple[Array, Array]:
    """The rows of each phrase's best concepts, in the order of the text, and the number of their phrase.

    Concepts are ranked by confidence, then by `preferred`, then by whether the phrase is their name.
    """
    is_preferred = np.ones(len(matches), np.bool_) if preferred is None else preferred[matches["concept"]]
    priority = 4 * np.round(1000 * confidences) + 2 * is_preferred + matches["is_name"]
    rows = np.lexsort((matches["concept"], -priority, matches["tokens"], matches["first"]))
    rows = rows[confidences[rows] > 0]

    def changes(column: str) -> Array:
        return np.asarray(np.diff(matches[column][rows], prepend=-1) != 0)

    begins_phrase = changes("first") | changes("tokens")
    phrases = np.cumsum(begins_phrase) - 1
    is_best = priority[rows] == priority[rows[begins_phrase]][phrases]
    is_best &= begins_phrase | changes("concept")
    return rows[is_best], phrases[is_best]


@inlined
def _is_ancestor(hierarchy: AncestorArrays, above: int, below: int) -> bool:
    node = hierarchy.node[below]
    if node < 0 or above == below:
        return False
    for ancestor in hierarchy.ancestors[hierarchy.starts[node] : hierarchy.starts[node + 1]]:
        if ancestor == hierarchy.node[above]:
            return True
    return False


@inlined
def _shared_tokens(tokens: int, first: int, other: Any) -> int:
    """The bits of a token mask, counted from `first`, that another match also covers."""
    shift = other["first"] - first
    shared: int = tokens & (other["tokens"] << shift if shift >= 0 else other["tokens"] >> -shift)
    return shared


@inlined
def _is_inside(match: Any, other: Any) -> bool:
    return bool(_shared_tokens(match["tokens"], match["first"], other) == match["tokens"])


@inlined
def _is_misreading(match: Any, rival: Any, hierarchy: AncestorArrays) -> bool:
    """Whether a simpler overlapping match explains the shared words better than this one."""
    if _is_inside(match, rival) or rival["form"] == Form.COORDINATED:
        return False
    if match["form"] == Form.COORDINATED:
        taken = _shared_tokens(match["conjunct"], match["first"], rival)
        if not _is_inside(rival, match):
            # In "hearing loss and renal anomalies", the loss belongs to the hearing.
            return taken != 0
        # In "renal failure and hypertension", the last word needs nothing from the first.
        return taken == match["conjunct"] and _is_ancestor(hierarchy, rival["concept"], match["concept"])
    if _is_inside(rival, match):
        return bool(match["concept"] == rival["concept"] and match["likeness"] < rival["likeness"])
    return bool(match["likeness"] < rival["likeness"])


@kernel
def _overlapping_pairs(matches: Array, confidences: Array) -> Array:
    """Rows of (match, rival) that share a word, where the rival is sure enough to hide the match.

    The matches are sorted by their first token.
    """
    ends = [0 for _ in range(0)]  # an empty list whose type numba can infer
    for a in range(len(matches)):
        for b in range(a + 1, len(matches)):
            if matches[b]["first"] > matches[a]["last"]:
                break
            if _shared_tokens(matches[a]["tokens"], matches[a]["first"], matches[b]):
                if confidences[b] >= MIN_TO_HIDE:
                    ends.extend((a, b))
                if confidences[a] >= MIN_TO_HIDE:
                    ends.extend((b, a))
    return np.array(ends, np.int64).reshape(len(ends) // 2, 2)


@kernel
def _not_hidden(matches: Array, confidences: Array, hierarchy: AncestorArrays) -> tuple[Array, Array]:
    """Masks of the matches that no overlapping one hides, and of those that are inside another."""
    pairs = _overlapping_pairs(matches, confidences)
    is_credible = np.ones(len(matches), np.bool_)
    for match, rival in pairs:
        is_credible[match] &= not _is_misreading(matches[match], matches[rival], hierarchy)
    kept = is_credible.copy()
    is_nested = np.zeros(len(matches), np.bool_)
    for match, rival in pairs:
        if is_credible[rival] and _is_inside(matches[match], matches[rival]):
            is_nested[match] = True
            kept[match] &= _is_ancestor(hierarchy, matches[match]["concept"], matches[rival]["concept"])
    return kept, is_nested


def open_span_finder(snapshot: "Snapshot") -> SpanFinder:
    index = open_term_index(snapshot.vocabulary)
    cached = cached_arrays(
        snapshot.vocabulary.load, "key-filter", lambda: {"bits": make_key_filter(index.keys)}
    )
    ancestry = snapshot.ancestry
    return SpanFinder(
        index, AncestorArrays(ancestry.node, ancestry.starts, ancestry.ancestors), cached["bits"]
    )
