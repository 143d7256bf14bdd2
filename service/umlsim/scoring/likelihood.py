"""How much likelier a patient's signs are under one disease than under diseases in general.

P(a | d) is the chance that disease d shows sign a or a kind of it, and bg(a) is its mean over all diseases.
A patient's sign adds ln(1 + max of w · s(d) · P(a | d) / bg(a)) over its ancestors a. The weight w is 1 for
the sign itself and `ANCESTOR_WEIGHT` above it. s(d) discounts a disease with many signs, which would
otherwise match any patient. Nothing here is particular to diseases: any collection can be ranked.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from umlsim.arrays.compiled import Array, Scores, frozen, in_parts, kernel
from umlsim.resources.sets.branches import PHENOTYPIC_ABNORMALITY
from umlsim.resources.sets.collection import Collection
from umlsim.scoring.engine import Engine
from umlsim.scoring.members import Given, Members
from umlsim.snapshot.numbering import NodeArray

LIKELIHOOD = "likelihood"

ANCESTOR_WEIGHT = 0.25
"""What a match counts for if the disease has only a broader or a related sign."""
UNSTATED_FREQUENCY = 0.75
MAX_FREQUENCY = 0.99
SIZE_EXPONENT = 0.5
SIZE_FLOOR = 0.2
"""The lower bound on a set's relative size, as a fraction of the mean size."""
UNSEEN_SETS = 0.5
"""A pseudocount added to the expected number of sets with a sign, so that none is infinitely rare."""


@dataclass(frozen=True)
class SignMatch:
    """What one of the patient's signs adds to one set's score. Concepts are numbers, and -1 is none."""

    sign: int
    member: int
    """The set's member that accounts for the sign best."""
    ancestor: int
    """The concept through which they match: the sign itself, or one above it."""
    contribution: float
    """The contributions of all signs add up to the score."""


class Likelihood:
    """An inverted index from each taxonomy node to the sets that show it, with their score gains."""

    def __init__(self, engine: Engine, sets: Collection) -> None:
        self._ancestry = ancestry = engine.snapshot.ancestry
        sense_starts, concepts = sets.senses.spread()
        rows = np.repeat(np.arange(len(sets.senses)), np.diff(sense_starts))
        nodes = ancestry.nodes_of(concepts)
        counted = (nodes >= 0) & ~sets.excluded[rows]
        self._nodes = nodes[counted]
        self._set_of = sets.set_of[rows[counted]]
        self._frequency = _smoothed(sets.frequency, sets.cases)[rows[counted]]

        sizes = np.bincount(self._set_of, self._frequency, len(sets))
        self.has_members = sizes > 0
        """Which sets can be scored."""
        count = max(int(np.count_nonzero(self.has_members)), 1)
        relative_sizes = SIZE_FLOOR + (1 - SIZE_FLOOR) * sizes / (sizes.sum() / count or 1)

        # Assume independence: P(no sign under a concept) is the product of each sign's P(absent).
        log_absent = csr_array(
            (np.log1p(-self._frequency), (self._set_of, self._nodes)), (len(sets), len(ancestry))
        )
        by_node = (log_absent @ ancestry.as_matrix).tocsc()
        node_of = np.repeat(np.arange(len(ancestry)), np.diff(by_node.indptr))
        chances = -np.expm1(by_node.data)
        background = (np.bincount(node_of, chances, len(ancestry)) + UNSEEN_SETS) / count
        ratios = chances / background[node_of] * relative_sizes[by_node.indices] ** -SIZE_EXPONENT

        # Unsigned indices spare numba its check for negative ones.
        self._starts = by_node.indptr.astype(np.uint64)
        self._sets = by_node.indices.astype(np.uint32)
        self._gain_itself = np.log1p(ratios)
        self._gain_above = np.log1p(ANCESTOR_WEIGHT * ratios)
        # Sharing the top of the hierarchy is no match.
        self._is_informative = ancestry.depth > 1
        top = ancestry.nodes_of(engine.lexicon.numbers([PHENOTYPIC_ABNORMALITY]))
        self._is_informative[top[top >= 0]] = False

    @classmethod
    def of(cls, engine: Engine, sets: Collection) -> "Likelihood":
        return sets.derived(cls, lambda: cls(engine, sets))

    def scores(self, queries: Members) -> Scores:
        """A row for each query and a column for each set. NaN where either has nothing in the taxonomy."""
        ancestry = self._ancestry
        sense_starts, concepts = queries.senses.spread(queries.codes)
        nodes = ancestry.nodes_of(concepts)
        scores = np.zeros((len(queries.sizes), len(self.has_members)))

        def score(part: slice) -> None:
            _add_gains(
                queries.starts[part.start : part.stop + 1], sense_starts, nodes,
                frozen(ancestry.starts), frozen(ancestry.ancestors), self._is_informative,
                self._starts, self._sets, self._gain_itself, self._gain_above, scores[part],
            )  # fmt: skip

        in_parts(score, len(scores), 8)
        query_of = np.repeat(queries.set_of, np.diff(sense_starts))
        scores[np.bincount(query_of[nodes >= 0], minlength=len(scores)) == 0] = np.nan
        scores[:, ~self.has_members] = np.nan
        return scores

    def matches(self, query: Collection, position: int) -> list[SignMatch]:
        """For each known sign of one query, what it adds to the score of the set at `position`."""
        given = Given.of(query)
        signs = Members.of(given, given.senses)
        sense_starts, concepts = signs.senses.spread(signs.codes)
        found = []
        for first, end in pairwise(sense_starts):
            nodes = self._ancestry.nodes_of(concepts[first:end])
            senses = [self._match(node, position) for node in nodes[nodes >= 0].tolist()]
            if senses:
                found.append(max(senses, key=lambda match: match.contribution))
        return found

    def _match(self, sign: int, position: int) -> SignMatch:
        concept = self._ancestry.concept
        best_gain = 0.0
        best_ancestor = -1
        for ancestor in self._ancestry.above(sign).tolist():
            postings = slice(self._starts[ancestor], self._starts[ancestor + 1])
            gains = self._gain_itself if ancestor == sign else self._gain_above
            gain = gains[postings][self._sets[postings] == position].sum()
            if self._is_informative[ancestor] and gain > best_gain:
                best_gain = float(gain)
                best_ancestor = ancestor
        if best_ancestor < 0:
            return SignMatch(int(concept[sign]), -1, -1, 0.0)
        rows = np.flatnonzero(self._set_of == position)
        below = [row for row in rows if best_ancestor in self._ancestry.above(self._nodes[row])]
        row = max(below, key=lambda row: (self._nodes[row] == best_ancestor, self._frequency[row]))
        return SignMatch(
            int(concept[sign]), int(concept[self._nodes[row]]), int(concept[best_ancestor]), best_gain
        )


def _smoothed(frequency: Scores, cases: Scores) -> Scores:
    """Laplace's rule of succession, so that 1 of 1 says less than 40 of 40."""
    counted = (frequency * cases + 1) / (cases + 2)
    stated = np.where(np.isnan(cases), frequency, counted)
    return np.minimum(np.where(np.isnan(stated), UNSTATED_FREQUENCY, stated), MAX_FREQUENCY)


@kernel
def _add_gains(
    query_starts: Array, sense_starts: Array, senses: NodeArray,
    ancestor_starts: Array, ancestors: Array, is_informative: Array,
    posting_starts: Array, sets: Array, gain_itself: Scores, gain_above: Scores, scores: Scores,
) -> None:  # fmt: skip
    best = np.zeros(scores.shape[1])
    for query in range(len(query_starts) - 1):
        for sign in range(query_starts[query], query_starts[query + 1]):
            for node in senses[sense_starts[sign] : sense_starts[sign + 1]]:
                if node < 0:
                    continue
                for ancestor in ancestors[ancestor_starts[node] : ancestor_starts[node + 1]]:
                    if not is_informative[ancestor]:
                        continue
                    gains = gain_itself if ancestor == node else gain_above
                    for posting in range(posting_starts[ancestor], posting_starts[ancestor + 1]):
                        best[sets[posting]] = max(best[sets[posting]], gains[posting])
            for column in range(len(best)):
                scores[query, column] += best[column]
                best[column] = 0
