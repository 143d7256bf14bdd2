"""Finding every phrase of a text that has the words of a term, in any order.

The term index keys each term by the sum of its stems' hashes, a bag-of-words hash. Each run of up to
`MAX_WORDS` words is hashed the same way and looked up: as written, without its fillers, and with one word
substituted. Then coordination is expanded: a match next to "and" or "or" shares words with the other
conjuncts.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from umlsim.arrays.compiled import Array, Numbers, inlined, kernel
from umlsim.text.prose import Gap, Prose, WordRole, Words
from umlsim.text.term_index import ACRONYM, NAME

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


MATCH = np.dtype(
    [
        ("first", np.int64),  # token
        ("last", np.int64),
        ("tokens", np.int64),  # bit i is set if the token `first + i` is one of the phrase's words
        ("conjunct", np.int64),  # likewise, for the words that a coordinated phrase does not share
        ("size", np.int32),  # in words
        ("concept", np.int32),
        ("term", np.int32),
        ("likeness", np.int8),
        ("form", np.int8),
        ("is_name", np.bool_),
        ("score", np.float32),  # of the substitution, or 1
    ],
    align=True,
)


class Terms(NamedTuple):
    """The arrays of a `TermIndex` that matching reads, and three that are derived from it."""

    keys: Array
    key_terms: Numbers
    term_starts: Array
    term_words: Numbers
    term_concepts: Numbers
    term_flags: Array
    concept_starts: Array
    word_stems: Numbers
    stem_hashes: Array
    is_function_word: Array
    key_filter: Array
    """A Bloom filter with one hash, which avoids nearly all binary searches of `keys`."""


class _Output(NamedTuple):
    matches: Array
    total: Array
    """The number of matches, in an array of one. It keeps counting when `matches` is full."""
    phrase: Array
    """A buffer for the tokens of the current phrase."""


@kernel
def make_key_filter(keys: Array) -> Array:
    size = 1 << 10
    while size < 4 * len(keys):
        size *= 2
    bits = np.zeros(size, np.uint8)
    for key in keys:
        bits[(key >> np.uint64(3)) & np.uint64(size - 1)] |= 1 << (key & np.uint64(7))
    return bits


def find_matches(terms: Terms, prose: Prose, words: Words, texts: range, inexact: bool) -> Array:
    """The matches in some texts, as records of type `MATCH`. They may overlap, and repeat a phrase."""
    first_token = prose.offsets[texts.start]
    end_token = prose.offsets[texts.stop]
    capacity = end_token - first_token + 16
    while True:
        output = _Output(np.empty(capacity, MATCH), np.zeros(1, np.int64), np.empty(MAX_TOKENS + 1, np.int64))
        _match_all(terms, prose, words, first_token, end_token, inexact, output)
        if output.total[0] <= capacity:
            return output.matches[: output.total[0]].copy()
        capacity = 2 * output.total[0]


@inlined
def _likeness(terms: Terms, prose: Prose, words: Words, phrase: Array, term: int) -> int:
    """How a phrase compares with a term, or -1 if their stems differ."""
    size = 0
    likeness = Likeness.SAME.value
    for word in terms.term_words[terms.term_starts[term] : terms.term_starts[term + 1]]:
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
    terms: Terms, prose: Prose, words: Words, phrase: Array, form: int, term: int
) -> bool:
    """Whether a term has each preposition and conjunction that stands between the phrase's words."""
    for token in range(phrase[0], phrase[-1]):
        word = prose.words[token]
        role = words.roles[word]
        if role == WordRole.PREPOSITION or (role == WordRole.CONJUNCTION and form != Form.COORDINATED):
            found = False
            for own in terms.term_words[terms.term_starts[term] : terms.term_starts[term + 1]]:
                found |= own == words.numbers[word]
            if not found:
                return False
    return True


@inlined
def _may_be_key(terms: Terms, key: np.uint64) -> bool:
    place = (key >> np.uint64(3)) & np.uint64(len(terms.key_filter) - 1)
    return bool(terms.key_filter[place] >> (key & np.uint64(7)) & np.uint64(1))


@kernel
def _record(
    terms: Terms,
    prose: Prose,
    words: Words,
    size: int,
    form: int,
    key: np.uint64,
    score: float,
    output: _Output,
) -> None:
    """Record a match for each concept that has a term with this key."""
    phrase = output.phrase[:size]
    tokens = 0
    is_all_stop_words = True
    has_acronym = False
    for token in phrase:
        tokens |= 1 << (token - phrase[0])
        is_all_stop_words &= words.is_stop[prose.words[token]]
        has_acronym |= words.is_acronym[prose.words[token]]
    if is_all_stop_words:
        return
    first_place = int(np.searchsorted(terms.keys, key))
    for place in range(first_place, min(first_place + MAX_SENSES, len(terms.keys))):
        if terms.keys[place] != key:
            break
        term = terms.key_terms[place]
        concept = terms.term_concepts[term]
        likeness = -1
        if score < 1:
            is_acronym = terms.term_flags[term] & ACRONYM
            if not is_acronym and _has_function_words(terms, prose, words, phrase, form, term):
                likeness = Likeness.SUBSTITUTED.value
        else:
            # The index keys only the first of a concept's terms with these stems. Another may be closer.
            for other in range(term, terms.concept_starts[concept + 1]):
                if terms.term_flags[other] & ACRONYM and not has_acronym:
                    continue
                other_likeness = _likeness(terms, prose, words, phrase, other)
                if other_likeness > likeness and _has_function_words(
                    terms, prose, words, phrase, form, other
                ):
                    term = other
                    likeness = other_likeness
                if likeness == Likeness.SAME:
                    break
        if likeness < 0:
            continue
        if output.total[0] < len(output.matches):
            match = output.matches[output.total[0]]
            match["first"] = phrase[0]
            match["last"] = phrase[-1]
            match["tokens"] = tokens
            match["conjunct"] = 0
            match["size"] = size
            match["concept"] = concept
            match["term"] = term
            match["likeness"] = likeness
            match["form"] = form
            match["is_name"] = terms.term_flags[term] & NAME != 0
            match["score"] = score
        output.total[0] += 1


@inlined
def _bag_key(terms: Terms, prose: Prose, words: Words, phrase: Array, size: int) -> tuple[np.uint64, int]:
    """The sum of the hashes of a phrase's distinct stems, and how many of its words no term has."""
    key = np.uint64(0)
    unknown_count = 0
    for place in range(size):
        stem = words.stems[prose.words[phrase[place]]]
        unknown_count += stem < 0
        is_repeat = False
        for earlier in range(place):
            is_repeat |= words.stems[prose.words[phrase[earlier]]] == stem
        if stem >= 0 and not is_repeat:
            key += terms.stem_hashes[stem]
    return key, unknown_count


@kernel
def _look_up(terms: Terms, prose: Prose, words: Words, size: int, form: int, output: _Output) -> None:
    """Look up the phrase as it stands, and with each substitution of one word."""
    key, unknown_count = _bag_key(terms, prose, words, output.phrase, size)
    if unknown_count == 0 and _may_be_key(terms, key):
        _record(terms, prose, words, size, form, key, 1.0, output)

    content_count = 0
    for token in output.phrase[:size]:
        content_count += not words.is_stop[prose.words[token]]
    for place in range(size):
        token = output.phrase[place]
        word = prose.words[token]
        stem = words.stems[word]
        rest = key - terms.stem_hashes[stem] if stem >= 0 else key
        unknown_others = unknown_count - (stem < 0)
        # A substitution needs the support of another word, and a number or a stop word gives none.
        has_context = content_count > (0 if words.is_stop[word] else 1)
        if unknown_others == 0 and has_context:
            for option in range(words.option_offsets[word], words.option_offsets[word + 1]):
                substituted = rest + terms.stem_hashes[words.option_stems[option]]
                if _may_be_key(terms, substituted):
                    _record(terms, prose, words, size, form, substituted, words.option_scores[option], output)
        if prose.joined_stems[token] >= 0 and place + 1 < size and output.phrase[place + 1] == token + 1:
            next_stem = words.stems[prose.words[token + 1]]
            if unknown_others == (next_stem < 0):
                joined = rest + terms.stem_hashes[prose.joined_stems[token]]
                joined -= terms.stem_hashes[next_stem] if next_stem >= 0 else np.uint64(0)
                if _may_be_key(terms, joined):
                    _record(terms, prose, words, size, form, joined, JOINED_SCORE, output)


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
def _match_runs(
    terms: Terms, prose: Prose, words: Words, first: int, form: int, inexact: bool, output: _Output
) -> None:
    """Try each run of words that starts at a token."""
    size = 0
    unknown_count = 0
    skipped = False
    for token in range(first, first + MAX_TOKENS):
        word = prose.words[token]
        role = words.roles[word]
        if role == WordRole.FILLER and form == Form.FILLERS_SKIPPED:
            skipped = True
        elif role <= WordRole.FILLER:
            output.phrase[size] = token
            size += 1
            if words.stems[word] < 0 and not (size > 1 and prose.joined_stems[token - 1] >= 0):
                unknown_count += 1
                has_options = words.option_offsets[word + 1] > words.option_offsets[word]
                if unknown_count > 1 or not (has_options or prose.joined_stems[token] >= 0):
                    return
            is_new = _gap_after(prose, token) != Gap.NOTHING and (skipped or form == Form.CONTIGUOUS)
            # Testing the filter here spares a call, which costs more than the test.
            may_substitute = inexact and size > 1
            if is_new and (
                may_substitute or _may_be_key(terms, _bag_key(terms, prose, words, output.phrase, size)[0])
            ):
                _look_up(terms, prose, words, size, form, output)
        if size == MAX_WORDS or _gap_after(prose, token) >= Gap.COMMA:
            return


@inlined
def _try_conjunct(
    terms: Terms, prose: Prose, words: Words, shared: tuple[int, int], own: tuple[int, int], output: _Output
) -> None:
    """Look up the words of two ranges of tokens together."""
    size = 0
    earlier, later = (shared, own) if shared[0] < own[0] else (own, shared)
    if later[1] - earlier[0] > MAX_TOKENS:
        return
    for first, end in (earlier, later):
        size_before = size
        for token in range(first, end):
            if words.roles[prose.words[token]] == WordRole.CONTENT:
                output.phrase[size] = token
                size += 1
        if size == size_before:
            return
    count_before = output.total[0]
    _look_up(terms, prose, words, size, Form.COORDINATED.value, output)
    for number in range(count_before, min(output.total[0], len(output.matches))):
        match = output.matches[number]
        for token in range(max(own[0], match["first"]), own[1]):
            match["conjunct"] |= match["tokens"] & 1 << (token - match["first"])


@inlined
def _is_conjunction(prose: Prose, words: Words, token: int) -> bool:
    return bool(words.roles[prose.words[token]] == WordRole.CONJUNCTION)


@kernel
def _share_beginning(
    terms: Terms, prose: Prose, words: Words, first: int, last: int, output: _Output
) -> None:
    """From the match "hypoplasia of the radius", find "hypoplasia of the ... ulna" in "and ulna"."""
    count_before = output.total[0]
    token = last + 1
    for _ in range(MAX_CONJUNCTS):
        is_last_conjunct = False
        while _gap_after(prose, token - 1) < Gap.BREAK and _is_conjunction(prose, words, token):
            is_last_conjunct = True
            token += 1
        gap = _gap_after(prose, token - 1)
        if gap == Gap.BREAK or not (is_last_conjunct or gap == Gap.COMMA):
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
                        _try_conjunct(terms, prose, words, (first, shared_end), (start, token), output)
            if _gap_after(prose, token - 1) >= Gap.COMMA:
                break
        if is_last_conjunct:
            return
    output.total[0] = count_before  # commas with no "and" or "or" after them make no coordination


@kernel
def _share_ending(terms: Terms, prose: Prose, words: Words, first: int, last: int, output: _Output) -> None:
    """From the match "plantar pits", find "palmar ... pits" in "palmar and"."""
    token = first
    has_conjunction = False
    for _ in range(MAX_CONJUNCTS):
        while prose.gaps[token] < Gap.BREAK and _is_conjunction(prose, words, token - 1):
            has_conjunction = True
            token -= 1
        is_separated = prose.gaps[token] == Gap.COMMA or _is_conjunction(prose, words, token)
        if prose.gaps[token] == Gap.BREAK or not (is_separated and has_conjunction):
            return
        end = token
        while end - token < MAX_CONJUNCT_TOKENS and words.roles[prose.words[token - 1]] <= WordRole.FILLER:
            token -= 1
            if words.roles[prose.words[token]] == WordRole.CONTENT and prose.gaps[token] > Gap.HYPHEN:
                for shared_start in range(first + 1, last + 1):
                    _try_conjunct(terms, prose, words, (shared_start, last + 1), (token, end), output)
            if prose.gaps[token] >= Gap.COMMA:
                break
        if token == end:
            return


@kernel
def _match_all(
    terms: Terms, prose: Prose, words: Words, first_token: int, end_token: int, inexact: bool, output: _Output
) -> None:
    for token in range(first_token, end_token):
        if _can_start(prose, words, token):
            _match_runs(terms, prose, words, token, Form.CONTIGUOUS.value, inexact, output)
            if inexact and words.roles[prose.words[token]] == WordRole.CONTENT:
                _match_runs(terms, prose, words, token, Form.FILLERS_SKIPPED.value, inexact, output)
    if not inexact:
        return
    previous = (-1, -1)
    for number in range(min(output.total[0], len(output.matches))):
        match = output.matches[number]
        if match["size"] > 1 and (match["first"], match["last"]) != previous:
            previous = (match["first"], match["last"])
            _share_beginning(terms, prose, words, match["first"], match["last"], output)
            _share_ending(terms, prose, words, match["first"], match["last"], output)
