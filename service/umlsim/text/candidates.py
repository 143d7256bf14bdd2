"""Candidate generation for linking: the concepts that entries may mean, with features for ranking them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, offsets_of, spans
from umlsim.arrays.strings import TEXT, as_numpy, as_texts
from umlsim.snapshot.numbering import CONCEPT, ConceptArray
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.abbreviations import Glossary, ShortForm
from umlsim.text.lexicon import open_lexicon
from umlsim.text.normalise import is_acronym
from umlsim.text.priors import breadth, is_finding
from umlsim.text.readings import GIVEN_SOURCES, Reading, readings_of, rejoined
from umlsim.text.term_index import ACRONYM, NAME, is_generic, open_term_index
from umlsim.text.term_search import Matches, search_terms

CANDIDATES_PER_READING = 12
EXACT = 0.999
MOSTLY = 0.8
SHORT_TEXT_LETTERS = 6
RIVAL = 0.6
"""A match is a rival of another if it has at least this fraction of its score."""


@dataclass(frozen=True)
class Candidates:
    """A row for each reading of an entry and each concept that it matches, in the order of entries."""

    entries: Array
    readings: list[Reading]
    matches: Matches
    """Its `rows` are places in `readings`."""
    features: dict[str, Array]

    @property
    def concepts(self) -> ConceptArray:
        return self.matches.concepts.view(CONCEPT)


def find_candidates(
    snapshot: Snapshot,
    entries: Sequence[str],
    glossaries: Sequence[Sequence[Glossary]],
    allowed: Array | None = None,
    k: int = CANDIDATES_PER_READING,
) -> Candidates:
    """Match every reading of each entry. `glossaries` has each entry's own, in order of precedence."""
    by_entry = [list(readings_of(*given)) for given in zip(entries, glossaries, strict=True)]
    index = open_term_index(snapshot.vocabulary)
    for row, reading in rejoined(index, entries).items():
        by_entry[row].append(reading)
    readings = [reading for some in by_entry for reading in some]
    entry_of = np.repeat(np.arange(len(entries)), [len(some) for some in by_entry])
    texts = as_texts([reading.text for reading in readings])
    matches = search_terms(index, texts, k, allowed)
    features = (
        _match_features(matches)
        | _word_features(matches)
        | _reading_features(readings, matches)
        | _term_features(snapshot, texts, matches)
        | _concept_features(snapshot, matches)
        | _hierarchy_features(snapshot, entry_of[matches.rows], matches)
        | _rival_features(entry_of[matches.rows], readings, matches)
    )
    return Candidates(entry_of[matches.rows], readings, matches, features)


def _match_features(matches: Matches) -> dict[str, Array]:
    column = matches.column
    text_markers = column("text_markers_missed") > 0
    term_markers = column("term_markers_missed") > 0
    shares = "text", "term", "concept", "typo", "root", "synonym", "other_form"
    copied = [f"{kind}_share" for kind in shares]
    return {
        **{name: column(name) for name in (*copied, "same_letters", "same_words")},
        "opposite_word": column("opposite_share") > 0,
        "text_is_literally_covered": column("text_share") > EXACT,
        "only_generic_words_missed": (column("text_share") > EXACT)
        & (column("term_words_missed") + term_markers == 0)
        & (matches.scores <= EXACT),
        "bias": np.ones(len(matches.rows)),
        "score": matches.scores,
        "high_score": matches.scores**4,
        "same_stems": matches.scores > EXACT,
        "text_is_covered": column("text_words_missed") + text_markers == 0,
        "term_is_covered": column("term_words_missed") + term_markers == 0,
        "text_words_missed": np.log1p(column("text_words_missed")),
        "term_words_missed": np.log1p(column("term_words_missed")),
        "both_miss_words": (column("text_words_missed") > 0) & (column("term_words_missed") > 0),
        "text_marker_missed": text_markers,
        "term_marker_missed": term_markers,
        "markers_conflict": text_markers & (term_markers | (column("name_markers_missed") > 0)),
        "similar_terms": np.log1p(column("terms_as_good")),
    }


def _word_features(matches: Matches) -> dict[str, Array]:
    """What kinds of words were matched or missed. An English phrase's head comes last, or before `of`."""
    written = matches.written
    typed = matches.typed
    owners = written.owners()
    token_bits = 1 << np.minimum(np.arange(len(owners)) - written.offsets[owners], 62)
    is_content = (
        (typed.weights[written.ids] > 0) & ~typed.markers[written.ids] & ~typed.qualifiers[written.ids]
    )

    is_preposition = as_numpy(pc.is_in(typed.normal, pa.array(["of", "in", "to", "with", "on", "for"], TEXT)))
    prepositions_seen = offsets_of(is_preposition[written.ids])
    is_in_first_phrase = prepositions_seen[1:] == prepositions_seen[written.offsets[owners]]
    can_be_head = is_content & is_in_first_phrase
    heads = np.zeros(len(written), np.int64)
    heads[owners[can_be_head]] = token_bits[can_be_head]  # the last one of each text wins

    def mask_of(chosen: Array) -> Array:
        """For each match, a bit mask of the chosen tokens of its text."""
        masks = np.zeros(len(written), np.int64)
        np.bitwise_or.at(masks, owners[chosen], token_bits[chosen])
        return np.asarray(masks[matches.rows])

    missed = ~matches.matched
    content = mask_of(is_content)
    specific = content & ~mask_of(is_generic(typed.stems)[written.ids])
    letters = np.bincount(owners, as_numpy(pc.utf8_length(typed.normal))[written.ids], len(written))
    is_short = letters[matches.rows] <= SHORT_TEXT_LETTERS
    return {
        "head_missed": heads[matches.rows] & missed != 0,
        "unknown_word_missed": mask_of(~typed.known[written.ids]) & missed != 0,
        "only_qualifiers_missed": content & missed == 0,
        "only_qualifiers_matched": specific & matches.matched == 0,
        "typo_in_short_text": matches.column("typo_share") * is_short,
        "root_in_short_text": matches.column("root_share") * is_short,
    }


def _is_from(short_forms: tuple[ShortForm, ...], *sources: str) -> bool:
    return any(short_form.source in sources for short_form in short_forms)


_READING_FEATURES: dict[str, Callable[[Reading], float]] = {
    "given_abbreviation": lambda reading: _is_from(reading.expanded, *GIVEN_SOURCES),
    "listed_abbreviation": lambda reading: _is_from(reading.expanded, "list", "corpus"),
    "initials": lambda reading: _is_from(reading.expanded, "initials"),
    "roots": lambda reading: _is_from(reading.expanded, "roots"),
    "ignores_given": lambda reading: _is_from(reading.ignored, *GIVEN_SOURCES),
    "ignores_listed": lambda reading: _is_from(reading.ignored, "list"),
    "rarer_sense": lambda reading: reading.sense > 0,
    "first_clause": lambda reading: reading.clause == 1,
    "later_clause": lambda reading: reading.clause > 1,
    "left_out": lambda reading: reading.left_out,
    "trimmed": lambda reading: reading.trimmed,
    "joined": lambda reading: reading.joined,
}


def _reading_features(readings: list[Reading], matches: Matches) -> dict[str, Array]:
    values = np.zeros((len(readings), len(_READING_FEATURES)), np.float32)
    for row, reading in enumerate(readings):
        if reading.expanded or reading.ignored or reading.is_partial or reading.joined:
            values[row] = [feature(reading) for feature in _READING_FEATURES.values()]
    return dict(zip(_READING_FEATURES, values[matches.rows].T, strict=True))


def _term_features(snapshot: Snapshot, texts: pa.Array, matches: Matches) -> dict[str, Array]:
    term_flags = open_term_index(snapshot.vocabulary).term_flags[matches.terms]
    term_is_acronym = term_flags & ACRONYM > 0
    text_is_acronym = is_acronym(texts)[matches.rows]
    is_exact = matches.scores > EXACT
    is_short = as_numpy(pc.utf8_length(texts))[matches.rows] <= 3
    return {
        "identical_term": open_lexicon(snapshot.vocabulary).senses(texts).codes[matches.rows]
        == matches.concepts,
        "is_name": term_flags & NAME > 0,
        "exact_name": (term_flags & NAME > 0) & is_exact,
        "same_acronym": text_is_acronym & term_is_acronym & is_exact,
        "acronym_for_word": text_is_acronym & ~term_is_acronym & is_exact,
        "word_for_acronym": ~text_is_acronym & term_is_acronym,
        "acronym_in_part": text_is_acronym & ~is_exact,
        "very_short_text": is_short,
    }


def _concept_features(snapshot: Snapshot, matches: Matches) -> dict[str, Array]:
    index = open_term_index(snapshot.vocabulary)
    concepts = matches.concepts
    outside = snapshot.ancestry.node[concepts] < 0
    inexact = matches.scores <= EXACT
    return {
        "outside_taxonomy": outside,
        "inexact_outside_taxonomy": outside & inexact,
        "breadth": breadth(snapshot, concepts),
        "inexact_breadth": breadth(snapshot, concepts) * inexact,
        "many_terms": np.log(index.concept_starts[concepts + 1] - index.concept_starts[concepts]),
    }


def _hierarchy_features(snapshot: Snapshot, entries: Array, matches: Matches) -> dict[str, Array]:
    """Features from the taxonomy. A vague text tends to mean a common ancestor of its matches, and a finding
    is likelier than another kind of concept.
    """
    lower, upper = _nested_matches(snapshot, matches)
    text_share = matches.column("text_share")
    inexact = matches.scores <= EXACT
    support = np.bincount(upper[text_share[lower] > MOSTLY], minlength=len(inexact))
    needless = np.bincount(lower[text_share[upper] >= text_share[lower]], minlength=len(inexact)) > 0

    finding = is_finding(snapshot, matches.concepts)
    best_finding = np.zeros(entries.max(initial=0) + 1, np.float32)
    np.maximum.at(best_finding, entries[finding], matches.scores[finding])
    is_rivalled = ~finding & (best_finding[entries] >= RIVAL * matches.scores)
    return {
        "above_other_matches": np.log1p(support) * inexact,
        "needlessly_specific": needless & inexact,
        "finding_as_rival": is_rivalled & (matches.column("same_words") == 0),
    }


def _nested_matches(snapshot: Snapshot, matches: Matches) -> tuple[Array, Array]:
    """Pairs of one reading's matches, of which the first is below the second in the taxonomy."""
    ancestry = snapshot.ancestry
    nodes = ancestry.node[matches.concepts]
    inside = np.flatnonzero(nodes >= 0)
    sizes = ancestry.sizes[nodes[inside]]
    above = ancestry.ancestors[spans(ancestry.starts[nodes[inside]].astype(np.int64), sizes)]
    lower = np.repeat(inside, sizes)
    keys = pa.array(matches.rows[inside] << 32 | nodes[inside])
    places = as_numpy(pc.index_in(pa.array(matches.rows[lower] << 32 | above), keys).fill_null(-1))
    upper = inside[places]
    nested = (places >= 0) & (upper != lower)
    return lower[nested], upper[nested]


def _rival_features(entries: Array, readings: list[Reading], matches: Matches) -> dict[str, Array]:
    """Features that compare a match with the others of its reading and of its entry."""
    best_of_reading = matches.scores[np.searchsorted(matches.rows, matches.rows)]
    is_whole = np.array([not reading.is_partial for reading in readings], np.bool_)[matches.rows]
    best_whole = np.zeros(entries.max(initial=0) + 1, np.float32)
    np.maximum.at(best_whole, entries[is_whole], matches.scores[is_whole])
    is_exact = matches.scores > EXACT
    is_expanded = np.array([reading.is_guess for reading in readings], np.bool_)[matches.rows]
    typed_names = is_whole & ~is_expanded & (matches.column("same_words") > 0)
    return {
        "clause_is_a_term": is_exact & ~is_whole,
        "rewords_a_term": is_expanded & np.isin(entries, entries[typed_names]),
        "behind_best": best_of_reading - matches.scores,
        "is_best": matches.scores == best_of_reading,
        "whole_entry_is_a_term": (best_whole[entries] > EXACT) & ~(is_whole & is_exact),
    }
