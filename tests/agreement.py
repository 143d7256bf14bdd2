"""`similarity`, `matrix`, `nearest` and `score_sets` must all equal what `score` gives pair by pair."""

from itertools import product

import numpy as np
import pytest

from umlsim import InputError
from umlsim.measures.measure import measure_name


def combined(cells, combine, sign):
    cells = sign * cells
    if np.isnan(cells).all():
        return np.nan
    rows, columns = (
        [np.nanmax(line) for line in side if not np.isnan(line).all()] for side in (cells, cells.T)
    )
    ways = {
        "bma": lambda: (np.mean(rows) + np.mean(columns)) / 2,
        "pooled": lambda: np.mean(rows + columns),
        "max": lambda: max(rows),
        "average": lambda: np.nanmean(cells),
    }
    with np.errstate(invalid="ignore"):
        return sign * ways[combine]()


def check_agreement(taxonomy, ids, measure, rng):
    """`ids` are all of the vocabulary's, in order."""
    a, b = zip(*product(ids, ids), strict=True)
    name = measure_name(measure)
    square = taxonomy.score(a, b, measure)[name].to_numpy().reshape(len(ids), len(ids))
    sign, places = -1 if "distance" in name else 1, range(len(ids))

    np.testing.assert_array_equal(
        taxonomy.matrix(ids * 2, ids * 8, measure).to_numpy(), np.tile(square, (2, 8)), name
    )
    np.testing.assert_array_equal(square, square.T, name)
    i, j = rng.choices(places, k=2)
    assert taxonomy.similarity(ids[i], ids[j], measure) == (None if np.isnan(square[i, j]) else square[i, j])

    def best(i, k, among):
        defined = [j for j in among if j != i and not np.isnan(square[i, j])]
        return [(ids[j], square[i, j]) for j in sorted(defined, key=lambda j: (-sign * square[i, j], j))[:k]]

    for k in 1, 4, 500:
        found = taxonomy.nearest_all(measure, k)
        wanted = [
            (ids[i], id, rank, score)
            for i in places
            for rank, (id, score) in enumerate(best(i, k, places), 1)
        ]
        assert list(found.itertuples(index=False, name=None)) == wanted, (measure, k)
    among, middle = rng.sample(places, len(ids) // 2), float(np.median(square[np.isfinite(square)]))
    found = taxonomy.nearest(ids[i], measure, 5, candidates=[ids[j] for j in among], above=middle)
    wanted = [(id, score) for id, score in best(i, 5, among) if sign * score > sign * middle]
    assert list(zip(found.id, found.score, strict=True)) == wanted, measure

    sets = [[rng.sample(places, rng.randint(1, 5)) for _ in range(6)] for _ in "ab"]
    named = [[[ids[place] for place in members] for members in side] for side in sets]
    for combine in "bma", "pooled", "max", "average":
        wanted = [combined(square[np.ix_(x, y)], combine, sign) for x, y in zip(*sets, strict=True)]
        several = [len(x) * len(y) > 1 for x, y in zip(*sets, strict=True)]
        if combine != "max" and np.isinf(wanted)[several].any():
            with pytest.raises(InputError, match="infinite"):
                taxonomy.score_sets(*named, measure, combine)
            continue
        np.testing.assert_allclose(
            taxonomy.score_sets(*named, measure, combine).score, wanted, 1e-12, 1e-12, err_msg=name
        )
