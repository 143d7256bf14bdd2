"""A little work runs in the interpreter, without numba. It must give the same bits as compiled code."""

import random

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from array_snapshot import snapshot_of
from brute_force import BruteForce
from umlsim import UmlsimError
from umlsim.arrays import hashing, jit, wide
from umlsim.arrays.compiled import every_pair, offsets_of
from umlsim.measures.hierarchy import facts, formulas
from umlsim.measures.registry import build_scorer

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MEASURES = [
    measure.name + option
    for measure in formulas.MEASURES
    for option, needs in [("", None), (":distance", "distance"), (":ic=counts", "ic"), (":ic=seco", "ic")]
    if measure.name not in ("upath", "wang") and (needs is None or needs in measure.options)
]


def both_ways(work):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jit, "interpreter_budget", 0)
        compiled = work()
        patch.setattr(jit, "interpreter_budget", 10**12)
        interpreted = work()
        assert 0 < jit.interpreter_budget <= 10**12, "numba was loaded"
    return compiled, interpreted


@pytest.fixture(scope="module", params=range(2))
def snapshot(request):
    rng = random.Random(request.param)
    ids = [f"X:{number:02}" for number in range(18)]
    parents = {id: rng.sample(ids[:n][-4:], rng.choice([1, 2])) if n > 1 else [] for n, id in enumerate(ids)}
    counts = {id: rng.choice([0, 0, 1, 5]) for id in ids}
    brute = BruteForce(parents, counts)
    return snapshot_of(brute.up, {id: brute.depth(id) for id in brute.up}, counts)


@pytest.mark.parametrize("measure", MEASURES)
def test_scores_are_identical(snapshot, measure):
    scorer = build_scorer(snapshot, measure)
    concepts = np.arange(-1, scorer.size, dtype=np.int32)
    a = np.repeat(concepts, len(concepts))
    b = np.tile(concepts, len(concepts))

    def work():
        singly = [scorer.one(5, other) for other in concepts.tolist()]
        block = scorer.block(concepts[::3].copy(), concepts).ravel()
        evidence = list(scorer.evidence(5, 9).facts.values())
        return np.r_[scorer.pairs(a, b), singly, block, scorer.subsumers(a, b), evidence]

    np.testing.assert_array_equal(*both_ways(work))


@given(st.lists(st.text(max_size=30), unique=True, max_size=20), st.lists(st.text(max_size=3), max_size=5))
def test_hashes_are_identical(stored, others):
    slots = hashing.make_slots(pa.array(stored, pa.large_string()))
    asked = pa.array(["skipped", *stored, *others], pa.large_string())[1:]
    places = [stored.index(text) if text in stored else -1 for text in stored + others]

    def work():
        assert [hashing.find_one(slots, text) for text in stored + others] == places
        assert hashing.find_all(slots, asked).tolist() == places
        return hashing.hash_strings(asked)

    np.testing.assert_array_equal(*both_ways(work))


def test_products_of_rows_are_identical():
    a = offsets_of(np.array([2, 0, 1])), np.array([1, 2, 3], np.int32)
    b = offsets_of(np.array([2, 1, 1])), np.array([4, 5, 6, 7], np.int32)
    for found in both_ways(lambda: every_pair(*a, *b)):
        assert np.array(found).tolist() == [[1, 1, 2, 2, 3], [4, 5, 4, 5, 7]]


def test_the_interpreter_gets_only_its_budget(monkeypatch):
    kernel = jit.kernel(lambda: None)
    monkeypatch.setattr(jit, "interpreter_budget", 100)
    assert [jit.tiered(kernel, size) is kernel for size in (500, 60, 60, 30)] == [True, False, True, False]


def test_wrong_machine_code_is_refused(monkeypatch):
    wide.check_add_product()
    facts._check_call_formula()
    monkeypatch.setattr(wide, "kernel", lambda _: lambda x, y: (0, 0))
    monkeypatch.setattr(facts, "_call_once", lambda *_: (0.0, 0.0))
    for check in wide.check_add_product, facts._check_call_formula:
        with pytest.raises(UmlsimError, match="compiles umlsim wrongly"):
            check.__wrapped__()
