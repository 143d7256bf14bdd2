"""Finding mentions in texts: scoring the phrases that match a term, and resolving their overlaps."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers, frozen, in_parts, inlined, kernel
from umlsim.arrays.strings import as_numpy, as_texts, joined
from umlsim.snapshot.cache import cached_arrays
from umlsim.text.matching import Form, Likeness, Matcher, make_key_filter
from umlsim.text.prose import Prose, Words, read_prose
from umlsim.text.punctuated import PunctuatedTerms, index_punctuated
from umlsim.text.term_index import ACRONYM, TermIndex, open_term_index
from umlsim.text.tokens import Written

if TYPE_CHECKING:
    from umlsim.snapshot.taxonomy import Snapshot

TOKENS_AT_ONCE = 300_000
"""Texts are matched in blocks of about this size, so that one block reuses the memory of the last."""

# A confidence is the product of these factors. It ranks matches, and is not a calibrated probability.
BY_LIKENESS = {
    Likeness.SAME: 0.95,
    Likeness.REORDERED: 0.9,
    Likeness.DERIVED: 0.85,
    Likeness.SUBSTITUTED: 0.85,
}
BY_FORM = {Form.CONTIGUOUS: 1.0, Form.FILLERS_SKIPPED: 0.9, Form.COORDINATED: 0.9, Form.PUNCTUATED: 0.9}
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
_SYMBOL = "^[a-z][A-Z]$"  # pH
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
    punctuated: PunctuatedTerms

    def to_arrays(self) -> dict[str, Any]:
        index = {f"index.{field.name}": getattr(self.index, field.name) for field in fields(TermIndex)}
        return index | self.hierarchy._asdict() | self.punctuated._asdict() | {"key_filter": self.key_filter}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        return cls(
            TermIndex(**{field.name: arrays[f"index.{field.name}"] for field in fields(TermIndex)}),
            AncestorArrays(*(arrays[name] for name in AncestorArrays._fields)),
            arrays["key_filter"],
            PunctuatedTerms(*(arrays[name] for name in PunctuatedTerms._fields)),
        )

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.index, self.key_filter)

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
        punctuated = self.punctuated.find(prose, words)
        matcher = self._matcher
        block_of_text = written.offsets[:-1] // TOKENS_AT_ONCE
        bounds = [0, *written.offsets[np.flatnonzero(np.diff(block_of_text)) + 1], len(written.ids)]
        by_block = {}

        def find_in(blocks: slice) -> None:
            for block in range(blocks.start, blocks.stop):
                tokens = range(bounds[block], bounds[block + 1])
                first, end = np.searchsorted(punctuated["first"], [tokens.start, tokens.stop])
                matches = matcher.find(prose, words, tokens, inexact, also=punctuated[first:end])
                by_block[block] = self._resolved(matches, written, prose, words, every_sense, preferred)

        in_parts(find_in, len(bounds) - 1, 1)
        return Spans(*map(np.concatenate, zip(*(by_block[block] for block in sorted(by_block)), strict=True)))

    def _resolved(
        self,
        matches: Array,
        written: Written,
        prose: Prose,
        words: Words,
        every_sense: bool,
        preferred: Array | None,
    ) -> Spans:
        """Score the matches, choose each phrase's concepts, and drop the phrases that others hide."""
        confidences = self._confidences(matches, written, prose, words)
        senses, begins_phrase = _best_senses(matches, confidences, preferred, self.hierarchy)
        phrase_of_sense = np.cumsum(begins_phrase) - 1
        phrases = senses[begins_phrase]
        hierarchy = AncestorArrays(*map(frozen, self.hierarchy))
        is_kept, is_nested = _not_hidden(matches.take(phrases), confidences[phrases], hierarchy)

        is_given = is_kept[phrase_of_sense] & (begins_phrase | every_sense)
        rows = senses[is_given]
        firsts = matches["first"][rows]
        sense_counts = np.bincount(phrase_of_sense)[phrase_of_sense[is_given]]
        return Spans(
            texts=np.searchsorted(written.offsets, firsts, side="right") - 1,
            starts=written.starts[firsts],
            ends=written.ends[matches["last"][rows]],
            concepts=matches["concept"][rows],
            confidences=confidences[rows] * np.where(sense_counts > 1, AMBIGUOUS, 1),
            is_nested=is_nested[phrase_of_sense[is_given]],
            sense_counts=sense_counts,
        )

    def _confidences(self, matches: Array, written: Written, prose: Prose, words: Words) -> Array:
        by_likeness = np.array([BY_LIKENESS[likeness] for likeness in Likeness])
        by_form = np.array([BY_FORM[form] for form in Form])
        confidences: Array = by_likeness[matches["likeness"]] * by_form[matches["form"]] * matches["score"]
        one_word = np.flatnonzero(matches["size"] == 1)
        confidences[one_word] *= self._one_word_factors(matches.take(one_word), written, prose, words)
        substituted = np.flatnonzero(matches["likeness"] == Likeness.SUBSTITUTED)
        confidences[substituted[_is_normal_anatomy(matches[substituted], written)]] = 0
        return confidences

    def _one_word_factors(self, matches: Array, written: Written, prose: Prose, words: Words) -> Array:
        """A single word matches by chance far more often than a phrase does."""
        word = prose.words[matches["first"]]
        letters = written.lengths[word]
        factors = np.full(len(matches), ONE_WORD)

        derived = np.flatnonzero(matches["likeness"] == Likeness.DERIVED)
        term_words = self.index.term_words[self.index.term_starts[matches["term"][derived]]]
        is_adjective = _match_pattern(written.words, word[derived], _ADJECTIVE)
        is_noun = _match_pattern(self.index.words, term_words, _CLINICAL_NOUN)
        factors[derived] *= np.where(is_adjective & is_noun, ADJECTIVE_FOR_NOUN, 0)

        term_is_acronym = self.index.term_flags[matches["term"]] & ACRONYM != 0
        factors[term_is_acronym] *= np.where(letters[term_is_acronym] > 2, ACRONYM_FACTOR, TWO_LETTER_ACRONYM)

        # A word of two letters matches by chance, and "CAT" is not a cat.
        short = np.flatnonzero(~term_is_acronym & (letters <= 4))
        word = word[short]
        neighbours = prose.words.take(matches["first"][short, np.newaxis] + [-1, 1], mode="clip")
        is_in_capital_text = words.is_upper[neighbours].any(axis=1) & words.is_upper[word]
        is_chance = (words.is_acronym[word] & ~is_in_capital_text) | (letters[short] <= 2)
        factors[short[is_chance & ~_match_pattern(written.words, word, _SYMBOL)]] = 0
        return factors


def _match_pattern(words: pa.Array, places: Array, pattern: str) -> Array:
    """Whether the word at each place matches. Each distinct word is tested once."""
    encoded = pa.array(places).dictionary_encode()
    return as_numpy(pc.match_substring_regex(words.take(encoded.dictionary), pattern).take(encoded.indices))


def _is_normal_anatomy(matches: Array, written: Written) -> Array:
    """Whether each match begins with a name such as "small intestine", whose adjective is no finding."""
    first = written.words.take(written.ids[matches["first"]])
    second = written.words.take(written.ids[np.minimum(matches["first"] + 1, matches["last"])])
    opening = joined(first, second, separator=" ")
    return as_numpy(pc.match_substring_regex(opening, _NORMAL_ANATOMY))


def _best_senses(
    matches: Array, confidences: Array, preferred: Array | None, hierarchy: AncestorArrays
) -> tuple[Array, Array]:
    """The rows of each phrase's best concepts, in the order of the text, and a mask of each one's first.

    Concepts are ranked by confidence, then by `preferred`, then by whether the phrase is their name. Among
    equals the broadest comes first, since it claims the least.
    """
    rows = np.flatnonzero(confidences)
    columns = {name: matches[name][rows] for name in ("first", "tokens", "concept")}
    is_preferred = True if preferred is None else preferred[columns["concept"]]
    priority = 4 * np.round(1000 * confidences[rows]) + 2 * is_preferred + matches["is_name"][rows]
    nodes = hierarchy.node[columns["concept"]]
    ancestor_counts = hierarchy.starts[nodes + 1] - hierarchy.starts[nodes]
    columns |= {"cost": -priority, "ancestors": np.where(nodes < 0, np.inf, ancestor_counts)}
    by_phrase_then_best = [
        (name, "ascending") for name in ("first", "tokens", "cost", "ancestors", "concept")
    ]
    order = as_numpy(pc.sort_indices(pa.record_batch(columns), by_phrase_then_best))
    priority = priority[order]

    def changes(column: str) -> Array:
        return np.asarray(np.diff(columns[column][order], prepend=-1) != 0)

    begins_phrase = changes("first") | changes("tokens")
    is_best = priority == priority[begins_phrase][np.cumsum(begins_phrase) - 1]
    is_best &= begins_phrase | changes("concept")
    return rows[order[is_best]], begins_phrase[is_best]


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
    if Form.PUNCTUATED.value in (match["form"], rival["form"]) and not _is_inside(rival, match):
        # "Blood pressure, pulse" does not mention "Pressure, Pulse".
        return bool(match["form"] == Form.PUNCTUATED)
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
    vocabulary = snapshot.vocabulary
    index = open_term_index(vocabulary)

    def build() -> dict[str, Array]:
        punctuated = index_punctuated(index, vocabulary.terms())
        return punctuated._asdict() | {"key_filter": make_key_filter(index.keys)}

    arrays = cached_arrays(vocabulary.load, "mentions", build)
    key_filter = arrays.pop("key_filter")
    ancestry = snapshot.ancestry
    hierarchy = AncestorArrays(ancestry.node, ancestry.starts, ancestry.ancestors)
    return SpanFinder(index, hierarchy, key_filter, PunctuatedTerms(**arrays))
