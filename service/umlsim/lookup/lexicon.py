"""Every way to name a vocabulary's concepts: ids, codes, retired ids and terms."""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.compiled import Array, Numbers, offsets_of, spans
from umlsim.lookup import hashing
from umlsim.lookup.senses import UNKNOWN, Senses
from umlsim.lookup.texts import TEXT, as_texts, flags, folded
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.vocabulary import Vocabulary

TERMS_REMEMBERED = 100_000
SUCCESSORS_SHOWN = 5
CODE_SPELLINGS = [
    ("^mesh:", "msh:"),
    ("^(?:snomed|snomedct|sctid):", "snomedct_us:"),
    ("^umls(?:_cui)?:", ""),
    (r"^([a-z]+)_(\d+)$", r"\1:\2"),
]
"""Applied to stored keys and to typed ones alike."""


class Way(IntEnum):
    """How a key names a concept. Only a key's first way counts."""

    ID = 0
    CODE = 1
    MINOR_CODE = 2
    """A code whose main concept is another, or an ICD code without its dot."""
    SUCCESSOR = 3
    TERM = 4
    RETIRED = 5
    """Points at a row of the retired ids, and not at a concept."""


def _keys(texts: pa.LargeStringArray) -> Array:
    keys = folded(texts)
    code_like = pc.or_(pc.match_substring(keys, ":"), pc.match_substring(keys, "_"))
    if pc.any(code_like).as_py():
        codes = keys.filter(code_like)
        for pattern, replacement in CODE_SPELLINGS:
            codes = pc.replace_substring_regex(codes, pattern, replacement)
        keys = pc.replace_with_mask(keys, code_like, codes)
    return hashing.hash_strings(keys)


def joined(*parts: pa.Array | str, separator: str = "") -> pa.LargeStringArray:
    """Text columns and constants, joined row by row. Nulls are left out."""
    columns = [pa.scalar(part, TEXT) if isinstance(part, str) else part.cast(TEXT) for part in parts]
    return pc.binary_join_element_wise(*columns, pa.scalar(separator, TEXT), null_handling="replace")


def with_source(texts: pa.LargeStringArray, source: str | None) -> pa.LargeStringArray:
    """Bare codes as `SOURCE:CODE`."""
    return joined(f"{source.strip()}:", pc.utf8_trim_whitespace(texts)) if source else texts


class Lexicon:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._slots = cached_arrays(
            vocabulary.load, "ids", lambda: {"slots": hashing.make_slots(vocabulary.ids)}
        )["slots"]
        self.senses_of_one = lru_cache(TERMS_REMEMBERED)(lambda text: self.senses([text]))
        """The `Senses` of a single text."""
        self.sole_concept = lru_cache(TERMS_REMEMBERED)(self._code)
        """The one concept that a text names. Negative where it names none or several."""

    def number(self, concept_id: str) -> int:
        """The concept with exactly this id, or -1."""
        return int(
            hashing.find_one(self._slots, np.frombuffer(concept_id.encode(errors="replace"), np.uint8))
        )

    def numbers(self, ids: Iterable[object]) -> Numbers:
        """The concepts with exactly these ids, or -1."""
        return hashing.find_all(self._slots, as_texts(ids))

    def _code(self, text: str) -> int:
        number = self.number(text)
        return number if number >= 0 else int(self.senses_of_one(text).codes[0])

    def knows(self, text: str) -> bool:
        return self.sole_concept(text) != UNKNOWN

    def knower(self, source: str | None) -> Callable[[str], bool]:
        """`knows`, for bare codes of the source if there is one."""
        return (
            (lambda code: self.knows(with_source(as_texts([code]), source)[0].as_py()))
            if source
            else self.knows
        )

    def senses(self, concepts: Iterable[object], source: str | None = None) -> Senses:
        """Look up ids, codes and terms. With `source`, all are bare codes of that source."""
        texts = as_texts(concepts)
        codes = np.full(len(texts), UNKNOWN, np.int32) if source else hashing.find_all(self._slots, texts)
        if not len(codes) or codes.min() >= 0:
            return Senses(texts, codes)
        rows = np.flatnonzero(codes < 0)
        rest = (texts if len(rows) == len(texts) else texts.take(rows)).dictionary_encode()
        distinct, place = self._look_up(rest.dictionary, source), rest.indices.to_numpy()
        assert distinct.remark_of is not None
        remark_of = np.full(len(texts), -1, np.int32)
        codes[rows], remark_of[rows] = distinct.codes[place], distinct.remark_of[place]
        return Senses(
            texts, codes, distinct.group_starts, distinct.group_concepts, remark_of, distinct.remarks
        )

    @cached_property
    def index(self) -> dict[str, Array]:
        """Sorted `key` hashes, with the `way` and `target` of each."""
        return cached_arrays(self.vocabulary.load, "keys", self._make_index)

    def _look_up(self, texts: pa.LargeStringArray, source: str | None) -> Senses:
        index = self.index
        blank = flags(pc.equal(pc.utf8_trim_whitespace(texts), ""))
        keys = _keys(texts := with_source(texts, source))
        first = np.searchsorted(index["key"], keys)
        counts = np.searchsorted(index["key"], keys, side="right") - first
        at = np.minimum(first, len(index["key"]) - 1)
        way, target = np.where(counts > 0, index["way"][at], -1), index["target"][at]
        retired, known = way == Way.RETIRED, (counts > 0) & (way != Way.RETIRED)
        several, codes = known & (counts > 1), np.where(known, target, UNKNOWN).astype(np.int32)
        codes[several] = -2 - np.arange(np.count_nonzero(several))

        def quoted(rows: Array) -> pa.Array:
            return joined("'", pc.utf8_slice_codeunits(texts.filter(rows), 0, 200), "'")

        unknown, moved = (counts == 0) & ~blank, (way == Way.SUCCESSOR) & ~several
        remarks = [
            (blank, pa.repeat(pa.scalar("a concept is missing", TEXT), int(blank.sum()))),
            (unknown, joined(quoted(unknown), f" is not in {self.vocabulary.name}")),
            (several, joined(quoted(several), " names ", pa.array(counts[several]), " concepts")),
            (
                moved,
                joined(quoted(moved), " is retired, and stands for ", self.vocabulary.ids_of(codes[moved])),
            ),
            (retired, joined(quoted(retired), self._fates(first[retired], counts[retired]))),
        ]
        remark_of = np.full(len(texts), -1, np.int32)
        remarked = np.concatenate([np.flatnonzero(rows) for rows, _ in remarks])
        remark_of[remarked] = np.arange(len(remarked))
        groups = index["target"][spans(first[several], counts[several])]
        all_remarks = pa.concat_arrays([remark for _, remark in remarks])
        return Senses(texts, codes, offsets_of(counts[several]), groups, remark_of, all_remarks)

    def _fates(self, first: Array, counts: Array) -> pa.Array:
        """What became of retired ids that no one concept stands for."""
        fates = []
        for start, count in zip(first, np.minimum(counts, SUCCESSORS_SHOWN), strict=True):
            rows = self.index["target"][start : start + count]
            offered = sorted(filter(None, self.vocabulary.retired["successor"].take(rows).to_pylist()))
            fates.append(
                f" is retired; consider {', '.join(offered)}" if offered else " was deleted from this release"
            )
        return pa.array(fates, TEXT)

    def _entries(self) -> Iterator[tuple[Way, pa.Array, Array]]:
        vocabulary, first = self.vocabulary, 0
        for part in vocabulary.concepts.to_batches():
            # The root that umlsim adds must not hide a concept that is called "root".
            own = np.flatnonzero(
                np.arange(first, first + len(part)) != vocabulary.entry.details["rootNumber"]
            )
            yield Way.ID, part["id"].take(own), own + first
            codes, minor = part["codes"].flatten(), part["minor_codes"].flatten()
            owners, minor_owners = (
                pc.list_parent_indices(part[c]).to_numpy() + first for c in ("codes", "minor_codes")
            )
            pairs, minor_pairs = (
                joined(pa.array(owners), " ", codes),
                joined(pa.array(minor_owners), " ", minor),
            )
            main = pc.invert(pc.is_in(pairs, minor_pairs))
            yield Way.CODE, codes.filter(main), owners[flags(main)]
            yield Way.MINOR_CODE, minor, minor_owners
            dotted = pc.and_(main, pc.match_substring_regex(codes, r"^ICD[^:]*:.*\."))
            undotted = pc.replace_substring(codes.filter(dotted), ".", "")
            yield Way.MINOR_CODE, undotted, owners[flags(dotted)]
            first += len(part)
        for terms in vocabulary.terms():
            yield Way.TERM, as_texts(terms["text"]), terms["concept"].to_numpy()
        retired = vocabulary.retired
        ids, successors = as_texts(retired["id"]), self.numbers(retired["successor"])
        exact = retired["exact"].to_numpy() & (successors >= 0)
        _, of_id = np.unique(hashing.hash_strings(ids), return_inverse=True)
        sole = exact & (np.bincount(of_id, exact)[of_id] == 1)
        yield Way.SUCCESSOR, ids.filter(sole), successors[sole]
        yield Way.RETIRED, ids, np.arange(len(ids))

    def _make_index(self) -> dict[str, Array]:
        parts = [
            (_keys(texts), np.full(len(texts), way, np.int8), targets.astype(np.int32))
            for way, texts, targets in self._entries()
        ]
        key, way, target = map(np.concatenate, zip(*parts, strict=True))
        del parts
        # Sorting by key alone is several times quicker, and few keys repeat.
        order = np.argsort(key)
        way, target = way[order], target[order]
        del order
        key.sort()
        repeats = np.r_[False, key[1:] == key[:-1]]
        shared = np.flatnonzero(repeats | np.roll(repeats, -1))
        order = shared[np.lexsort((target[shared], way[shared], key[shared]))]
        way[shared], target[shared] = way[order], target[order]
        first = shared[~repeats[shared]][np.cumsum(~repeats[shared]) - 1]
        kept = ~(repeats & (target == np.roll(target, 1)))
        kept[shared] &= way[shared] == way[first]
        return {"key": key[kept], "way": way[kept], "target": target[kept]}
