"""Context features: the evidence in an entry's document for each of its candidate concepts."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from umlsim.arrays.compiled import Array, Sparse, offsets_of, spans
from umlsim.arrays.sparse import binary, from_coordinates
from umlsim.arrays.strings import as_texts
from umlsim.scoring.engine import Engine
from umlsim.snapshot.numbering import CONCEPT
from umlsim.text.abbreviations import Glossary, abbreviated_by, find_short_forms
from umlsim.text.candidates import EXACT, Candidates
from umlsim.text.mentions import open_mentions
from umlsim.text.normalise import normal_forms, read_words, stems
from umlsim.text.term_index import TermIndex, open_term_index
from umlsim.text.terms import terms_of

MEASURE = "lin"
MAX_CONTEXT_CONCEPTS = 200
CLOSE_RIVAL = 0.75
"""Only candidates with at least this fraction of their entry's best score are compared with the document."""
_ABBREVIATION = re.compile(r"[A-Z][A-Za-z-]{0,4}[A-Z]s?")
FEATURES = "named_in_context", "term_in_context", "less_related", "less_related_sense"


class DocumentContext:
    """Documents, with the concepts that each mentions. An empty document is no context."""

    def __init__(self, engine: Engine, documents: Sequence[str]) -> None:
        self._engine = engine
        self._documents = documents

    @cached_property
    def _mentioned(self) -> Sparse:
        """A binary document-by-concept matrix of mentions."""
        offsets, found = open_mentions(self._engine.snapshot).find(as_texts(self._documents))
        owners = np.repeat(np.arange(len(self._documents)), np.diff(offsets))
        return binary(from_coordinates(owners, found, (len(self._documents), len(self._engine.vocabulary))))

    def with_initials(
        self, text: str, document: int, glossaries: list[Glossary], allowed: Array | None
    ) -> list[Glossary]:
        """The glossaries, and for an unknown abbreviation the document's terms with those initials."""
        if not self._documents[document] or not _ABBREVIATION.fullmatch(text):
            return glossaries
        if any(one.end - one.start == len(text) for one in find_short_forms(text, glossaries)):
            return glossaries
        concepts = self._mentioned[[document]].indices[:MAX_CONTEXT_CONCEPTS]
        concepts = concepts if allowed is None else concepts[allowed[concepts]]
        terms, _ = terms_of(self._engine.vocabulary, concepts)
        long_forms = abbreviated_by(text, terms.to_pylist())
        if not long_forms:
            return glossaries
        return [Glossary.of("initials", {text: long_forms}, cased=True), *glossaries]

    def features(self, candidates: Candidates, document_of_entry: Array) -> dict[str, Array]:
        """The `FEATURES` of each candidate. All are zero for an entry without a document."""
        if not any(self._documents) or not len(candidates.entries):
            return dict.fromkeys(FEATURES, np.zeros(len(candidates.entries)))
        document_of = document_of_entry[candidates.entries]
        scores = candidates.matches.scores
        is_exact = scores > EXACT
        is_close = scores >= CLOSE_RIVAL * _entry_maximum(candidates, scores)
        relatedness = _relatedness(self._engine, candidates, is_close, self._mentioned, document_of)
        values = (
            (self._mentioned[document_of, candidates.concepts] > 0) & ~is_exact,
            _term_share_in_document(self._engine, candidates, self._documents, document_of) * ~is_exact,
            _entry_maximum(candidates, relatedness) - relatedness,
            (_entry_maximum(candidates, relatedness * is_exact) - relatedness) * is_exact,
        )
        return dict(zip(FEATURES, values, strict=True))


def _entry_maximum(candidates: Candidates, values: Array) -> Array:
    maxima = np.zeros(candidates.entries.max() + 1)
    np.maximum.at(maxima, candidates.entries, values)
    return np.asarray(maxima[candidates.entries])


def _relatedness(
    engine: Engine, candidates: Candidates, compared: Array, mentioned: Sparse, document_of: Array
) -> Array:
    """Each candidate's highest similarity to a concept in its document, excluding the entry's own senses."""
    rows = np.flatnonzero(compared)
    counts = np.minimum(np.diff(mentioned.indptr), MAX_CONTEXT_CONCEPTS)[document_of[rows]]
    others = mentioned.indices[spans(mentioned.indptr[document_of[rows]], counts)].astype(CONCEPT)
    rows = np.repeat(rows, counts)
    entry_keys = candidates.entries.astype(np.int64) << 32
    as_typed = np.array([not reading.expanded for reading in candidates.readings])[candidates.matches.rows]
    own_senses = (entry_keys | candidates.concepts)[(candidates.matches.scores > EXACT) & as_typed]
    similarity = np.nan_to_num(engine.scorer(MEASURE).pairs(candidates.concepts[rows], others))
    similarity[np.isin(entry_keys[rows] | others, own_senses)] = 0
    relatedness = np.zeros(len(compared))
    np.maximum.at(relatedness, rows, similarity)
    return relatedness


def _term_share_in_document(
    engine: Engine, candidates: Candidates, documents: Sequence[str], document_of: Array
) -> Array:
    """The share of each matched term that the entry lacks, if the document has all of the term's words."""
    index = open_term_index(engine.vocabulary)
    written = read_words(as_texts(documents))
    token_stems = index.stem_numbers(stems(normal_forms(written.words)))[written.ids]
    known = token_stems >= 0
    present = from_coordinates(
        written.owners()[known], token_stems[known], (len(documents), len(index.stems))
    )

    terms = candidates.matches.terms
    lengths = index.term_starts[terms + 1] - index.term_starts[terms]
    term_stems = index.word_stems[index.term_words[spans(index.term_starts[terms], lengths)]]
    absent = (present[np.repeat(document_of, lengths), term_stems] == 0) & (index.weights[term_stems] > 0)
    absent &= ~index.generic[term_stems]
    absent &= ~_typed_stems(index, candidates)[np.repeat(candidates.matches.rows, lengths), term_stems]
    is_complete = np.diff(offsets_of(absent)[offsets_of(lengths)]) == 0
    return np.asarray(is_complete * (1 - candidates.matches.column("term_share")))


def _typed_stems(index: TermIndex, candidates: Candidates) -> Sparse:
    """A binary reading-by-stem matrix of the entry's own stems, which the document need not repeat."""
    written = candidates.matches.written
    token_stems = index.stem_numbers(candidates.matches.typed.stems)[written.ids]
    as_typed = np.array([not reading.expanded for reading in candidates.readings])
    kept = (token_stems >= 0) & as_typed[written.owners()]
    return from_coordinates(written.owners()[kept], token_stems[kept], (len(written), len(index.stems))) > 0
