"""The concepts whose terms best match texts, word by word and in any order.

Matching is weighted token overlap, with two ratios: the share of the text's weight that the term covers
(recall), and the share of the term's weight that the text covers (precision). The score is their weighted
harmonic mean, an F-measure.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from umlsim.arrays import hashing
from umlsim.arrays.compiled import Array, Numbers, frozen, in_parts, inlined, kernel, offsets_of
from umlsim.arrays.strings import as_texts
from umlsim.text.normalise import read_words
from umlsim.text.term_index import TermIndex, bag_keys, bags_of, letter_keys
from umlsim.text.tokens import Tokens, Written
from umlsim.text.typed_words import TypedWords, Way, read_typed, split_joined_words

MAX_WORDS = 60
"""A text's distinct words beyond these are not read."""
MAX_EXACT_TERMS = 200
TEXTS_PER_THREAD = 200

_EVIDENCE_FIELDS = (
    "score",
    "text_share",
    "term_share",
    "concept_share",  # the text's share that any of the concept's terms covers
    "typo_share",  # the text's share that is matched by a spelling correction
    "root_share",  # likewise, by a common root
    "synonym_share",
    "opposite_share",
    "other_form_share",  # by another inflection
    "same_letters",
    "same_words",
    "text_words_missed",
    "term_words_missed",
    "text_markers_missed",
    "term_markers_missed",
    "name_markers_missed",
    "terms_as_good",
)
EVIDENCE = np.dtype([(name, np.float32) for name in _EVIDENCE_FIELDS])


class Effort(NamedTuple):
    text_emphasis: float
    """The weight of the text's share in a score. The term's share has the rest."""
    terms_per_stem: int
    """How many of a stem's terms are tried, the lightest first."""
    cutoff: float
    """Matches below this share of the best one's score may be left out."""


LINKING = Effort(text_emphasis=0.45, terms_per_stem=1500, cutoff=0.55)
TYPING = Effort(text_emphasis=0.92, terms_per_stem=20_000, cutoff=0.0)


@dataclass(frozen=True)
class Matches:
    """A row for each text and concept, by text and then best first."""

    rows: Array
    concepts: Numbers
    terms: Numbers
    evidence: Array
    """Records of type `EVIDENCE`."""
    matched: Array
    """Bit `i` is set if the term accounts for the text's `i`th word."""
    written: Written
    typed: TypedWords

    @property
    def scores(self) -> Array:
        """From 0 to 1."""
        return self.column("score")

    def column(self, name: str) -> Array:
        return self.evidence[name]


class _Terms(NamedTuple):
    """The parts of a `TermIndex` that the kernels read."""

    starts: Array
    words: Numbers
    weights: Array
    concepts: Numbers
    concept_starts: Array
    word_stems: Numbers
    stem_weights: Array
    markers: Array
    generic: Array
    posting_starts: Array
    postings: Numbers


class _Queries(NamedTuple):
    """Each text's distinct words, heaviest first, with what they may stand for."""

    starts: Array
    words: Numbers
    positions: Array
    numbers: Numbers
    weights: Array
    markers: Array
    option_starts: Array
    option_stems: Numbers
    option_scores: Array
    option_ways: Array
    bag_starts: Array
    bag_terms: Numbers
    letter_starts: Array
    letter_terms: Numbers


class _Scratch(NamedTuple):
    option_of_stem: Numbers
    """The current text's best option for each stem, or -1."""
    place_of_stem: Array
    """Which of the text's words that option belongs to."""
    option_of_place: Numbers
    """For each of the text's words, its best option in the current term, or -1."""


def search_terms(
    index: TermIndex, texts: pa.Array, k: int, allowed: Array | None = None, effort: Effort = LINKING
) -> Matches:
    """Up to `k` concepts for each text, among those that `allowed` marks."""
    written = split_joined_words(index, read_words(as_texts(texts)))
    typed = read_typed(index, written.words, typing=effort is TYPING)
    asked = _prepare(index, written, typed)
    arrays = (
        *(index.term_starts, index.term_words, index.term_weights, index.term_concepts),
        *(index.concept_starts, index.word_stems, index.weights, index.markers, index.generic),
        *(index.posting_starts, index.postings),
    )
    terms = _Terms(*map(frozen, arrays))
    mask = frozen(np.zeros(0, np.bool_) if allowed is None else allowed)
    found = np.full((len(written), k), -1, np.int32)
    evidence = np.zeros((len(written), k), EVIDENCE)
    matched = np.zeros((len(written), k), np.int64)

    def work(part: slice) -> None:
        scratch = _Scratch(
            np.full(len(index.stems), -1, np.int32),
            np.zeros(len(index.stems), np.uint8),
            np.zeros(MAX_WORDS, np.int32),
        )
        _search(terms, asked, mask, effort, scratch, part.start, found[part], evidence[part], matched[part])

    in_parts(work, len(written), TEXTS_PER_THREAD)
    rows, places = np.nonzero(found >= 0)
    best_terms = found[rows, places]
    concepts = index.term_concepts[best_terms]
    return Matches(rows, concepts, best_terms, evidence[rows, places], matched[rows, places], written, typed)


def _prepare(index: TermIndex, written: Written, typed: TypedWords) -> _Queries:
    encoded = typed.stems.dictionary_encode()
    token_stems = encoded.indices.to_numpy()[written.ids]
    token_weights = typed.weights[written.ids]
    bags = bags_of(written.offsets, token_stems, token_weights > 0, len(encoded.dictionary))
    same_bag = index.terms_under(bag_keys(bags, hashing.hash_strings(encoded.dictionary)), MAX_EXACT_TERMS)
    same_letters = index.terms_under(
        letter_keys(Tokens(written.offsets, written.ids, typed.normal)), MAX_EXACT_TERMS
    )

    owners = written.owners()
    _, tokens = np.unique(owners.astype(np.int64) << 32 | token_stems, return_index=True)
    tokens = tokens[token_weights[tokens] > 0]
    tokens = tokens[np.lexsort((tokens, -token_weights[tokens], owners[tokens]))]
    tokens = tokens[np.arange(len(tokens)) - np.searchsorted(owners[tokens], owners[tokens]) < MAX_WORDS]
    arrays: tuple[Array, ...] = (
        offsets_of(np.bincount(owners[tokens], minlength=len(written))),
        written.ids[tokens],
        np.minimum(tokens - written.offsets[owners[tokens]], 62),
        *(typed.numbers, typed.weights, typed.markers),
        *(typed.option_starts, typed.option_stems, typed.option_scores, typed.option_ways),
        *same_bag,
        *same_letters,
    )
    return _Queries(*map(frozen, arrays))


@inlined
def _harmonic_mean(text_share: float, term_share: float, emphasis: float) -> float:
    return text_share * term_share / (emphasis * term_share + (1 - emphasis) * text_share + 1e-9)


@inlined
def _shares(
    terms: _Terms, texts: _Queries, scratch: _Scratch, words: Numbers, term: int
) -> tuple[float, float]:
    """The text's weight that a term matches, and the term's share that is matched."""
    for place in range(len(words)):
        scratch.option_of_place[place] = -1
    for at in range(terms.starts[term], terms.starts[term + 1]):
        stem = terms.word_stems[terms.words[at]]
        option = scratch.option_of_stem[stem]
        if option >= 0:
            place = scratch.place_of_stem[stem]
            other = scratch.option_of_place[place]
            if other < 0 or texts.option_scores[option] > texts.option_scores[other]:
                scratch.option_of_place[place] = option
    text_weight = term_weight = 0.0
    for place in range(len(words)):
        option = scratch.option_of_place[place]
        if option >= 0:
            text_weight += texts.option_scores[option] * texts.weights[words[place]]
            term_weight += texts.option_scores[option] * terms.stem_weights[texts.option_stems[option]]
    return text_weight, min(term_weight / (terms.weights[term] + 1e-9), 1.0)


@inlined
def _push_top_k(terms: _Terms, found: Numbers, scores: Array, term: int, score: float) -> None:
    """Insert a term into the sorted top k, keeping only the best term of each concept."""
    if score <= scores[-1]:
        return
    place = 0
    while (
        place < len(found) - 1 and found[place] >= 0 and terms.concepts[found[place]] != terms.concepts[term]
    ):
        place += 1
    if score > scores[place]:
        while place > 0 and score > scores[place - 1]:
            found[place] = found[place - 1]
            scores[place] = scores[place - 1]
            place -= 1
        found[place] = term
        scores[place] = score


@kernel
def _search(
    terms: _Terms,
    texts: _Queries,
    allowed: Array,
    effort: Effort,
    scratch: _Scratch,
    first_text: int,
    found: Numbers,
    evidence: Array,
    matched: Array,
) -> None:
    scores = np.zeros(found.shape[1])
    for row in range(len(found)):
        text = first_text + row
        words = texts.words[texts.starts[text] : texts.starts[text + 1]]
        for place, word in enumerate(words):
            for option in range(texts.option_starts[word], texts.option_starts[word + 1]):
                stem = texts.option_stems[option]
                other = scratch.option_of_stem[stem]
                if other < 0 or texts.option_scores[option] > texts.option_scores[other]:
                    scratch.option_of_stem[stem] = option
                    scratch.place_of_stem[stem] = place

        scores[:] = 0
        same_letters = texts.letter_terms[texts.letter_starts[text] : texts.letter_starts[text + 1]]
        for exact in same_letters, texts.bag_terms[texts.bag_starts[text] : texts.bag_starts[text + 1]]:
            for term in exact:
                if len(words) and (len(allowed) == 0 or allowed[terms.concepts[term]]):
                    _push_top_k(terms, found[row], scores, term, 1.0)
        _scan_postings(terms, texts, allowed, effort, scratch, words, found[row], scores)
        for rank in range(found.shape[1]):
            if found[row, rank] >= 0:
                found[row, rank], matched[row, rank] = _fill_evidence(
                    terms, texts, effort, scratch, text, found[row, rank], evidence[row, rank]
                )

        for word in words:
            for option in range(texts.option_starts[word], texts.option_starts[word + 1]):
                scratch.option_of_stem[texts.option_stems[option]] = -1


@inlined
def _total_weight(texts: _Queries, words: Numbers) -> float:
    total = 1e-9
    for word in words:
        total += texts.weights[word]
    return total


@inlined
def _heaviest_option(terms: _Terms, texts: _Queries, word: int) -> float:
    heaviest = 0.0
    for option in range(texts.option_starts[word], texts.option_starts[word + 1]):
        heaviest = max(heaviest, texts.option_scores[option] * terms.stem_weights[texts.option_stems[option]])
    return heaviest


@inlined
def _scan_postings(
    terms: _Terms,
    texts: _Queries,
    allowed: Array,
    effort: Effort,
    scratch: _Scratch,
    words: Numbers,
    found: Numbers,
    scores: Array,
) -> None:
    """Scan each word's postings until the upper bound on a score falls below the top k (MaxScore).

    A term that is first seen at some word has none of the earlier words, which bounds both of its shares.
    """
    total = _total_weight(texts, words)
    text_left = total
    term_left = 0.0
    for word in words:
        term_left += _heaviest_option(terms, texts, word)
    for word in words:
        text_left -= texts.weights[word]
        term_left -= _heaviest_option(terms, texts, word)
        for option in range(texts.option_starts[word], texts.option_starts[word + 1]):
            stem = texts.option_stems[option]
            if scratch.option_of_stem[stem] != option or texts.option_scores[option] == 0:
                continue
            text_bound = (text_left + texts.option_scores[option] * texts.weights[word]) / total
            term_bound = term_left + texts.option_scores[option] * terms.stem_weights[stem]
            tried = 0
            for at in range(terms.posting_starts[stem], terms.posting_starts[stem + 1]):
                term = terms.postings[at]
                bound = _harmonic_mean(
                    text_bound, min(term_bound / terms.weights[term], 1.0), effort.text_emphasis
                )
                if bound <= max(scores[-1], effort.cutoff * scores[0]) or tried == effort.terms_per_stem:
                    break
                if len(allowed) == 0 or allowed[terms.concepts[term]]:
                    tried += 1
                    text_weight, term_share = _shares(terms, texts, scratch, words, term)
                    score = _harmonic_mean(text_weight / total, term_share, effort.text_emphasis)
                    _push_top_k(terms, found, scores, term, score)


@kernel
def _fill_evidence(
    terms: _Terms, texts: _Queries, effort: Effort, scratch: _Scratch, text: int, found: int, evidence: Any
) -> tuple[int, int]:
    """Compare a text with all of a concept's terms, and fill `evidence`. Returns the best term, and a bit
    mask of the text's words that it matches.
    """
    words = texts.words[texts.starts[text] : texts.starts[text + 1]]
    same_letters = texts.letter_terms[texts.letter_starts[text] : texts.letter_starts[text + 1]]
    total = _total_weight(texts, words)
    concept = terms.concepts[found]
    in_any_term = np.zeros(len(words))
    best = found
    best_priority = -1.0
    for term in range(terms.concept_starts[concept], terms.concept_starts[concept + 1]):
        text_weight, term_share = _shares(terms, texts, scratch, words, term)
        score = _harmonic_mean(text_weight / total, term_share, effort.text_emphasis)
        for place in range(len(words)):
            option = scratch.option_of_place[place]
            if option >= 0:
                in_any_term[place] = max(in_any_term[place], texts.option_scores[option])
        evidence["terms_as_good"] += score**4
        has_same_letters = False
        for other in same_letters:
            has_same_letters |= other == term
        has_same_words = score > 0.999 and _has_words(terms, texts, words, term)
        priority = max(round(score, 4), has_same_letters) + 0.02 * has_same_letters + 0.01 * has_same_words
        if priority > best_priority:
            best = term
            best_priority = priority
            evidence["same_letters"] = has_same_letters
            evidence["same_words"] = has_same_letters or has_same_words

    if evidence["same_letters"]:
        evidence["score"] = evidence["text_share"] = evidence["term_share"] = evidence["concept_share"] = 1
        return best, -1
    text_weight, term_share = _shares(terms, texts, scratch, words, best)
    evidence["score"] = _harmonic_mean(text_weight / total, term_share, effort.text_emphasis)
    evidence["text_share"] = text_weight / total
    evidence["term_share"] = term_share
    matched = 0
    for place, word in enumerate(words):
        share = texts.weights[word] / total
        evidence["concept_share"] += share * in_any_term[place]
        option = scratch.option_of_place[place]
        way = texts.option_ways[option] if option >= 0 else -1
        evidence["typo_share"] += share * (way == Way.TYPO)
        evidence["root_share"] += share * (way == Way.ROOT)
        evidence["synonym_share"] += share * (way == Way.SYNONYM)
        evidence["opposite_share"] += share * (way == Way.OPPOSITE)
        if way == Way.SAME and not _has_words(terms, texts, words[place : place + 1], best):
            evidence["other_form_share"] += share
        if option < 0 or texts.option_scores[option] == 0:
            evidence["text_markers_missed"] += texts.markers[word]
            evidence["text_words_missed"] += not texts.markers[word]
        else:
            matched |= 1 << texts.positions[texts.starts[text] + place]
    for at in range(terms.starts[best], terms.starts[best + 1]):
        stem = terms.word_stems[terms.words[at]]
        option = scratch.option_of_stem[stem]
        is_matched = option >= 0 and scratch.option_of_place[scratch.place_of_stem[stem]] == option
        if terms.stem_weights[stem] > 0 and not (is_matched and texts.option_scores[option] > 0):
            evidence["term_markers_missed"] += terms.markers[stem]
            evidence["term_words_missed"] += not (terms.markers[stem] or terms.generic[stem])
    name = terms.concept_starts[concept]
    for at in range(terms.starts[name], terms.starts[name + 1]):
        stem = terms.word_stems[terms.words[at]]
        evidence["name_markers_missed"] += terms.markers[stem] and scratch.option_of_stem[stem] < 0
    return best, matched


@inlined
def _has_words(terms: _Terms, texts: _Queries, words: Numbers, term: int) -> bool:
    """Whether a term has each of the text's words in the same normal form."""
    for word in words:
        present = False
        for at in range(terms.starts[term], terms.starts[term + 1]):
            present |= terms.words[at] == texts.numbers[word]
        if not present:
            return False
    return True
