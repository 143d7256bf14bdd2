"""Query expansion: the stems of a vocabulary's terms that each typed word may stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers, kernel, offsets_of, spans
from umlsim.arrays.strings import TEXT, as_numpy
from umlsim.text.normalise import is_acronym, is_function_word, normal_forms, stems
from umlsim.text.term_index import MAX_WEIGHT, PREFIX_BYTES, TermIndex, is_marker
from umlsim.text.tokens import Gap, Written
from umlsim.text.typos import near_words
from umlsim.text.word_lists import normal_words, read_list, stems_by_word

QUALIFIER_WEIGHT = 0.25
"""The share of its weight that a word such as `severe` keeps."""
UNKNOWN_WEIGHT = 0.85 * MAX_WEIGHT
# The score of a match by each kind of expansion.
LISTED_SYNONYM = 0.88
LOOSE_SYNONYM = 0.7
RELATIVE = 0.6  # a stem that is a little longer or shorter
TRUNCATED = 0.75  # an unknown word that is the start of a known one
BEGUN = 0.95  # the start of a word, while the user is still typing
STEM_ONLY = 0.9
"""The score of a stem match when no term has the word itself, which may then be a typo."""
COMMON_WORD = 30
RARE_COMPLETION_COST = 0.15
KNOWN_WORD_TYPO = 0.75
"""The score factor for correcting a word that the vocabulary has, since it is seldom a typo."""
TWO_TYPOS = 0.8
RARE_WORD = 3
MAX_TYPOS = 5
MAX_ROOT_DIFFERENCE = 3
MIN_ROOT = 5
OPPOSED_PREFIXES = {
    ours: theirs
    for pair in ("hyper/hypo", "macro/micro", "tachy/brady", "intra/extra", "pre/post")
    for ours, theirs in permutations(pair.split("/"))
}
_OPPOSED_PREFIX = re.compile("|".join(OPPOSED_PREFIXES))
MIN_PART = 3
MIN_PART_USES = 3
COMPLETIONS = 4
COMPLETIONS_WHILE_TYPING = 60


class Way(IntEnum):
    """How a typed word leads to a stem."""

    SAME = 0
    TYPO = 1
    ROOT = 2
    SYNONYM = 3
    OPPOSITE = 4
    """An antonym. It scores 0, and is evidence against a term that has it."""


_Listed = dict[str, list[tuple[str, float]]]
"""For each stem in a built-in list, other stems with their scores."""


class _Options(NamedTuple):
    words: Array
    stems: Array
    scores: Array
    way: Way


@dataclass(frozen=True)
class TypedWords:
    """Distinct words. Word `w` may stand for `option_stems[option_starts[w]:option_starts[w + 1]]`."""

    normal: pa.LargeStringArray
    stems: pa.LargeStringArray
    numbers: Numbers
    """Each word's place among the index's words, or -1."""
    known: Array
    """Whether any term has the word's stem."""
    weights: Array
    markers: Array
    qualifiers: Array
    option_starts: Array
    option_stems: Numbers
    option_scores: Array
    option_ways: Array


def read_typed(index: TermIndex, written: pa.LargeStringArray, *, typing: bool = False) -> TypedWords:
    """Read distinct words. While a person is `typing`, any word may be the start of a longer one."""
    normal = normal_forms(written)
    own_stems = stems(normal)
    own = index.stem_numbers(own_stems)
    known = own >= 0
    is_content = ~is_function_word(normal)
    # Any short string is near some other, so acronyms are never matched approximately.
    allows_fuzzy = is_content & ~is_acronym(written)

    numbers = index.word_numbers(normal)
    same = _Options(np.flatnonzero(known), own[known], np.where(numbers >= 0, 1, STEM_ONLY)[known], Way.SAME)
    is_rare = (numbers < 0) | (index.word_counts[numbers] <= RARE_WORD)
    is_trusted = ~is_rare if typing else numbers >= 0
    typos = _typos(index, written, normal, np.flatnonzero(allows_fuzzy & (typing | is_rare)), is_trusted)
    options = [same, typos, *_synonyms(index, own_stems, own), *_relatives(index, own_stems, allows_fuzzy)]
    if typing:
        begun = _completions(index, normal, np.arange(len(normal)), COMPLETIONS_WHILE_TYPING, BEGUN)
        uses = index.posting_starts[begun.stems + 1] - index.posting_starts[begun.stems]
        rarity = 1 - np.minimum(np.log1p(uses) / np.log1p(COMMON_WORD), 1)
        options.append(begun._replace(scores=begun.scores - RARE_COMPLETION_COST * rarity))
    else:
        cut_short = np.flatnonzero(~known & allows_fuzzy & (as_numpy(pc.binary_length(normal)) >= 4))
        options.append(_completions(index, normal, cut_short, COMPLETIONS, TRUNCATED))

    opposites = _opposites(index, own_stems)
    options = [*(_without(some, opposites) for some in options), opposites]

    weights = np.full(len(normal), UNKNOWN_WEIGHT, np.float32)
    # Assign in reverse, so that the likeliest correction wins.
    weights[typos.words[::-1]] = index.weights[typos.stems[::-1]]
    weights[known] = index.weights[own[known]]
    is_year = as_numpy(pc.match_substring_regex(normal, r"^(?:19|20)\d\d$"))
    qualifiers = as_numpy(pc.is_in(normal, normal_words("qualifiers"))) | is_year
    weights[qualifiers] *= QUALIFIER_WEIGHT
    weights[~is_content] = 0

    words = np.concatenate([some.words for some in options])
    order = np.argsort(words, kind="stable")
    return TypedWords(
        normal=normal,
        stems=own_stems,
        numbers=numbers,
        known=known,
        weights=weights,
        markers=is_marker(own_stems) & ~is_year,
        qualifiers=qualifiers,
        option_starts=offsets_of(np.bincount(words, minlength=len(normal))),
        option_stems=np.concatenate([some.stems for some in options]).astype(np.int32)[order],
        option_scores=np.concatenate([some.scores for some in options]).astype(np.float32)[order],
        option_ways=np.concatenate([np.full(len(some.words), some.way, np.uint8) for some in options])[order],
    )


def split_joined_words(index: TermIndex, written: Written) -> Written:
    """Split each unknown word that is two known words run together, such as `chestpain`."""
    normal = normal_forms(written.words)
    lengths = as_numpy(pc.binary_length(normal))
    is_plain = as_numpy(pc.match_substring_regex(written.words, rf"^[A-Za-z]{{{2 * MIN_PART + 1},40}}$"))
    tried = np.flatnonzero(is_plain & (index.word_numbers(normal) < 0))
    tried = tried[index.stem_numbers(stems(normal.take(tried))) < 0]
    spelt = written.words.take(tried).to_pylist()
    cuts = [(row, at) for row, word in enumerate(spelt) for at in range(MIN_PART, len(word) - MIN_PART + 1)]
    if not cuts:
        return written
    halves = pa.array([half for row, at in cuts for half in (spelt[row][:at], spelt[row][at:])], TEXT)
    found = index.word_numbers(pc.ascii_lower(halves))
    plural = np.flatnonzero((found < 0) & as_numpy(pc.ends_with(halves, "s")))
    found[plural] = index.word_numbers(normal_forms(halves.take(plural)))
    uses = np.where(found >= 0, index.word_counts[found], 0).reshape(-1, 2).min(axis=1)
    good = np.flatnonzero(uses >= MIN_PART_USES)
    good = good[np.argsort(uses[good], kind="stable")]
    cut_of = np.full(len(lengths), -1)
    cut_of[tried[[cuts[cut][0] for cut in good.tolist()]]] = good  # the commonest pair is written last
    # Prefer a spelling correction to a split.
    words = np.flatnonzero(cut_of >= 0)
    misspelt, _, _ = _likeliest_typos(index, normal.take(words), np.zeros(len(words), np.bool_))
    cut_of[words[misspelt]] = -1

    token_cuts = cut_of[written.ids]
    counts = 1 + (token_cuts >= 0)
    firsts = offsets_of(counts)
    ids, before, starts = (
        np.repeat(column, counts) for column in (written.ids, written.before, written.starts)
    )
    at = firsts[:-1][token_cuts >= 0]
    chosen = token_cuts[token_cuts >= 0]
    ids[at] = len(lengths) + 2 * np.arange(len(at))
    ids[at + 1] = ids[at] + 1
    before[at + 1] = Gap.NOTHING
    starts[at + 1] += np.array([cuts[cut][1] for cut in chosen.tolist()], np.int32)
    all_words = pa.concat_arrays([written.words, halves.take(np.c_[2 * chosen, 2 * chosen + 1].ravel())])
    return Written(firsts[written.offsets], ids, all_words, before, starts)


def _likeliest_typos(index: TermIndex, typed: pa.Array, thorough: Array) -> tuple[Array, Array, Array]:
    """Rows, known words and scores, each row's best first."""
    rows, found, edits = near_words(typed, thorough, index.words, index.deletion_keys, index.deletion_words)

    def differ_within(letters: int) -> Array:
        pair = typed.take(rows), index.words.take(found)
        return as_numpy(pc.not_equal(*(pc.utf8_slice_codeunits(words, 0, letters) for words in pair)))

    # People seldom get the start of a word wrong.
    edits = edits + 0.5 * differ_within(1) + 2 * (edits >= 2) * differ_within(3)
    scores = 1 - edits / (as_numpy(pc.binary_length(typed))[rows] + 2)
    # Two edits turn many a real word into another: `nephrotoxic` and `neurotoxic`.
    scores[edits >= 2] *= TWO_TYPOS
    order = np.lexsort((-index.word_counts[found], -scores, rows))
    order = order[np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < MAX_TYPOS]
    return rows[order], found[order], scores[order]


def _typos(index: TermIndex, written: pa.Array, normal: pa.Array, tried: Array, known: Array) -> _Options:
    # A typo can make a word look plural (`pancreatits`), or hide that it is (`diabetis`).
    spelt = pc.utf8_lower(written)
    ending_in_s = tried[as_numpy(pc.ends_with(spelt, "s"))[tried] & ~known[tried]]
    with_s = spelt.take(ending_in_s)
    is_unchanged = pc.equal(with_s, normal.take(ending_in_s))
    other_forms = pc.if_else(is_unchanged, pc.utf8_slice_codeunits(with_s, 0, -1), with_s)
    words = np.r_[tried, ending_in_s]
    typed = pa.concat_arrays([normal.take(tried), other_forms])
    rows, found, scores = _likeliest_typos(index, typed, ~known[words])
    words = words[rows]
    scores = scores * np.where(known[words], KNOWN_WORD_TYPO, 1)
    return _Options(words, index.word_stems[found], scores, Way.TYPO)


def _synonyms(index: TermIndex, own_stems: pa.Array, own: Numbers) -> list[_Options]:
    known = np.flatnonzero(own >= 0)
    starts = index.substitute_starts[own[known]]
    counts = index.substitute_starts[own[known] + 1] - starts
    at = spans(starts, counts)
    learnt = _Options(
        np.repeat(known, counts), index.substitutes[at], index.substitute_scores[at], Way.SYNONYM
    )

    listed = [_listed_synonyms().get(stem, ()) for stem in own_stems.to_pylist()]
    return [learnt, _from_lists(index, listed, Way.SYNONYM)]


def _opposites(index: TermIndex, own_stems: pa.Array) -> _Options:
    listed: list[Sequence[tuple[str, float]]] = []
    for stem in own_stems.to_pylist():
        prefix = _OPPOSED_PREFIX.match(stem)
        by_prefix = [(OPPOSED_PREFIXES[prefix[0]] + stem[prefix.end() :], 0.0)] if prefix else ()
        listed.append(_listed_opposites().get(stem, by_prefix))
    return _from_lists(index, listed, Way.OPPOSITE)


def _from_lists(index: TermIndex, listed: Sequence[Sequence[tuple[str, float]]], way: Way) -> _Options:
    words = np.repeat(np.arange(len(listed)), np.array([len(some) for some in listed], np.int64))
    found = index.stem_numbers(pa.array([stem for some in listed for stem, _ in some], TEXT))
    scores = np.array([score for some in listed for _, score in some])
    return _Options(words[found >= 0], found[found >= 0], scores[found >= 0], way)


def _without(options: _Options, excluded: _Options) -> _Options:
    kept = ~np.isin(options.words << 32 | options.stems, excluded.words << 32 | excluded.stems)
    return _Options(options.words[kept], options.stems[kept], options.scores[kept], options.way)


def _relatives(index: TermIndex, own_stems: pa.Array, allows_fuzzy: Array) -> list[_Options]:
    """Stems that are a little longer or shorter than a word's own: `cardiomyopath` and `cardiomyopathic`."""
    lengths = as_numpy(pc.binary_length(own_stems))
    is_word = allows_fuzzy & as_numpy(pc.ascii_is_alpha(own_stems))
    words = np.flatnonzero(is_word & (lengths >= MIN_ROOT))
    longer = _completions(index, own_stems, words, COMPLETIONS, RELATIVE)
    added = as_numpy(pc.binary_length(index.stems.take(longer.stems))) - lengths[longer.words]
    close = added <= MAX_ROOT_DIFFERENCE
    options = [_Options(longer.words[close], longer.stems[close], longer.scores[close], Way.ROOT)]
    for cut in range(1, MAX_ROOT_DIFFERENCE + 1):
        words = np.flatnonzero(is_word & (lengths - cut >= MIN_ROOT))
        found = index.stem_numbers(pc.utf8_slice_codeunits(own_stems.take(words), 0, -cut))
        kept = found >= 0
        options.append(
            _Options(words[kept], found[kept], np.full(np.count_nonzero(kept), RELATIVE), Way.ROOT)
        )
    return options


def _completions(index: TermIndex, prefixes: pa.Array, words: Array, limit: int, score: float) -> _Options:
    """The commonest words that begin with each of these prefixes."""
    found = _commonest(*index.words_starting(prefixes.take(words)), index.word_counts, limit)
    rows, _ = np.nonzero(found >= 0)
    words = words[rows]
    found = found[found >= 0]
    # The index compares only the first bytes of a long prefix.
    kept = as_numpy(pc.binary_length(prefixes))[words] <= PREFIX_BYTES
    for row in np.flatnonzero(~kept).tolist():
        kept[row] = index.words[found[row]].as_py().startswith(prefixes[words[row]].as_py())
    return _Options(
        words[kept], index.word_stems[found[kept]], np.full(np.count_nonzero(kept), score), Way.ROOT
    )


@kernel
def _commonest(firsts: Array, ends: Array, counts: Numbers, limit: int) -> Array:
    """For each range, the places of its largest counts, and then -1."""
    found = np.full((len(firsts), limit), -1, np.int64)
    for row in range(len(firsts)):
        best = found[row]
        for word in range(firsts[row], ends[row]):
            place = limit
            while place > 0 and (best[place - 1] < 0 or counts[best[place - 1]] < counts[word]):
                place -= 1
                if place + 1 < limit:
                    best[place + 1] = best[place]
                best[place] = word
    return found


@cache
def _listed_synonyms() -> _Listed:
    stem_of = stems_by_word("synonyms")
    listed: _Listed = {}
    for group in read_list("synonyms"):
        equal, _, looser = group.partition(">")
        for words, score in (equal, LISTED_SYNONYM), (looser, LOOSE_SYNONYM):
            for word in words.split():
                others = [(stem_of[other], score) for other in equal.split() if other != word]
                listed.setdefault(stem_of[word], []).extend(others)
    return listed


@cache
def _listed_opposites() -> _Listed:
    stem_of = stems_by_word("opposites")
    listed: _Listed = {}
    for group in read_list("opposites"):
        for ours, theirs in permutations(group.split("/")):
            for word in ours.split():
                listed.setdefault(stem_of[word], []).extend((stem_of[other], 0) for other in theirs.split())
    return listed
