"""Finding every phrase of a text that has the words of a term, in any order.

The term index keys each term by the sum of its stems' hashes, a bag-of-words hash. Each run of up to
`MAX_WORDS` words is hashed the same way and looked up: as written, without its fillers, and with one word
substituted. Then coordination is expanded: a match next to "and" or "or" shares words with the other
conjuncts.

The method is filter and verify. One pass proposes the phrases whose hashes pass a Bloom filter, and another
compares these candidates with the terms, word by word.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array, Numbers, frozen, inlined, kernel, spans
from umlsim.arrays.hashing import hash_strings
from umlsim.text.normalise import is_function_word
from umlsim.text.prose import Prose, WordRole, Words
from umlsim.text.term_index import ACRONYM, NAME, TermIndex
from umlsim.text.tokens import Gap

MAX_WORDS = 12
MAX_TOKENS = 40
"""The farthest that a phrase's last token may be from its first. Its tokens must fit a 64-bit mask."""
MAX_CONJUNCT_TOKENS = 4
MAX_CONJUNCTS = 5
MAX_SENSES = 8
JOINED_SCORE = 0.98


class Likeness(IntEnum):
    """How a phrase compares with a term, worst first."""

    SUBSTITUTED = 0
    """One word is replaced by a synonym, a related form or a spelling correction."""
    DERIVED = 1
    """The stems are the same."""
    REORDERED = 2
    SAME = 3


class Form(IntEnum):
    """How a phrase's words are arranged in its text."""

    CONTIGUOUS = 0
    FILLERS_SKIPPED = 1
    COORDINATED = 2
    PUNCTUATED = 3
    """With a comma, a bracket or the like wherever the term has one."""


MATCH = np.dtype(
    [
        ("key", np.uint64),  # the bag-of-words hash
        ("tokens", np.int64),  # bit i is set if the token `first + i` is one of the phrase's words
        ("conjunct", np.int64),  # likewise, for the words that a coordinated phrase does not share
        ("first", np.int64),  # token
        ("last", np.int64),
        ("concept", np.int32),
        ("term", np.int32),
        ("score", np.float32),  # of the substitution, or 1
        ("size", np.int8),  # in words
        ("likeness", np.int8),
        ("form", np.int8),
        ("is_name", np.bool_),
    ],
    align=True,
)


class _Filter(NamedTuple):
    stem_hashes: Array
    bits: Array
    """A Bloom filter of the index's keys, with one hash."""


class _TermArrays(NamedTuple):
    """The arrays of a `TermIndex` that verification reads."""

    starts: Array
    words: Numbers
    concepts: Numbers
    flags: Array
    concept_starts: Array
    word_stems: Numbers
    is_function_word: Array


class _Output(NamedTuple):
    candidates: Array
    """Records of type `MATCH` that have no term yet."""
    total: Array
    """The number of candidates, in an array of one. It keeps counting when `candidates` is full."""
    phrase: Array
    """A buffer for the tokens of the current phrase."""


class Matcher:
    def __init__(self, index: TermIndex, key_filter: Array) -> None:
        self._index = index
        self._filter = _Filter(frozen(hash_strings(index.stems)), frozen(key_filter))
        self._terms = _TermArrays(
            starts=frozen(index.term_starts),
            words=frozen(index.term_words),
            concepts=frozen(index.term_concepts),
            flags=frozen(index.term_flags),
            concept_starts=frozen(index.concept_starts),
            word_stems=frozen(index.word_stems),
            is_function_word=frozen(is_function_word(index.words)),
        )

    def find(self, prose: Prose, words: Words, tokens: range, inexact: bool, also: Array) -> Array:
        """`also`, and the matches among the tokens of whole texts. They may overlap, or repeat a phrase."""

        def verified(propose: Callable[..., None], *arguments: object) -> Array:
            capacity = len(tokens) + 16
            while True:
                phrase = np.empty(MAX_TOKENS + 1, np.int64)
                output = _Output(np.empty(capacity, MATCH), np.zeros(1, np.int64), phrase)
                propose(self._filter, prose, words, *arguments, output)
                if output.total[0] <= capacity:
                    return self._verified(prose, words, output.candidates[: output.total[0]])
                capacity = 2 * output.total[0]

        parts = [also, verified(_propose_runs, tokens.start, tokens.stop, inexact)]
        if inexact:
            parts.append(verified(_propose_conjuncts, parts[-1]))
        return np.concatenate([part.view(np.uint8) for part in parts]).view(MATCH)  # bytes are copied faster

    def _verified(self, prose: Prose, words: Words, candidates: Array) -> Array:
        """A match for each candidate and each concept that has a term with its words."""
        keys = pa.array(candidates["key"]).dictionary_encode()
        offsets, terms = self._index.terms_under(keys.dictionary.to_numpy(), MAX_SENSES)
        key_of_candidate = keys.indices.to_numpy()
        counts = np.diff(offsets)[key_of_candidate]
        matches = candidates.repeat(counts)
        matches["term"] = terms[spans(offsets[key_of_candidate], counts)]
        return matches[: _verify(self._terms, prose, words, matches)]


@kernel
def make_key_filter(keys: Array) -> Array:
    size = 1 << 10
    while size < 4 * len(keys):
        size *= 2
    bits = np.zeros(size, np.uint8)
    for key in keys:
        bits[(key >> np.uint64(3)) & np.uint64(size - 1)] |= 1 << (key & np.uint64(7))
    return bits


@inlined
def _likeness(terms: _TermArrays, prose: Prose, words: Words, phrase: Array, term: int) -> int:
    """How a phrase compares with a term, or -1 if their stems differ."""
    size = 0
    likeness = Likeness.SAME.value
    for word in terms.words[terms.starts[term] : terms.starts[term + 1]]:
        if terms.is_function_word[word]:
            continue
        best = -1
        for place in range(len(phrase)):
            own = prose.words[phrase[place]]
            if words.numbers[own] == word:
                best = max(best, Likeness.SAME.value if place == size else Likeness.REORDERED.value)
            elif words.stems[own] == terms.word_stems[word]:
                best = max(best, Likeness.DERIVED.value)
        likeness = min(likeness, best)
        size += 1
    return likeness if size == len(phrase) else -1


@inlined
def _has_function_words(
    terms: _TermArrays, prose: Prose, words: Words, phrase: Array, form: int, term: int
) -> bool:
    """Whether a term has each preposition and conjunction that stands between the phrase's words."""
    for token in range(phrase[0], phrase[-1]):
        word = prose.words[token]
        role = words.roles[word]
        if role == WordRole.PREPOSITION or (role == WordRole.CONJUNCTION and form != Form.COORDINATED):
            found = False
            for own in terms.words[terms.starts[term] : terms.starts[term + 1]]:
                found |= own == words.numbers[word]
            if not found:
                return False
    return True


@inlined
def _closest_term(
    terms: _TermArrays, prose: Prose, words: Words, phrase: Array, match: Any
) -> tuple[int, int]:
    """The term of the match's concept that is most like the phrase, and their likeness, which may be -1."""
    term = match["term"]
    if match["score"] < 1:
        is_acronym = terms.flags[term] & ACRONYM
        fits = not is_acronym and _has_function_words(terms, prose, words, phrase, match["form"], term)
        return term, Likeness.SUBSTITUTED.value if fits else -1
    has_acronym = False
    for token in phrase:
        has_acronym |= words.is_acronym[prose.words[token]]
    closest = term
    best = -1
    # The index keys only the first of a concept's terms with these stems. A later one may be closer.
    for other in range(term, terms.concept_starts[terms.concepts[term] + 1]):
        if terms.flags[other] & ACRONYM and not has_acronym:
            continue
        likeness = _likeness(terms, prose, words, phrase, other)
        if likeness > best and _has_function_words(terms, prose, words, phrase, match["form"], other):
            closest = other
            best = likeness
        if best == Likeness.SAME:
            break
    return closest, best


@kernel
def _verify(terms: _TermArrays, prose: Prose, words: Words, matches: Array) -> int:
    """Complete the candidates that do fit their concept, move them to the front, and return their number."""
    buffer = np.empty(MAX_TOKENS + 1, np.int64)
    count = 0
    for match in matches:
        size = 0
        for token in range(match["first"], match["last"] + 1):
            buffer[size] = token
            size += match["tokens"] >> (token - match["first"]) & 1
        term, likeness = _closest_term(terms, prose, words, buffer[:size], match)
        if likeness >= 0:
            match["term"] = term
            match["concept"] = terms.concepts[term]
            match["likeness"] = likeness
            match["is_name"] = terms.flags[term] & NAME != 0
            matches[count] = match
            count += 1
    return count


class _Bag(NamedTuple):
    """A summary of the first `size` words of the current phrase."""

    size: int
    tokens: int
    """As in `MATCH`."""
    key: np.uint64
    """The sum of the hashes of its distinct stems."""
    unknown_count: int
    """Of the words that no term has."""
    content_count: int
    """Of the words that are not stop words."""


@inlined
def _empty_bag() -> _Bag:
    return _Bag(0, 0, np.uint64(0), 0, 0)


@inlined
def _with_token(bag: _Bag, token: int, known: _Filter, prose: Prose, words: Words, phrase: Array) -> _Bag:
    """Add a token to the phrase, and return the phrase's new summary."""
    phrase[bag.size] = token
    word = prose.words[token]
    stem = words.stems[word]
    is_new_stem = stem >= 0
    for earlier in range(bag.size):
        is_new_stem &= words.stems[prose.words[phrase[earlier]]] != stem
    return _Bag(
        bag.size + 1,
        bag.tokens | 1 << (token - phrase[0]),
        bag.key + known.stem_hashes[stem] if is_new_stem else bag.key,
        bag.unknown_count + (stem < 0),
        bag.content_count + (not words.is_stop[word]),
    )


@inlined
def _propose(known: _Filter, bag: _Bag, form: int, key: np.uint64, score: float, output: _Output) -> None:
    """Record the phrase as a candidate, if some term may have this key."""
    place = (key >> np.uint64(3)) & np.uint64(len(known.bits) - 1)
    if bag.content_count == 0 or not known.bits[place] >> (key & np.uint64(7)) & np.uint64(1):
        return
    if output.total[0] < len(output.candidates):
        candidate = output.candidates[output.total[0]]
        candidate["key"] = key
        candidate["tokens"] = bag.tokens
        candidate["conjunct"] = 0
        candidate["first"] = output.phrase[0]
        candidate["last"] = output.phrase[bag.size - 1]
        candidate["score"] = score
        candidate["size"] = bag.size
        candidate["form"] = form
    output.total[0] += 1


@inlined
def _look_up(
    known: _Filter, prose: Prose, words: Words, bag: _Bag, form: int, inexact: bool, output: _Output
) -> None:
    """Propose the phrase as it stands and, if `inexact`, with each substitution of one word."""
    if bag.unknown_count == 0:
        _propose(known, bag, form, bag.key, 1.0, output)
    for place in range(bag.size if inexact else 0):
        token = output.phrase[place]
        word = prose.words[token]
        stem = words.stems[word]
        rest = bag.key - known.stem_hashes[stem] if stem >= 0 else bag.key
        unknown_others = bag.unknown_count - (stem < 0)
        # A substitution needs the support of another word, and a number or a stop word gives none.
        has_context = bag.content_count > (0 if words.is_stop[word] else 1)
        if unknown_others == 0 and has_context:
            for option in range(words.option_offsets[word], words.option_offsets[word + 1]):
                substituted = rest + known.stem_hashes[words.option_stems[option]]
                _propose(known, bag, form, substituted, words.option_scores[option], output)
        if prose.joined_stems[token] >= 0 and place + 1 < bag.size and output.phrase[place + 1] == token + 1:
            next_stem = words.stems[prose.words[token + 1]]
            if unknown_others == (next_stem < 0):
                joined = rest + known.stem_hashes[prose.joined_stems[token]]
                joined -= known.stem_hashes[next_stem] if next_stem >= 0 else np.uint64(0)
                _propose(known, bag, form, joined, JOINED_SCORE, output)


@inlined
def _can_start(prose: Prose, words: Words, token: int) -> bool:
    if prose.gaps[token] == Gap.NOTHING or words.roles[prose.words[token]] > WordRole.FILLER:
        return False
    return not (prose.gaps[token] == Gap.HYPHEN and words.is_prefix[prose.words[token - 1]])


@inlined
def _gap_after(prose: Prose, token: int) -> int:
    gap: int = prose.gaps[token + 1] if token + 1 < len(prose.gaps) else Gap.BREAK.value
    return gap


@inlined
def _try_runs(
    known: _Filter, prose: Prose, words: Words, first: int, form: int, inexact: bool, output: _Output
) -> None:
    """Look up each run of words that starts at a token."""
    bag = _empty_bag()
    replaced_count = 0
    skipped = False
    for token in range(first, first + MAX_TOKENS):
        word = prose.words[token]
        role = words.roles[word]
        gap = _gap_after(prose, token)
        if role == WordRole.FILLER and form == Form.FILLERS_SKIPPED:
            skipped = True
        elif role <= WordRole.FILLER:
            bag = _with_token(bag, token, known, prose, words, output.phrase)
            if words.stems[word] < 0 and not (bag.size > 1 and prose.joined_stems[token - 1] >= 0):
                replaced_count += 1
                has_options = words.option_offsets[word + 1] > words.option_offsets[word]
                if replaced_count > 1 or not (has_options or prose.joined_stems[token] >= 0):
                    return
            if gap != Gap.NOTHING and (skipped or form == Form.CONTIGUOUS):
                _look_up(known, prose, words, bag, form, inexact, output)
        if bag.size == MAX_WORDS or gap >= Gap.COMMA:
            return


@inlined
def _try_conjunct(
    known: _Filter, prose: Prose, words: Words, shared: tuple[int, int], own: tuple[int, int], output: _Output
) -> None:
    """Look up the words of two ranges of tokens together."""
    earlier, later = (shared, own) if shared[0] < own[0] else (own, shared)
    if later[1] - earlier[0] > MAX_TOKENS:
        return
    bag = _empty_bag()
    for first, end in (earlier, later):
        size_before = bag.size
        for token in range(first, end):
            if words.roles[prose.words[token]] == WordRole.CONTENT:
                bag = _with_token(bag, token, known, prose, words, output.phrase)
        if bag.size == size_before:
            return
    count_before = output.total[0]
    _look_up(known, prose, words, bag, Form.COORDINATED.value, True, output)
    for candidate in output.candidates[count_before : output.total[0]]:
        for token in range(max(own[0], candidate["first"]), own[1]):
            candidate["conjunct"] |= bag.tokens & 1 << (token - candidate["first"])


@inlined
def _is_conjunction(prose: Prose, words: Words, token: int) -> bool:
    return bool(words.roles[prose.words[token]] == WordRole.CONJUNCTION)


@inlined
def _share_beginning(
    known: _Filter, prose: Prose, words: Words, first: int, last: int, output: _Output
) -> None:
    """From the match "hypoplasia of the radius", find "hypoplasia of the ... ulna" in "and ulna"."""
    count_before = output.total[0]
    token = last + 1
    for _ in range(MAX_CONJUNCTS):
        is_last_conjunct = False
        while _gap_after(prose, token - 1) <= Gap.COMMA and _is_conjunction(prose, words, token):
            is_last_conjunct = True
            token += 1
        gap = _gap_after(prose, token - 1)
        if gap > Gap.COMMA or not (is_last_conjunct or gap == Gap.COMMA):
            break
        start = token
        while token - start < MAX_CONJUNCT_TOKENS and not _is_conjunction(prose, words, token):
            token += 1
            if (
                words.roles[prose.words[token - 1]] == WordRole.CONTENT
                and _gap_after(prose, token - 1) > Gap.HYPHEN
            ):
                is_phrase_end = _gap_after(prose, token - 1) >= Gap.COMMA or words.is_stop[prose.words[token]]
                for shared_end in range(first + 1, last + 1):
                    # "Short stature and neck stiffness" must not give "short neck". A shared "of" is safe.
                    if is_phrase_end or words.roles[prose.words[shared_end]] == WordRole.LINK:
                        _try_conjunct(known, prose, words, (first, shared_end), (start, token), output)
            if _gap_after(prose, token - 1) >= Gap.COMMA:
                break
        if is_last_conjunct:
            return
    output.total[0] = count_before  # commas with no "and" or "or" after them make no coordination


@inlined
def _share_ending(known: _Filter, prose: Prose, words: Words, first: int, last: int, output: _Output) -> None:
    """From the match "plantar pits", find "palmar ... pits" in "palmar and"."""
    token = first
    has_conjunction = False
    for _ in range(MAX_CONJUNCTS):
        while prose.gaps[token] <= Gap.COMMA and _is_conjunction(prose, words, token - 1):
            has_conjunction = True
            token -= 1
        is_separated = prose.gaps[token] == Gap.COMMA or _is_conjunction(prose, words, token)
        if prose.gaps[token] > Gap.COMMA or not (is_separated and has_conjunction):
            return
        end = token
        while end - token < MAX_CONJUNCT_TOKENS and words.roles[prose.words[token - 1]] <= WordRole.FILLER:
            token -= 1
            if words.roles[prose.words[token]] == WordRole.CONTENT and prose.gaps[token] > Gap.HYPHEN:
                for shared_start in range(first + 1, last + 1):
                    _try_conjunct(known, prose, words, (shared_start, last + 1), (token, end), output)
            if prose.gaps[token] >= Gap.COMMA:
                break
        if token == end:
            return


@kernel
def _propose_runs(
    known: _Filter, prose: Prose, words: Words, first: int, end: int, inexact: bool, output: _Output
) -> None:
    for token in range(first, end):
        if _can_start(prose, words, token):
            _try_runs(known, prose, words, token, Form.CONTIGUOUS.value, inexact, output)
            if inexact and words.roles[prose.words[token]] == WordRole.CONTENT:
                _try_runs(known, prose, words, token, Form.FILLERS_SKIPPED.value, inexact, output)


@kernel
def _propose_conjuncts(known: _Filter, prose: Prose, words: Words, matches: Array, output: _Output) -> None:
    previous = (-1, -1)
    for match in matches:
        first = match["first"]
        last = match["last"]
        if match["size"] > 1 and (first, last) != previous:
            previous = (first, last)
            _share_beginning(known, prose, words, first, last, output)
            _share_ending(known, prose, words, first, last, output)
