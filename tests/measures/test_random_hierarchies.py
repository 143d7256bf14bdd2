"""Seeded random hierarchies, cycles included, against the brute-force version."""

import random
from itertools import pairwise, product
from math import nan

import numpy as np
import pytest

from agreement import check_agreement
from array_snapshot import snapshot_of
from brute_force import BruteForce
from support import write_obo
from umlsim.measures.hierarchy import formulas
from umlsim.measures.registry import build_scorer


def variants(measure):
    names = [measure.name, f"{measure.name}:distance"] if "distance" in measure.options else [measure.name]
    ics = [f":ic={ic}" for ic in ("sanchez", "seco", "counts")] if "ic" in measure.options else [""]
    return [name + ic for name, ic in product(names, ics)]


MEASURES = [variant for measure in formulas.MEASURES for variant in variants(measure)]
"""From the registry, so that a new measure fails here until brute_force.py has it too."""


def random_parents(rng):
    ids = [f"{rng.choice('AX')}:{number:03}" for number in rng.sample(range(999), rng.randint(8, 45))]
    tops, reach = rng.choice([1, 1, 3]), rng.choice([4, 50])
    parents = {
        id: rng.choices(ids[max(0, place - reach) : place], k=rng.choice([1, 1, 2, 3]))
        if place >= tops
        else []
        for place, id in enumerate(ids)
    }
    for _ in range(rng.choice([0, 2, 6])):  # edges in any direction make cycles and self-loops
        parents[rng.choice(ids)].append(rng.choice(ids))
    if rng.random() < 0.3:
        parents |= {"Y:1": ["Y:2"], "Y:2": ["Y:3"], "Y:3": ["Y:1"], "Y:0": ["Y:3"]}
    return parents | {"Z:alone": []}


@pytest.fixture(scope="module", params=range(10))
def case(request, db, tmp_path_factory):
    rng = random.Random(request.param)
    parents = random_parents(rng)
    counts = {id: rng.choice([0, 0, 1, 5]) for id in parents} | {list(parents)[5]: 2}
    taxonomy = db.load(write_obo(tmp_path_factory.mktemp("random") / "random.obo", parents), "random")
    taxonomy.add_ic("counts", counts)
    brute = BruteForce(parents, counts)
    yield taxonomy, brute, sorted({*parents, brute.root}), rng
    db.drop_vocabulary("random", force=True)


def square(taxonomy, ids, measure):
    a, b = zip(*product(ids, ids), strict=True)
    return taxonomy.score(a, b, measure)[measure].to_numpy().reshape(len(ids), len(ids))


def test_the_hierarchy(db, case):
    taxonomy, brute, ids, _ = case
    assert db.taxonomies().set_index("name").dropped_edges["random"] == brute.dropped
    for id in ids:
        assert {c.id: c.steps for c in taxonomy.ancestors(id)} == brute.up.get(id, {})


def check_formulas(square_by, brute, ids):
    wanted = {ic: [brute.scores(a, b, ic) for a, b in product(ids, ids)] for ic in brute.ic}
    for measure in MEASURES:
        name, _, ic = measure.partition(":ic=")
        expected = [scores[name] if scores else nan for scores in wanted[ic or "sanchez"]]
        np.testing.assert_allclose(square_by(measure).ravel(), expected, 1e-9, 1e-12, err_msg=measure)


@pytest.mark.parametrize("seed", range(100, 104))
def test_the_formulas_without_a_server(seed):
    rng = random.Random(seed)
    parents = random_parents(rng)
    counts = {id: rng.choice([0, 1, 5]) for id in parents}
    brute = BruteForce(parents, counts)
    ids = sorted(brute.up)
    snapshot = snapshot_of(brute.up, {id: brute.depth(id) for id in ids}, counts)
    numbers = np.arange(len(ids), dtype=np.int32)
    check_formulas(lambda measure: build_scorer(snapshot, measure).block(numbers, numbers), brute, ids)


def test_the_formulas_on_a_loaded_hierarchy(case):
    taxonomy, brute, ids, _ = case
    check_formulas(lambda measure: square(taxonomy, ids, measure), brute, ids)


def test_the_cypher(db, case):
    taxonomy, brute, _, rng = case
    for a, b in zip(rng.choices(sorted(brute.up), k=25), rng.choices(sorted(brute.up), k=25), strict=True):
        wanted = brute.scores(a, b, "counts")
        for row in db.graph.rows("scores", taxonomy="random", a=a, b=b, ic="counts"):
            assert (nan if row["score"] is None else row["score"]) == pytest.approx(
                wanted[row["measure"]], nan_ok=True
            )
        [row] = db.graph.rows("wang", taxonomy="random", a=a, b=b)
        assert row["score"] == pytest.approx(wanted["wang"])
        assert [c.id for c in taxonomy.lcs(a, b)] == brute.all_lcs(a, b)
        path = [c.id for c in taxonomy.path(a, b)]
        assert (path[0], path[-1], len(path) - 1) == (a, b, wanted["cdist:distance"])
        assert all(y in brute.parents[x] or x in brute.parents[y] for x, y in pairwise(path))


def test_no_child_is_less_informative_than_its_parent(case):
    taxonomy, brute, ids, _ = case
    for ic in brute.ic:
        lin = square(taxonomy, ids, f"lin:ic={ic}")
        assert np.nanmin(lin) >= 0 and np.nanmax(lin) <= 1
        assert np.nanmin(square(taxonomy, ids, f"jcn:distance:ic={ic}")) >= 0


def test_every_way_to_score_agrees_with_pairs(case):
    taxonomy, _, ids, rng = case
    for measure in MEASURES:
        check_agreement(taxonomy, ids, measure, rng)
