"""Finding concepts by a partial or misspelt term, as a person types it."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from umlsim.arrays.frames import frame_of
from umlsim.arrays.ranking import check_k
from umlsim.arrays.strings import as_texts
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.abbreviations import expand_shorthand
from umlsim.text.confidence import best_readings
from umlsim.text.entries import MAX_CHARACTERS, looks_like_identifier
from umlsim.text.lexicon import open_lexicon
from umlsim.text.priors import breadth, is_finding
from umlsim.text.senses import UNKNOWN
from umlsim.text.term_index import NAME, open_term_index
from umlsim.text.term_search import TYPING, search_terms
from umlsim.text.terms import texts_of_terms
from umlsim_common.errors import UnknownConcept

MIN_CANDIDATES = 100
MIN_LISTED = 0.3
MIN_SUGGESTED = 0.6
SUGGESTIONS = 3
SYNONYM_COST = 0.03
NARROW_COST = 0.08
OUTSIDE_COST = 0.05
NO_FINDING_COST = 0.02
"""Score penalties for an inexact match: a synonym, a leaf, outside the taxonomy, and not a finding."""
LONGER_TERM_COST = 0.04
OTHER_NAME_COST = 0.06
"""For a synonym of what is no finding. Brand names are made to look like diseases: `Diabetal`."""
OTHER_WORDING = 0.99
"""The score factor for a match with the same stems, but not the same words."""
SHORTHAND = 0.98
"""The score factor for a match that needed shorthand to be expanded."""


def find(snapshot: Snapshot, text: str, k: int) -> pd.DataFrame:
    """The best matches: `id`, `name`, the `term` that matched, its `match` from 0 to 1, and `in_taxonomy`."""
    check_k(k)
    vocabulary = snapshot.vocabulary
    index = open_term_index(vocabulary)
    senses = open_lexicon(vocabulary).senses_of_one(text)
    named = np.zeros(0, np.int32) if senses.codes[0] == UNKNOWN else senses.spread()[1]

    typed = text[:MAX_CHARACTERS]
    readings = [] if looks_like_identifier(typed) and len(named) else [typed, expand_shorthand(typed)]
    candidates = min(max(MIN_CANDIDATES, 2 * k), len(vocabulary))
    matches = search_terms(index, as_texts(list(dict.fromkeys(readings))), candidates, effort=TYPING)
    is_synonym = index.term_flags[matches.terms] & NAME == 0
    is_no_finding = ~is_finding(snapshot, matches.concepts)
    cost = (
        SYNONYM_COST * is_synonym
        + NARROW_COST * (1 - breadth(snapshot, matches.concepts))
        + OUTSIDE_COST * (snapshot.ancestry.node[matches.concepts] < 0)
        + LONGER_TERM_COST * (matches.column("term_share") < matches.column("text_share") - 0.05)
        + (NO_FINDING_COST + OTHER_NAME_COST * is_synonym) * is_no_finding
    )
    scores = np.where(matches.column("same_words") > 0, 1, OTHER_WORDING * matches.scores * (1 - cost))
    scores = scores * np.where(matches.rows > 0, SHORTHAND, 1)

    # Concepts that the text names exactly come first, shown by name unless a term equals the text.
    concepts = np.r_[matches.concepts, named].astype(np.int32)
    terms = np.r_[matches.terms, np.full(len(named), -1)].astype(np.int32)
    scores = np.r_[scores, np.ones(len(named))].round(6)
    in_taxonomy = snapshot.ancestry.node[concepts] >= 0
    best = best_readings(np.zeros(len(concepts), np.int64), concepts, scores)
    best = best[np.lexsort((~in_taxonomy[best], ~np.isin(concepts[best], named), -scores[best]))][:k]
    best = best[scores[best] >= MIN_LISTED]
    names = vocabulary.names_of(concepts[best])
    columns = {
        "id": vocabulary.ids_of(concepts[best]),
        "name": names,
        "term": pc.coalesce(texts_of_terms(vocabulary, terms[best]), names),
        "match": scores[best],
        "in_taxonomy": in_taxonomy[best],
    }
    return frame_of(columns, snapshot.provenance())


def unknown_concept(snapshot: Snapshot, text: str, remark: str) -> UnknownConcept:
    """The error for a text that names nothing, with near spellings."""
    if looks_like_identifier(text):
        return UnknownConcept(f"{remark}.", [])
    found = find(snapshot, text, SUGGESTIONS)
    return UnknownConcept(f"{remark}.", found["term"][found["match"] >= MIN_SUGGESTED].unique().tolist())
