"""Aligning two vocabularies.

1. Pairs of concepts that share a code (`codes.py`) or have similar terms (`terms.py`) are candidates.
2. A weighted sum of each pair's evidence gives its log-odds of being equivalent.
3. Pairs are taken best first, each concept once. These are anchors.
4. Pairs whose parents or children are anchored to each other gain (`neighbours.py`), and step 3 is repeated.
5. A concept with no equivalent gets a broader match: a candidate that is equivalent to one of its ancestors.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from umlsim.arrays.compiled import Array, Sparse
from umlsim.arrays.sparse import from_coordinates
from umlsim.resources.mapping.codes import pairs_by_code
from umlsim.resources.mapping.neighbours import ReleaseLinks, count_agreeing, reachable
from umlsim.resources.mapping.terms import pairs_by_terms, words_are_implied
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim_common.progress import progress

EXACT = "skos:exactMatch"
BROAD = "skos:broadMatch"
CLOSE = "skos:closeMatch"

# Log-odds. They were rounded from a logistic regression on cross-references of DOID and HPO to MeSH, and then
# moved towards neighbours and inexact terms: those ontologies copied MeSH's terms, which others have not.
PRIOR = -0.4
TERM_WEIGHTS = {
    "is_equal": 0.5,
    "same_words": 0.8,
    "names": 0.8,  # for each of the two terms that is its concept's name
    "log_equal_terms": 0.9,
    "shortfall": -13.0,  # one less the terms' score
    "words_missed": -1.2,
    "is_implied": 2.2,
    "has_other_markers": -2.2,
    "is_acronym": -2.5,
}
PARENTS_AGREE = 0.7
CHILDREN_AGREE = 0.7
MAX_AGREEING = 3
"""Those two weights are for one agreeing neighbour, and double by this many."""
DIRECT_CODE = 4.0
SHARED_CODE = 2.4
LOWEST_WITH_CODE = -2.0
"""Unlike terms count no more than this against a pair that shares a code."""
MAX_SUBJECTS_SEARCHED = 50_000
"""Beyond this, the smaller vocabulary's terms are searched for. It finds fewer broader matches."""
ROUNDS = 2
ANCHOR_CONFIDENCE = 0.5
BROADER_FACTOR = 0.9
CLOSE_CONFIDENCE = 0.6
MAX_CONFIDENCE = 0.99


@progress("Mapping", None)
def align(subjects: Vocabulary, objects: Vocabulary, min_confidence: float) -> pd.DataFrame:
    """Concept numbers `subject` and `object`, `predicate`, `confidence`, `justification` and `comment`."""
    hierarchies = ReleaseLinks(subjects), ReleaseLinks(objects)
    shape = len(subjects), len(objects)
    pairs = _candidates(subjects, objects, hierarchies)
    own_odds = _log_odds(pairs)
    pairs["confidence"] = expit(own_odds)
    upwards = [hierarchy.is_a_or_part_of for hierarchy in hierarchies]
    downwards = [links.T.tocsr() for links in upwards]
    ends = pairs["subject"].to_numpy(), pairs["object"].to_numpy()
    for _ in range(ROUNDS):
        anchors = _as_matrix(_one_to_one(pairs, ANCHOR_CONFIDENCE), shape)
        pairs["parents_agree"] = count_agreeing(upwards[0], upwards[1], anchors, *ends)
        pairs["children_agree"] = count_agreeing(downwards[0], downwards[1], anchors, *ends)
        counts = pairs[["parents_agree", "children_agree"]].clip(upper=MAX_AGREEING)
        agreement = np.log2(1 + counts.to_numpy()) @ [PARENTS_AGREE, CHILDREN_AGREE]
        pairs["confidence"] = expit(own_odds + agreement)

    exact = _one_to_one(pairs, min_confidence).assign(predicate=EXACT)
    rest = pairs.drop(exact.index)
    broad = _broader(rest, exact, hierarchies[0], shape).assign(predicate=BROAD)
    rest = rest.drop(broad.index)
    # A stated cross-reference is kept even where another concept fits its target better.
    close = rest[rest["is_direct"]].assign(predicate=CLOSE, confidence=CLOSE_CONFIDENCE)
    found = pd.concat([exact, broad, close])
    found = found[found["confidence"].clip(upper=MAX_CONFIDENCE) >= min_confidence]
    found = found.sort_values(["subject", "confidence", "object"], ascending=[True, False, True])
    return pd.DataFrame(
        {
            "subject": found["subject"].to_numpy(np.int32),
            "object": found["object"].to_numpy(np.int32),
            "predicate": found["predicate"].to_numpy(),
            "confidence": found["confidence"].clip(upper=MAX_CONFIDENCE).round(2).to_numpy(np.float64),
            "justification": _justifications(found),
            "comment": _comments(found, subjects, objects),
        }
    )


def _candidates(
    subjects: Vocabulary, objects: Vocabulary, hierarchies: tuple[ReleaseLinks, ReleaseLinks]
) -> pd.DataFrame:
    step = 1 if len(subjects) <= max(MAX_SUBJECTS_SEARCHED, len(objects)) else -1
    source, target = (subjects, objects)[::step]
    source_side, target_side = ("subject", "object")[::step]
    by_terms = pairs_by_terms(source, target)
    by_terms["is_implied"] = words_are_implied(by_terms, source, target, *hierarchies[::step])
    by_terms.columns = by_terms.columns.str.replace("source", source_side).str.replace("target", target_side)

    pairs = by_terms.merge(pairs_by_code(subjects, objects), how="outer", on=["subject", "object"])
    for flag in "is_direct", "is_equal", "same_words", "is_acronym", "is_implied":
        pairs[flag] = pairs[flag].eq(True)
    return pairs


def _log_odds(pairs: pd.DataFrame) -> Array:
    """From terms and codes alone."""
    evidence = pairs.assign(
        log_equal_terms=np.log1p(pairs["equal_terms"]),
        shortfall=1 - pairs["score"],
        words_missed=(pairs["subject_missed"] + pairs["object_missed"]) * ~pairs["is_implied"],
        has_other_markers=pairs["markers_missed"] > 0,
    )
    by_terms = PRIOR + evidence[list(TERM_WEIGHTS)].to_numpy(np.float64) @ list(TERM_WEIGHTS.values())
    with_code = np.fmax(by_terms, LOWEST_WITH_CODE) + np.where(pairs["is_direct"], DIRECT_CODE, SHARED_CODE)
    odds: Array = np.where(pairs["code"].notna(), with_code, by_terms)
    return odds


def _one_to_one(pairs: pd.DataFrame, min_confidence: float) -> pd.DataFrame:
    """Greedy matching: the surest pair first, and no concept twice."""
    ranked = pairs[pairs["confidence"] >= min_confidence].sort_values(
        "confidence", ascending=False, kind="stable"
    )
    taken_subjects = set()
    taken_objects = set()
    chosen = []
    for row, subject, object_ in zip(ranked.index, ranked["subject"], ranked["object"], strict=True):
        if subject not in taken_subjects and object_ not in taken_objects:
            taken_subjects.add(subject)
            taken_objects.add(object_)
            chosen.append(row)
    return pairs.loc[chosen]


def _as_matrix(pairs: pd.DataFrame, shape: tuple[int, int]) -> Sparse:
    return from_coordinates(pairs["subject"].to_numpy(), pairs["object"].to_numpy(), shape).astype(np.bool_)


def _broader(
    rest: pd.DataFrame, exact: pd.DataFrame, hierarchy: ReleaseLinks, shape: tuple[int, int]
) -> pd.DataFrame:
    """For each subject with no equivalent, its best candidate that is equivalent to one of its ancestors."""
    is_plausible = rest["code"].notna() | ((rest["object_missed"] == 0) & ~rest["is_acronym"])
    tried = rest[is_plausible & ~rest["subject"].isin(exact["subject"])]
    above = reachable(hierarchy.is_a, tried["subject"].to_numpy(), None) @ _as_matrix(exact, shape)
    own = from_coordinates(np.arange(len(tried)), tried["object"].to_numpy(), above.shape)
    is_above = np.diff(above.multiply(own).tocsr().indptr) > 0
    best = (
        tried[is_above].sort_values("confidence", ascending=False, kind="stable").drop_duplicates("subject")
    )
    return best.assign(
        confidence=BROADER_FACTOR * best["object"].map(exact.set_index("object")["confidence"])
    )


def _justifications(found: pd.DataFrame) -> Array:
    """In the words of the Semantic Mapping Vocabulary, as SSSOM requires."""
    by_code = found["code"].notna()
    by_neighbours = found["parents_agree"] + found["children_agree"] > 0
    cases = {
        "semapv:CompositeMatching": by_neighbours | (by_code & found["score"].notna()),
        "semapv:MappingChaining": by_code & ~found["is_direct"],
        "semapv:UnspecifiedMatching": by_code,
        "semapv:LexicalMatching": found["is_equal"],
    }
    return np.select(list(cases.values()), list(cases), "semapv:LexicalSimilarityThresholdMatching")


def _comments(found: pd.DataFrame, subjects: Vocabulary, objects: Vocabulary) -> list[str]:
    """The evidence for each mapping, in words."""
    comments = []
    subject_terms = _term_texts(subjects, found["subject"], found["subject_place"])
    object_terms = _term_texts(objects, found["object"], found["object_place"])
    for pair, subject_term, object_term in zip(
        found.to_dict("records"), subject_terms, object_terms, strict=True
    ):
        evidence = []
        if isinstance(pair["code"], str):
            evidence.append(f"{'cross-reference' if pair['is_direct'] else 'both cite'} {pair['code']}")
        if pd.notna(pair["score"]):
            evidence.append(
                f"{'same' if pair['is_equal'] else 'similar'} terms '{subject_term}' and '{object_term}'"
            )
        if pair["predicate"] == BROAD:
            evidence.append("equivalent to an ancestor of the subject")
        else:
            evidence += [f"{side} agree" for side in ("parents", "children") if pair[f"{side}_agree"]]
        comments.append("; ".join(evidence))
    return comments


def _term_texts(vocabulary: Vocabulary, concepts: "pd.Series[int]", places: "pd.Series[float]") -> list[str]:
    """Place 0 is a concept's name, and the others are its synonyms."""
    rows = vocabulary.concepts.select(["name", "synonyms"]).take(concepts.to_numpy(np.int64)).to_pylist()
    return [
        [row["name"], *row["synonyms"]][place]
        for row, place in zip(rows, places.fillna(0).astype(int), strict=True)
    ]
