"""umlsim beside hpo3, nxontology and semsimian on HPO. Every answer is checked to agree."""

import pickle
import subprocess
from math import log
from pathlib import Path

import numpy as np
import pandas as pd

from harness import HPO, seconds

VERSIONS = {"hpo3": "1.5.1", "nxontology": "0.5.0", "semsimian": "0.3.0"}
RES, LIN = "res:ic=omim", "lin:ic=omim"
HPO3_METHODS = {RES: ("resnik", log(10)), LIN: ("lin", 1), "path": ("dist", 1)}
"""hpo3's name for each measure, and the factor from our score to its own."""


def ask(bench, peer, setup, *job):
    """The peer's time and answers."""
    path = bench.scratch / "job.pickle"
    path.write_bytes(pickle.dumps((peer, setup, job)))
    python = bench.peer_python(f"{peer}=={VERSIONS[peer]}")
    subprocess.run(
        [python, "-I", Path(__file__).with_name("peer_jobs.py"), path], check=True, capture_output=True
    )
    return pickle.loads(path.read_bytes())


def add_omim_ic(bench):
    """hpo3's IC: distinct OMIM diseases, with annotations of frequency zero counted."""
    if "omim" not in set(bench.hp.registered("ic")["name"]):
        rows = pd.read_csv(HPO / "phenotype.hpoa", sep="\t", comment="#", dtype=str)
        path = bench.scratch / "omim.hpoa"
        rows[rows.database_id.str.startswith("OMIM")].assign(frequency="").to_csv(path, sep="\t", index=False)
        bench.hp.add_ic("omim", path)


def run(bench):
    hp = bench.hp
    add_omim_ic(bench)
    ids = bench.ids(hp)
    # hpo3 gives 0 where IC is undefined and we give none, so IC is compared on annotated concepts.
    own = hp.score(ids, ids, RES)[RES]
    annotated = [
        id
        for id, a, b in zip(ids, own, hp.score(ids, ids[1:] + ids[:1], LIN)[LIN], strict=True)
        if a > 0 and b == b
    ]

    def race(work, count, target, peer, setup, job, ours, factor=1):
        peer_seconds, answers = ask(bench, peer, setup, *job)
        np.testing.assert_allclose(np.ravel(ours()) * factor, np.ravel(answers), 1e-4, 1e-5, err_msg=work)
        bench.record(f"HPO: {work}", "Python", seconds(ours), count, peer, peer_seconds, times_peer=target)

    def against_hpo3(work, count, target, measure, call, arguments, ours):
        method, factor = HPO3_METHODS[measure]
        work = f"{work}, {measure.partition(':')[0]}"
        race(
            work,
            count,
            target,
            "hpo3",
            str(HPO),
            (call, *arguments, method),
            lambda: ours(*arguments, measure),
            factor,
        )

    def pairs(a, b, measure):
        return hp.score(a, b, measure)[measure]

    for measure, target, pool in (RES, 5, annotated), (LIN, 5, annotated), ("path", 10, ids):
        for kind, sides in bench.pair_kinds(hp, pool, 1_000_000).items():
            against_hpo3(f"1,000,000 {kind} pairs", 1_000_000, target, measure, "pairs", sides, pairs)
    few = bench.sample(annotated, 1_000), bench.sample(annotated, 1_000)
    against_hpo3("1,000 random pairs", 1_000, 2, LIN, "pairs", few, pairs)
    against_hpo3(
        "2,000 × 2,000 matrix",
        4_000_000,
        10,
        LIN,
        "matrix",
        [bench.sample(annotated, 2_000)],
        lambda rows, m: hp.matrix(rows, rows, m),
    )
    sets = [[bench.rng.choice(len(annotated), 10, replace=False) for _ in range(10_000)] for _ in "ab"]
    sets = [[[annotated[place] for place in members] for members in side] for side in sets]
    against_hpo3(
        "10,000 pairs of sets of ten, bma",
        10_000,
        4,
        RES,
        "sets",
        sets,
        lambda a, b, m: hp.score_sets(a, b, m)["score"],
    )
    against_hpo3(
        "ten nearest, 200 calls",
        200,
        20,
        RES,
        "nearest",
        [bench.sample(annotated, 200)],
        lambda some, m: [hp.nearest(id, m)["score"] for id in some],
    )

    ancestry = hp._engine.snapshot.ancestry
    closure = [
        (ids[a], ids[b], steps)
        for a, b, steps in zip(ancestry.owners, ancestry.ancestors, ancestry.steps.tolist(), strict=True)
    ]
    a, b = bench.sample(ids[1:], 50_000), bench.sample(ids[1:], 50_000)  # the root with itself is 0/0

    def loop():
        return [hp.similarity(x, y, "lin:ic=seco") for x, y in zip(a, b, strict=True)]

    race("similarity() in a loop, lin", len(a), 1, "nxontology", closure, ("loop", a, b), loop)
    race(
        "50,000 random pairs, cmatch",
        len(a),
        2,
        "semsimian",
        closure,
        ("pairs", a, b),
        lambda: pairs(a, b, "cmatch"),
    )
    rows = sorted(set(a[:300]))
    race(
        "300 × 300 matrix, cmatch",
        len(rows) ** 2,
        2,
        "semsimian",
        closure,
        ("matrix", rows),
        lambda: hp.matrix(rows, rows, "cmatch"),
    )
