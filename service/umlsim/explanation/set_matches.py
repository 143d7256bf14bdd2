"""Which member of one set matched which of the other, and what each added to the score."""

from typing import NamedTuple

import numpy as np

from umlsim.arrays.compiled import Array, Scores
from umlsim.measures.scorer import Scorer
from umlsim.resources.aspects import aspect_roots
from umlsim.scoring.engine import Engine
from umlsim.scoring.likelihood import SignMatch
from umlsim.scoring.matching import ancestor_weights
from umlsim.snapshot.numbering import CONCEPT, ConceptArray

NEARLY_ALL = 0.9
"""An ancestor of this fraction of the taxonomy, such as HPO's "Phenotypic abnormality", is uninformative."""


class MemberMatches(NamedTuple):
    """A row for each of one set's members. Concepts are -1, and scores NaN, where there are none."""

    members: ConceptArray
    partners: ConceptArray
    ancestors: ConceptArray
    scores: Scores
    contributions: Scores
    is_matched: Array


def best_matches(
    engine: Engine, scorer: Scorer, a: ConceptArray, b: ConceptArray, combine: str
) -> list[MemberMatches]:
    """Both sides' matches. Their contributions add up to the sets' score."""
    cells = scorer.block(a, b)
    steps = engine.scorer("cdist:distance").block(
        *(np.where(side < scorer.size, side, -1) for side in (a, b))
    )
    sides = [_best(scorer, a, b, cells, steps), _best(scorer, b, a, cells.T, steps.T)]
    if combine in ("simui", "simgic"):
        contributions = _shares_of_ancestry(engine, scorer.settings.get("ic"), a, b)
    else:
        contributions = _shares_of_scores(cells, sides[0].scores, sides[1].scores, scorer.sign, combine)
    return [
        side._replace(contributions=some, is_matched=_is_matched(engine, side, scorer.sign))
        for side, some in zip(sides, contributions, strict=True)
    ]


def likelihood_matches(
    engine: Engine, signs: list[SignMatch], a: ConceptArray, b: ConceptArray
) -> list[MemberMatches]:
    """Only a's signs contribute. A member of b matches a sign that it accounts for, or is a kind of."""
    a_side = _no_matches(a)
    b_side = _no_matches(b)
    matched = sorted((match for match in signs if match.member >= 0), key=lambda match: match.contribution)
    ancestry = engine.snapshot.ancestry
    for match in matched:
        is_kind = np.isin(ancestry.nodes_of(b), ancestry.below(ancestry.node[match.sign]))
        b_side.partners[is_kind] = b_side.ancestors[is_kind] = match.sign
        b_side.is_matched[is_kind] = True
    for match in matched:
        a_side.contributions[np.searchsorted(a, match.sign)] += match.contribution
        for side, member, partner in (a_side, match.sign, match.member), (b_side, match.member, match.sign):
            row = side.members == member
            side.partners[row] = partner
            side.ancestors[row] = match.ancestor
            side.is_matched[row] = True
    return [a_side, b_side]


def _no_matches(members: ConceptArray) -> MemberMatches:
    count = len(members)
    none = np.full(count, -1, CONCEPT)
    return MemberMatches(
        members, none, none.copy(), np.full(count, np.nan), np.zeros(count), np.zeros(count, np.bool_)
    )


def _best(
    scorer: Scorer, members: ConceptArray, others: ConceptArray, cells: Scores, steps: Scores
) -> MemberMatches:
    """Each member's best partner. Ties go to the one that is the fewest edges away."""
    found = _no_matches(members)
    if not len(others):
        return found
    best = np.lexsort((steps, -scorer.sign * cells), axis=1)[:, 0]
    scores = cells[np.arange(len(members)), best]
    partners = np.where(np.isnan(scores), found.partners, others[best])
    ancestors = scorer.subsumers(members, partners)
    return found._replace(
        partners=partners, scores=scores, ancestors=found.ancestors if ancestors is None else ancestors
    )


def _shares_of_scores(
    cells: Scores, a_best: Scores, b_best: Scores, sign: float, combine: str
) -> list[Scores]:
    def defined(scores: Scores) -> int:
        return max(1, int(np.count_nonzero(~np.isnan(scores))))

    if combine == "bma":
        return [a_best / (2 * defined(a_best)), b_best / (2 * defined(b_best))]
    if combine == "pooled":
        return [best / (defined(a_best) + defined(b_best)) for best in (a_best, b_best)]
    if combine == "average":
        return [np.nansum(cells, axis=axis) / (2 * defined(cells)) for axis in (1, 0)]
    is_top = np.zeros(len(a_best), np.bool_)
    is_top[np.argsort(-sign * a_best, kind="stable")[:1]] = True
    return [np.where(is_top, a_best, 0), np.zeros(len(b_best))]


def _shares_of_ancestry(engine: Engine, ic: str | None, a: ConceptArray, b: ConceptArray) -> list[Scores]:
    """Half of a shared ancestor's weight goes to each set, in equal parts to its members below it."""
    ancestry = engine.snapshot.ancestry
    weights = np.nan_to_num(ancestor_weights(engine, ic))
    closures = []
    for side in a, b:
        nodes = ancestry.nodes_of(side)
        closures.append(ancestry.closure(np.flatnonzero(nodes >= 0), nodes[nodes >= 0], len(side)))
    a_below, b_below = (closure.sum(axis=0) for closure in closures)
    shared = weights * ((a_below > 0) & (b_below > 0)) / (weights @ (a_below + b_below > 0) or np.nan)
    return [
        closure @ (shared / (2 * np.maximum(below, 1)))
        for closure, below in zip(closures, (a_below, b_below), strict=True)
    ]


def _is_matched(engine: Engine, matches: MemberMatches, sign: float) -> Array:
    """Whether each member shares an informative ancestor with its partner, or else has a positive score."""
    ancestry = engine.snapshot.ancestry
    is_general = ancestry.sum_below(np.ones(len(ancestry))) >= NEARLY_ALL * len(ancestry)
    is_general[aspect_roots(engine.snapshot)] = True
    nodes = ancestry.nodes_of(matches.ancestors)
    shares_something = np.where(nodes >= 0, ~is_general[nodes], (matches.scores > 0) | (sign < 0))
    return np.asarray((matches.partners >= 0) & (shares_something | (matches.partners == matches.members)))


def members_below(engine: Engine, concepts: ConceptArray, members: ConceptArray) -> ConceptArray:
    """For each concept, one of `members` that is it or lies below it, or -1."""
    ancestry = engine.snapshot.ancestry
    nodes = ancestry.nodes_of(members)
    inside = np.flatnonzero(nodes >= 0)
    found = np.full(len(engine.vocabulary), -1, CONCEPT)
    rows, above = ancestry.closure(inside, nodes[inside], len(members)).nonzero()
    found[ancestry.concept[above]] = members[rows]
    found[members[members >= 0]] = members[members >= 0]
    return np.where(concepts >= 0, found[concepts], np.int32(-1))
