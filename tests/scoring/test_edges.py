"""Scored pairs keep all their columns."""

import numpy as np

from umlsim.scoring.edges import Edges


def edges(a, scores, previous):
    a = np.array(a, np.int32)
    return Edges(a, a + 1, np.array(scores), previous=np.array(previous))


def test_the_earlier_scores_stay_with_their_pairs():
    joined = Edges.concat([edges([5, 2], [0.5, np.nan], [0.1, 0.2]), edges([1, 9], [0.7, 0.8], [0.3, 0.4])])
    assert joined.previous.tolist() == [0.1, 0.2, 0.3, 0.4]
    stored = joined.storable(size=9)
    assert (stored.a.tolist(), stored.previous.tolist(), stored.ranks) == ([1, 5], [0.3, 0.1], None)
