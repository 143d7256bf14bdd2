"""The concepts that texts mention."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers, offsets_of, spans
from umlsim.arrays.hashing import hash_strings
from umlsim.arrays.strings import TEXT, flags, folded
from umlsim.snapshot.cache import cached_arrays
from umlsim.text.phrases import Phrases, make_sieve, phrase_keys
from umlsim.text.stopwords import NUMBER, STOP_WORDS
from umlsim.text.tokens import APOSTROPHE, PAUSE, Written, split
from umlsim_cypher.entry import ROOT_NAME

if TYPE_CHECKING:
    from umlsim.snapshot.taxonomy import Snapshot

MOST_WORDS = 10
MOST_SENSES = 3
LONGEST_ACRONYM = 5
SINGULARS = [
    (r"^(..+)ies$", r"\1y"),
    (r"^(.+(?:ss|x|sh|tch))es$", r"\1"),
    (r"^(..+[^sui])s$", r"\1"),
]


class Mentions:
    """Finds terms by their words, the longest first, whatever their case, accents, hyphens or plurals.

    Against chance matches:
    - A term of nothing but stop words, numbers and single letters is never found.
    - A short word with two capitals (`AIDS`), or of two letters (`pH`), is found only as it is written.
    - A match crosses a comma or a full stop only where the term has one.
    - A term stands for the concepts that it is the name of, if any; with over three senses, for none.
    """

    def __init__(self, terms: Iterable[pa.Table]) -> None:
        """Tables have `concept` and `text`. A concept's rows are together, and the first is its name."""
        tables = list(terms)
        sieve = make_sieve(4 * sum(map(len, tables)))
        parts = [_entries(table, sieve) for table in tables]
        key, synonym, concept = (np.concatenate(column) for column in zip(*parts, strict=True))
        order = np.lexsort((concept, synonym, key))
        key = key[order]
        synonym = synonym[order]
        concept = concept[order]
        keys, first, of_key = np.unique(key, return_index=True, return_inverse=True)
        kept = synonym == synonym[first][of_key]
        kept[1:] &= (key[1:] != key[:-1]) | (concept[1:] != concept[:-1])
        kept &= np.bincount(of_key[kept], minlength=len(keys))[of_key] <= MOST_SENSES
        self._phrases = Phrases(keys, sieve)
        self._starts = offsets_of(np.bincount(of_key[kept], minlength=len(keys)))
        self._concepts = concept[kept].astype(np.int32)

    def to_arrays(self) -> dict[str, Array]:
        return vars(self._phrases) | {"starts": self._starts, "concepts": self._concepts}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Mentions":
        mentions = cls.__new__(cls)
        mentions._phrases = Phrases(arrays["keys"], arrays["sieve"])
        mentions._starts = arrays["starts"]
        mentions._concepts = arrays["concepts"]
        return mentions

    def find(self, texts: pa.Array) -> tuple[Array, Numbers]:
        """Text `i` mentions `concepts[offsets[i]:offsets[i + 1]]`, in order and with repeats."""
        return self.find_in(split(texts))

    def find_in(self, written: Written) -> tuple[Array, Numbers]:
        """`find`, for texts that are already split."""
        offsets, ids, pauses = _without_possessives(written)
        found, covered = self._phrases.find(offsets, _loose(written.words)[ids], pauses)
        acronyms = self._acronyms(written.words)[ids]
        found = np.where((acronyms >= 0) & ~covered & ~np.roll(covered, -1), acronyms, found)
        at = np.flatnonzero(found >= 0)
        starts = self._starts[found[at]]
        senses = self._starts[found[at] + 1] - starts
        return offsets_of(senses)[np.searchsorted(at, offsets)], self._concepts[spans(starts, senses)]

    def _acronyms(self, words: pa.Array) -> Array:
        """The place among the keys of each word as it is written, or -1."""
        keys = self._phrases.keys
        exact = _exact(words)
        places = np.searchsorted(keys, exact)
        known = places < len(keys)
        known[known] = keys[places[known]] == exact[known]
        return np.where(known, places, -1).astype(np.int32)


def open_mentions(snapshot: "Snapshot") -> Mentions:
    vocabulary = snapshot.vocabulary
    arrays = cached_arrays(vocabulary.load, "mentions", lambda: Mentions(vocabulary.terms()).to_arrays())
    return Mentions.from_arrays(arrays)


def _loose(words: pa.Array) -> Array:
    words = folded(words)
    plural = pc.ends_with(words, "s")
    singulars = words.filter(plural)
    for pattern, replacement in SINGULARS:
        singulars = pc.replace_substring_regex(singulars, pattern, replacement)
    return hash_strings(pc.replace_with_mask(words, plural, singulars))


def _exact(words: pa.Array) -> Array:
    return ~hash_strings(pc.replace_substring_regex(words, r"([A-Z]{2})s$", r"\1"))


def _without_possessives(written: Written) -> tuple[Array, Numbers, Array]:
    """Offsets, ids and pauses, less the `s` of `Crohn's`."""
    is_s = flags(pc.is_in(written.words, pa.array(["s", "S"], TEXT)))
    kept = ~(is_s[written.ids] & (written.before == APOSTROPHE))
    return offsets_of(kept)[written.offsets], written.ids[kept], written.before[kept] == PAUSE


def _entries(terms: pa.Table, sieve: Array) -> tuple[Array, Array, Array]:
    """The keys of the terms worth finding, whether each is a mere synonym, and its concept."""
    written = split(terms["text"])
    concept = terms["concept"].to_numpy()
    offsets, ids, pauses = _without_possessives(written)
    words = written.words
    lengths = np.diff(offsets)
    letters = flags(pc.utf8_length(words))
    empty = pc.or_(
        pc.is_in(folded(words), pa.array(STOP_WORDS, TEXT)), pc.match_substring_regex(words, NUMBER)
    )
    telling = np.diff(offsets_of((~flags(empty) & (letters > 1))[ids])[offsets]) > 0
    usable = telling & (lengths <= MOST_WORDS) & ~flags(pc.equal(terms["text"], ROOT_NAME).fill_null(True))

    loose = _loose(words)[ids]
    keys = phrase_keys(offsets, loose, pauses, sieve)
    unpunctuated = phrase_keys(offsets, loose, np.zeros_like(pauses), sieve)
    capitals = flags(pc.count_substring_regex(words, r"\p{Lu}"))
    is_acronym = (letters <= 2) | ((capitals >= 2) & (letters <= LONGEST_ACRONYM))
    alone = np.flatnonzero(lengths == 1)
    alone = alone[is_acronym[ids[offsets[alone]]]]
    keys[alone] = unpunctuated[alone] = _exact(words)[ids[offsets[alone]]]

    synonym = np.diff(concept, prepend=-1) == 0
    again = usable & (unpunctuated != keys)
    rows = np.r_[np.flatnonzero(usable), np.flatnonzero(again)]
    return np.r_[keys[usable], unpunctuated[again]], synonym[rows], concept[rows]
