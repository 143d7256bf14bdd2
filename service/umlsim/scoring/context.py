"""What the document around an entry says for each of its candidates."""

from collections.abc import Sequence

import numpy as np

from umlsim.arrays.compiled import Array, Sparse, offsets_of, spans
from umlsim.arrays.linear import binary, sparse
from umlsim.arrays.strings import as_texts
from umlsim.scoring.engine import Engine
from umlsim.text.candidates import EXACT, Candidates
from umlsim.text.mentions import open_mentions
from umlsim.text.normalise import normal_forms, read_words, stems
from umlsim.text.term_index import open_term_index

MEASURE = "lin"
MAX_CONTEXT_CONCEPTS = 200
CLOSE_RIVAL = 0.75
"""Only candidates with this share of their entry's best score are compared with the document."""
FEATURES = "named_in_context", "term_in_context", "less_related", "less_related_sense"


def context_features(
    engine: Engine, candidates: Candidates, documents: Sequence[str], document_of_entry: Array
) -> dict[str, Array]:
    """Each is zero for an entry without a document."""
    if not any(documents) or not len(candidates.entries):
        return dict.fromkeys(FEATURES, np.zeros(len(candidates.entries)))
    document_of = document_of_entry[candidates.entries]
    offsets, found = open_mentions(engine.snapshot).find(as_texts(documents))
    owners = np.repeat(np.arange(len(documents)), np.diff(offsets))
    mentioned = binary(sparse(owners, found, (len(documents), len(engine.vocabulary))))

    scores = candidates.matches.scores
    is_exact = scores > EXACT
    is_close = scores >= CLOSE_RIVAL * _entry_maximum(candidates, scores)
    relatedness = _relatedness(engine, candidates, is_close, mentioned, document_of)
    values = (
        (mentioned[document_of, candidates.concepts] > 0) & ~is_exact,
        _term_share_in_document(engine, candidates, documents, document_of) * ~is_exact,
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
    """Each candidate's similarity to the closest concept in its document, but for the entry's senses."""
    rows = np.flatnonzero(compared)
    counts = np.minimum(np.diff(mentioned.indptr), MAX_CONTEXT_CONCEPTS)[document_of[rows]]
    others = mentioned.indices[spans(mentioned.indptr[document_of[rows]], counts)].astype(np.int32)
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
    present = sparse(written.owners()[known], token_stems[known], (len(documents), len(index.stems)))

    terms = candidates.matches.terms
    lengths = index.term_starts[terms + 1] - index.term_starts[terms]
    term_stems = index.word_stems[index.term_words[spans(index.term_starts[terms], lengths)]]
    absent = (present[np.repeat(document_of, lengths), term_stems] == 0) & (index.weights[term_stems] > 0)
    is_complete = np.diff(offsets_of(absent)[offsets_of(lengths)]) == 0
    return np.asarray(is_complete * (1 - candidates.matches.column("term_share")))
