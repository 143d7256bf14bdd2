"""Linking entries to concepts: candidates from the text, their sense from the context, and a confidence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Array
from umlsim.arrays.frames import frame_of
from umlsim.arrays.ranking import check_k
from umlsim.arrays.strings import TEXT, as_texts
from umlsim.measures.scorer import Scorer
from umlsim.scoring import second_stage
from umlsim.scoring.alignment import shared_index
from umlsim.scoring.context import DocumentContext
from umlsim.scoring.engine import Engine
from umlsim.snapshot.numbering import CONCEPT
from umlsim.text import confidence
from umlsim.text.abbreviations import Glossary, built_in_glossary, corpus_glossary
from umlsim.text.candidates import CANDIDATES_PER_READING, Candidates, find_candidates
from umlsim.text.corrections import HOW, Correction, Corrections
from umlsim.text.cues import Assertion
from umlsim.text.definitions import defined_abbreviations
from umlsim.text.entries import TextEntry, assertion_at, read_entries
from umlsim.text.reasons import DENIES_THE_NORMAL, Reason, reasons_for, why_nothing_matches
from umlsim.text.terms import texts_of_terms
from umlsim.text.under import under_mask
from umlsim_common.cancelling import STOP, check_cancelled
from umlsim_common.errors import InputError, LimitExceeded
from umlsim_common.progress import progress

MAX_K = 100
MAX_CONTEXT_CHARACTERS = 1_000_000

LongForms = Mapping[str, str | Sequence[str]]


class _Link(NamedTuple):
    """A row of the result."""

    concept: int
    confidence: float
    assertion: Assertion
    note: str
    term: int = -1
    how: str = ""
    correction: str | None = None
    """As it is written. It stands in place of the term."""


class _Batch(NamedTuple):
    """Texts as they were typed, as they were read, and their documents."""

    texts: Sequence[str]
    entries: Sequence[TextEntry]
    contexts: Sequence[str]


@dataclass(frozen=True)
class Linker:
    engine: Engine
    allowed: Array | None
    glossaries: Sequence[Glossary] = ()
    """The user's glossary and a corpus's. They take precedence over the built-in one."""
    vectors: Scorer | None = None

    def candidates(self, entries: Sequence[TextEntry], contexts: Sequence[str], k: int = 1) -> Candidates:
        """Every concept that each entry may mean, with the features for the confidence model."""
        documents = {context: place for place, context in enumerate(dict.fromkeys(contexts))}
        document_of_entry = np.array([documents[context] for context in contexts], np.int64)
        document_context = DocumentContext(self.engine, list(documents))
        by_document = [self._glossaries(document) for document in documents]
        glossaries = [
            document_context.with_initials(entry.text, place, by_document[place], self.allowed)
            for entry, place in zip(entries, document_of_entry.tolist(), strict=True)
        ]
        found = find_candidates(
            self.engine.snapshot,
            [entry.text for entry in entries],
            glossaries,
            self.allowed,
            max(k, CANDIDATES_PER_READING),
        )
        in_context = document_context.features(found, document_of_entry)
        return replace(found, features=found.features | in_context)

    def _glossaries(self, document: str) -> list[Glossary]:
        """The glossaries in order of precedence. A document's own definitions come first."""
        defined = defined_abbreviations(document)
        own = Glossary.of("document", defined, cased=True) if defined else None
        return [glossary for glossary in (own, *self.glossaries, built_in_glossary()) if glossary]

    def links(self, batch: _Batch, k: int, least: float) -> list[list[_Link]]:
        """Each entry's ranked links. If none has a confidence of at least `least`, one row says why."""
        texts, entries, contexts = batch
        found = self.candidates(entries, contexts, k)
        utility = confidence.utilities(found.features, confidence.fitted_weights())
        rows = confidence.best_readings(found.entries, found.concepts, utility)
        entry_of_row = found.entries[rows]
        probabilities = confidence.probabilities(entry_of_row, utility[rows])
        best_row = np.searchsorted(entry_of_row, entry_of_row)  # the first row of each row's entry
        ranks = np.arange(len(rows)) - best_row
        has_match = probabilities[best_row] >= least
        shown = (ranks == 0) | ((ranks < k) & has_match)
        reasons = reasons_for(found, rows[shown])

        links: list[list[_Link]] = [[] for _ in entries]
        for reason, owner, probability in zip(
            reasons, entry_of_row[shown].tolist(), probabilities[shown].tolist(), strict=True
        ):
            if links[owner] and links[owner][0].note == DENIES_THE_NORMAL:
                continue
            entry = entries[owner]
            assertion = entry.assertion
            if reason.matched_part:  # a cue may cover only some of an entry: "no fever, but a cough"
                assertion = reason.assertion_of_part(texts[owner], entry)
            if contexts[owner]:
                assertion |= assertion_at(contexts[owner], entry.text)
            if not links[owner] and self._would_invert(reason, assertion):
                links[owner].append(_Link(-1, np.nan, assertion, DENIES_THE_NORMAL))
            elif probability >= least or links[owner]:
                links[owner].append(
                    _Link(reason.concept, probability, assertion, reason.note, reason.term, reason.how)
                )
            else:
                links[owner].append(self._no_match(_Link(reason.concept, probability, assertion, "")))
        return [
            some or [self._link_without_candidates(entry)] for some, entry in zip(links, entries, strict=True)
        ]

    def links_with_vectors(self, batch: _Batch, k: int, least: float) -> list[list[_Link]]:
        """`links`, with the doubtful entries ranked again by `vectors`."""
        if self.vectors is None:
            return self.links(batch, k, least)
        _, entries, contexts = batch
        links = self.links(batch, max(k, second_stage.PROPOSALS), 0)
        doubtful = [
            row
            for row, entry in enumerate(entries)
            if entry.text
            and not links[row][0].confidence > second_stage.SURE
            and links[row][0].note != DENIES_THE_NORMAL
        ]
        proposals = second_stage.propose(self.vectors, [entries[row].text for row in doubtful], self.allowed)
        for row, shares in zip(doubtful, proposals, strict=True):
            by_words = {one.concept: one for one in links[row] if one.concept >= 0}
            mixed = second_stage.mix({concept: one.confidence for concept, one in by_words.items()}, shares)
            assertion = entries[row].assertion | assertion_at(contexts[row], entries[row].text)
            proposed = _Link(-1, np.nan, assertion, "close by its vector, not by its words", how="vectors")
            links[row] = [
                by_words.get(concept, proposed)._replace(concept=concept, confidence=mixed[concept])
                for concept in sorted(mixed, key=lambda concept: (-mixed[concept], concept))
            ] or links[row]
        return [[self._no_match(some[0])] if some[0].confidence < least else some[:k] for some in links]

    def corrected_links(self, batch: _Batch, corrections: Mapping[int, Correction]) -> dict[int, _Link]:
        """By row. A correction changes the concept, and keeps what the text and its context say of it."""
        texts = [batch.texts[row] for row in corrections]
        entries = [batch.entries[row] for row in corrections]
        uncorrected = self.links(_Batch(texts, entries, [""] * len(texts)), 1, 0)
        links = {}
        for row, text, entry, [read] in zip(corrections, texts, entries, uncorrected, strict=True):
            correction = corrections[row].resolved(text, read.assertion)
            assertion = read.assertion & ~Assertion.NEGATED
            if correction.is_negated:
                assertion |= Assertion.NEGATED
            # After "has", a negation in the text is part of the concept, as in "no monthlies".
            assertion |= assertion_at(
                batch.contexts[row], text if correction.is_negated is False else entry.text
            )
            sureness = 1.0 if correction.concept >= 0 else np.nan
            written = correction.written(self.engine.vocabulary)
            links[row] = _Link(
                correction.concept, sureness, assertion, correction.note(text), -1, HOW, written
            )
        return links

    def _would_invert(self, reason: Reason, assertion: Assertion) -> bool:
        if not (reason.is_part_of_term and Assertion.NEGATED in assertion):
            return False
        term = texts_of_terms(self.engine.vocabulary, np.array([reason.term], np.int32))[0].as_py()
        return reason.names_the_normal(term)

    def _no_match(self, closest: _Link) -> _Link:
        note = f"no confident match; the closest is {self._label(closest.concept)}"
        return _Link(-1, closest.confidence, closest.assertion, note)

    def _link_without_candidates(self, entry: TextEntry) -> _Link:
        """The row of an entry that has no candidates."""
        if entry.text:
            note = why_nothing_matches(entry.text, self.engine.vocabulary.name, self.allowed is not None)
            return _Link(-1, np.nan, entry.assertion, note)
        if entry.how == "id or code" and self.allowed is not None and not self.allowed[entry.concept]:
            return _Link(
                -1, np.nan, entry.assertion, f"{self._label(entry.concept)} is not among those in `under`"
            )
        return _Link(
            entry.concept, 1.0 if entry.concept >= 0 else np.nan, entry.assertion, entry.note, how=entry.how
        )

    def _label(self, concept: int) -> str:
        vocabulary = self.engine.vocabulary
        return f"{vocabulary.names[concept].as_py()} ({vocabulary.ids[concept].as_py()})"


def link(
    engine: Engine,
    texts: Iterable[object],
    k: int,
    context: str | Iterable[object] | None,
    under: object,
    min_confidence: float,
    abbreviations: LongForms,
    corpus: Iterable[str] | None,
    corrections: Mapping[str, object],
    vectors: str | None = None,
) -> pd.DataFrame:
    _check_options(k, min_confidence)
    if isinstance(context, pd.Series):
        shared_index(texts, context)  # refuses rows that do not line up
    column = as_texts([texts] if isinstance(texts, str) else texts)
    places: dict[tuple[str, str], int] = {}
    pairs = zip(column.to_pylist(), _contexts(context, len(column)), strict=True)
    place_of_text = [places.setdefault(pair, len(places)) for pair in pairs]
    distinct = list(places)

    allowed = None if under is None else under_mask(engine.snapshot, under)
    glossaries = [Glossary.of("user", abbreviations, cased=False)] if abbreviations else []
    if corpus is not None:
        glossaries.append(corpus_glossary(corpus))
    scorer = None if vectors is None else engine.scorer(f"embedding:vectors={vectors}")
    linker = Linker(engine, allowed, glossaries, scorer)
    corrected = Corrections(engine.vocabulary, corrections) if corrections else None
    links: list[list[_Link]] = []
    with progress("Linking", len(distinct)) as advance:
        for block in blocks(len(distinct)):
            check_cancelled(STOP.get())
            some = [text for text, _ in distinct[block]]
            entries = read_entries(engine.vocabulary, some)
            batch = _Batch(some, entries, [document for _, document in distinct[block]])
            found = linker.links_with_vectors(batch, k, min_confidence)
            if corrected and (by_row := corrected.find(some, entries)):
                for row, one in linker.corrected_links(batch, by_row).items():
                    found[row] = [one]
            links += found
            advance(len(some))

    counts = np.array([len(some) for some in links], np.int64)
    owners = np.repeat(np.arange(len(column)), counts[place_of_text])
    ranks = np.arange(len(owners)) - np.searchsorted(owners, owners)
    rows = (np.cumsum(counts) - counts)[place_of_text][owners] + ranks
    columns = _columns(engine, [one for some in links for one in some])
    index = texts.index if isinstance(texts, pd.Series) else pd.RangeIndex(len(column))
    taken = {"text": column.take(owners), "rank": ranks + 1} | {
        name: one.take(rows) for name, one in columns.items()
    }
    return frame_of(taken, engine.provenance([]), index if k == 1 else index[owners])


def _check_options(k: int, min_confidence: float) -> None:
    check_k(k, MAX_K)
    if not isinstance(min_confidence, int | float | np.number) or not 0 <= min_confidence <= 1:
        raise InputError(f"min_confidence is a probability from 0 to 1, not {min_confidence!r}.")


def _contexts(context: str | Iterable[object] | None, count: int) -> list[str]:
    if context is None or isinstance(context, str):
        contexts = [context or ""] * count
    else:
        encoded = as_texts(context).dictionary_encode()  # a document that recurs is held once
        documents = encoded.dictionary.to_pylist()
        contexts = [documents[place] for place in encoded.indices.to_pylist()]
    if len(contexts) != count:
        raise InputError(
            f"There are {count:,} texts but {len(contexts):,} contexts. Give one, or one for each."
        )
    if (longest := max(map(len, contexts), default=0)) > MAX_CONTEXT_CHARACTERS:
        raise LimitExceeded(
            f"A context has {longest:,} characters, and the limit is {MAX_CONTEXT_CHARACTERS:,}."
        )
    return contexts


def _columns(engine: Engine, links: list[_Link]) -> dict[str, Any]:
    concepts = np.array([one.concept for one in links], CONCEPT)
    assertions = np.array([one.assertion for one in links], np.int64)
    terms = texts_of_terms(engine.vocabulary, np.array([one.term for one in links], np.int32))
    return {
        "id": engine.vocabulary.ids_of(concepts),
        "name": engine.vocabulary.names_of(concepts),
        "confidence": np.array([one.confidence for one in links], np.float64).round(4),
        "negated": assertions & Assertion.NEGATED > 0,
        "historical": assertions & Assertion.HISTORICAL > 0,
        "family": assertions & Assertion.FAMILY > 0,
        "uncertain": assertions & Assertion.UNCERTAIN > 0,
        "note": pa.array([one.note for one in links], TEXT),
        "term": pc.coalesce(pa.array([one.correction for one in links], TEXT), terms),
        "how": pa.array([one.how for one in links], TEXT),
    }
