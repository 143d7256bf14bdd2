"""Every way to name a vocabulary's concepts: ids, codes, retired ids and terms."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays import hashing
from umlsim.arrays.compiled import Array, spans
from umlsim.arrays.strings import TEXT, as_numpy, as_texts, joined
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.numbering import CONCEPT, SENSE_CODE, CodeArray, ConceptArray
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.text.index import Index, MatchKind, build_index, cites_source
from umlsim.text.keys import keys_of, normalised, other_spellings
from umlsim.text.senses import UNKNOWN, Senses
from umlsim.text.terms import most_exact

TERMS_REMEMBERED = 100_000
CONCEPTS_OFFERED = 5
NO_MATCH = -1
HPO_ROOT = "HP:0000001"
USUAL_CODES = {"UMLS": ("UMLS", r"^c\d{7}$"), "SNOMEDCT_US": ("SNOMED CT", r"^snomedct_us:\d+$")}
"""Sources whose codes people expect a vocabulary to know: each one's name, and its codes when normalised."""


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
        self._cites = cache(partial(cites_source, vocabulary))

    def number(self, concept_id: str) -> int:
        """The concept with exactly this id, or -1."""
        return hashing.find_one(self._slots, concept_id)

    def numbers(self, ids: Iterable[object]) -> ConceptArray:
        """The concepts with exactly these ids, or -1."""
        return hashing.find_all(self._slots, as_texts(ids)).view(CONCEPT)

    def _code(self, text: str) -> int:
        number = self.number(text)
        return number if number >= 0 else int(self.senses_of_one(text).codes[0])

    def knows(self, text: str) -> bool:
        return self.sole_concept(text) != UNKNOWN

    def knows_codes_of(self, source: str | None) -> Callable[[str], bool]:
        """`knows`, for bare codes of the source if there is one."""
        if not source:
            return self.knows
        return lambda code: self.knows(with_source(as_texts([code]), source)[0].as_py())

    def senses(
        self, concepts: Iterable[object], source: str | None = None, *, every_sense: bool = False
    ) -> Senses:
        """Look up ids, codes and terms. With `source`, all are bare codes of that source.

        A term names the concepts that have it most exactly. With `every_sense` it names all that have it in
        any case or with any accents, as in UMLS::Similarity.
        """
        texts = as_texts(concepts)
        codes = (
            np.full(len(texts), UNKNOWN, SENSE_CODE)
            if source
            else hashing.find_all(self._slots, texts).view(SENSE_CODE)
        )
        if not len(codes) or codes.min() >= 0:
            return Senses(texts, codes)
        rows = np.flatnonzero(codes < 0)
        rest = (texts if len(rows) == len(texts) else texts.take(rows)).dictionary_encode()
        distinct = self._look_up(rest.dictionary, source, every_sense)
        place = rest.indices.to_numpy()
        assert distinct.remark_of is not None
        remark_of = np.full(len(texts), -1, np.int32)
        codes[rows] = distinct.codes[place]
        remark_of[rows] = distinct.remark_of[place]
        return replace(distinct, texts=texts, codes=codes, remark_of=remark_of)

    @cached_property
    def index(self) -> Index:
        def build() -> dict[str, Array]:
            return build_index(self.vocabulary, self.numbers)._asdict()

        return Index(**cached_arrays(self.vocabulary.load, "index", build))

    def _entries_of(self, texts: pa.LargeStringArray) -> tuple[Array, Array]:
        """Each text's first entry in the index, and how many it has."""

        def search(spellings: pa.LargeStringArray) -> tuple[Array, Array]:
            keys = keys_of(spellings)
            first = np.searchsorted(self.index.keys, keys)
            return first, np.searchsorted(self.index.keys, keys, side="right") - first

        first, counts = search(texts)
        unknown = np.flatnonzero(counts == 0)
        for places, spellings in other_spellings(texts.take(unknown)) if len(unknown) else ():
            pending = counts[unknown[places]] == 0
            rows = unknown[places][pending]
            first[rows], counts[rows] = search(spellings.filter(pending))
        return first, counts

    def _look_up(self, typed: pa.LargeStringArray, source: str | None, every_sense: bool) -> Senses:
        texts = with_source(typed, source)
        first, counts = self._entries_of(texts)
        matches = np.full(len(texts), NO_MATCH, np.int8)
        matches[counts > 0] = self.index.matches[first[counts > 0]]

        # A candidate for each row and concept that its text may name.
        found = np.where(matches < MatchKind.RETIRED, counts, 0)
        rows = np.repeat(np.arange(len(texts)), found)
        concepts = self.index.targets[spans(first, found)].view(CONCEPT)
        is_ambiguous_term = (matches[rows] == MatchKind.TERM) & (found[rows] > 1)
        if is_ambiguous_term.any() and not every_sense:
            kept = ~is_ambiguous_term
            kept[is_ambiguous_term] = most_exact(
                self.vocabulary, texts, rows[is_ambiguous_term], concepts[is_ambiguous_term]
            )
            rows = rows[kept]
            concepts = concepts[kept]

        senses = Senses.of(texts, rows, concepts)
        sizes = np.bincount(rows, minlength=len(texts))
        blank = as_numpy(pc.equal(pc.utf8_trim_whitespace(typed), ""))
        remark_of = np.full(len(texts), -1, np.int32)
        remark_of[blank] = 0
        remarks = [pa.array(["a concept is missing"], TEXT)]
        for about, words in self._remarks(texts, matches, first, counts, senses.codes, sizes):
            remark_of[about & ~blank] = sum(map(len, remarks)) + np.flatnonzero(~blank[about])
            remarks.append(joined("'", pc.utf8_slice_codeunits(texts.filter(about), 0, 200), "' ", *words))
        return replace(senses, remark_of=remark_of, remarks=pa.concat_arrays(remarks))

    def _remarks(
        self,
        texts: pa.LargeStringArray,
        matches: Array,
        first: Array,
        counts: Array,
        codes: CodeArray,
        sizes: Array,
    ) -> Iterator[tuple[Array, list[pa.Array | str]]]:
        """Rows that need a remark, with the words that follow each one's text."""
        ids = self.vocabulary.ids_of
        if (rows := matches == NO_MATCH).any():
            yield rows, [f"is not in {self.vocabulary.name}", self._missing_sources(texts.filter(rows))]
        if (rows := sizes > 1).any():
            yield rows, ["names ", pa.array(sizes[rows]), " concepts"]
        if (rows := (sizes == 1) & (counts > 1)).any():
            among = pa.array(counts[rows])
            yield rows, ["is taken as ", ids(codes[rows]), ", the most exact of ", among, " matches"]
        if (rows := (sizes == 1) & (matches == MatchKind.SHARED_CODE)).any():
            yield rows, ["is taken as ", ids(codes[rows]), ", the most general concept with that code"]
        if (rows := (sizes == 1) & (matches == MatchKind.SUCCESSOR)).any():
            yield rows, ["is retired, and stands for ", ids(codes[rows])]
        if (rows := matches == MatchKind.RETIRED).any():
            suggestions = self._suggestions(self.vocabulary.retired["successor"], first[rows], counts[rows])
            reasons = [
                f"is retired; consider {some}" if some else "was deleted from this release"
                for some in suggestions
            ]
            yield rows, [pa.array(reasons, TEXT)]
        if (rows := matches == MatchKind.LOOSE_CODE).any():
            near = pa.array(self._suggestions(self.vocabulary.ids, first[rows], counts[rows]), TEXT)
            yield rows, [f"has no equivalent in {self.vocabulary.name}; consider ", near]

    def _suggestions(self, ids: pa.Array, first: Array, counts: Array) -> list[str]:
        """For each run of entries, the first few `ids` that its targets point at."""
        suggestions = []
        for start, count in zip(first, np.minimum(counts, CONCEPTS_OFFERED), strict=True):
            suggested = ids.take(self.index.targets[start : start + count]).to_pylist()
            suggestions.append(", ".join(sorted(filter(None, suggested))))
        return suggestions

    def _missing_sources(self, unknown: pa.LargeStringArray) -> pa.Array:
        """For each unknown code, a hint where the vocabulary has no code at all of that source."""
        hints = pa.repeat(pa.scalar("", TEXT), len(unknown))
        if self.vocabulary.entry.is_metathesaurus:
            return hints
        plain = normalised(unknown)
        for source, (name, pattern) in USUAL_CODES.items():
            of_source = pc.match_substring_regex(plain, pattern)
            if pc.any(of_source).as_py() and not self._cites(source):
                hint = f", which has no {name} codes"
                if self.number(HPO_ROOT) >= 0:
                    hint += " (HPO dropped them in September 2026, so load an earlier release)"
                hints = pc.if_else(of_source, pa.scalar(hint, TEXT), hints)
        return hints


def open_lexicon(vocabulary: Vocabulary) -> Lexicon:
    return vocabulary.derived(Lexicon)
