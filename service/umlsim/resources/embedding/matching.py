"""The items that share the most features with a query, as terms share words with a text."""

from dataclasses import dataclass

import numpy as np

from umlsim.arrays.compiled import Array, Numbers, Sparse, in_parts, kernel
from umlsim.arrays.linear import by_column, l2_normalize, sparse
from umlsim.arrays.ranking import beats


@kernel
def _match(
    asked: tuple[Array, Array, Array],
    postings: tuple[Array, Array, Array],
    owners: Numbers,
    best: Numbers,
    cosines: Array,
) -> None:
    (query_starts, features, query_values) = asked
    (starts, items, values) = postings
    sums = np.zeros(len(owners), np.float32)
    touched = np.empty(len(owners) + 1, np.int32)
    for query in range(len(best)):
        count = 0
        found = best[query]
        scores = cosines[query]
        for at in range(query_starts[query], query_starts[query + 1]):
            for place in range(starts[features[at]], starts[features[at] + 1]):
                item = touched[count] = items[place]
                count += sums[item] == 0
                sums[item] += query_values[at] * values[place]
        for item in touched[:count]:
            score = sums[item]
            sums[item] = 0
            if score < scores[-1]:
                continue
            owner = owners[item]
            place = 0
            while place < len(found) - 1 and found[place] != owner:
                place += 1
            if beats(score, owner, scores[place], found[place]):
                while place and beats(score, owner, scores[place - 1], found[place - 1]):
                    found[place] = found[place - 1]
                    scores[place] = scores[place - 1]
                    place -= 1
                found[place] = owner
                scores[place] = score


@dataclass(frozen=True)
class Matcher:
    """An inverted index for cosines of weighted features."""

    starts: Array
    items: Numbers
    values: Array
    weights: Array
    """Of each feature."""
    owners: Numbers
    """What each item stands for, in rising order. An owner is as good as its best item."""

    @classmethod
    def of(cls, items: Sparse, weights: Array, owners: Array) -> "Matcher":
        postings = l2_normalize(by_column(items, weights)).T.tocsr()
        starts = postings.indptr.astype(np.int64)
        holders = postings.indices.astype(np.int32)
        return cls(starts, holders, postings.data, weights, owners.astype(np.int32))

    def best(self, queries: Sparse, k: int) -> Sparse:
        """Queries by owners: the cosines of the `k` best, ties going to the smaller number."""
        asked = l2_normalize(by_column(queries, self.weights)).sorted_indices()
        asked.eliminate_zeros()
        starts = asked.indptr.astype(np.int64)
        features = asked.indices.astype(np.int32)
        found = np.full((asked.shape[0], k), -1, np.int32)
        cosines = np.zeros(found.shape, np.float32)
        postings = (self.starts, self.items, self.values)

        def work(part: slice) -> None:
            _match(
                (starts[part.start :], features, asked.data),
                postings,
                self.owners,
                found[part],
                cosines[part],
            )

        in_parts(work, len(found), 100)
        shape = len(found), int(self.owners[-1]) + 1 if len(self.owners) else 0
        return sparse(np.nonzero(found >= 0)[0], found[found >= 0], shape, cosines[found >= 0])
