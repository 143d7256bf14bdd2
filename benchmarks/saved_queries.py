"""The saved queries at SNOMED CT's size, on answers checked against the compiled measures."""

import statistics

import numpy as np

from harness import once, seconds
from umlsim.measures.hierarchy.formulas import MEASURES
from umlsim_cypher.library import query

PAIRS = 20_000
PAIRS_A_SECOND = 20_000
WARM_UP = 1_500
"""Calls before Java has compiled a query's code."""


def run(bench):
    taxonomy = bench.snomed
    ids = bench.ids(taxonomy)

    def ask(name, **parameters):
        return bench.db.graph.cypher(query(name), {"taxonomy": taxonomy.name, "ic": "sanchez", **parameters})[
            1
        ]

    def record(work, *arguments, **target):
        bench.record(f"SNOMED-sized: {work}", "Cypher", *arguments, **target)

    def times(call, count, warm_up):
        samples = zip(bench.sample(ids, warm_up + count), bench.sample(ids, warm_up + count), strict=True)
        return [once(lambda pair=pair: call(*pair)) for pair in samples][warm_up:]

    kinds = bench.pair_kinds(taxonomy, ids, PAIRS)
    for kind, (a, b) in kinds.items():
        pairs = [list(pair) for pair in zip(a, b, strict=True)]
        found = [row[-1] for row in ask("score_pairs", pairs=pairs)]
        np.testing.assert_allclose(found, taxonomy.score(a, b, "lin")["lin"].to_numpy(float))
        target = PAIRS / PAIRS_A_SECOND if kind == "random" else None
        taken = seconds(lambda pairs=pairs: ask("score_pairs", pairs=pairs), 3)
        record(f"{kind} pairs by lin in one query", taken, PAIRS, at_most=target)

        for first, second in pairs[:20]:
            scores = {measure: score for measure, score, _ in ask("scores", a=first, b=second)}
            names = [measure.name for measure in MEASURES if measure.name in scores] + ["upath"]
            expected = taxonomy.score([first], [second], list(set(names)))[names].to_numpy(float)[0]
            np.testing.assert_allclose([scores[name] for name in names], expected)

    one_pair = times(lambda a, b: ask("scores", a=a, b=b), 1_000, WARM_UP)
    record("one pair by all measures, median", statistics.median(one_pair), at_most=0.005)
    record("one pair by all measures, mean", statistics.mean(one_pair))
    record("one pair by all measures, 95th percentile", float(np.percentile(one_pair, 95)))

    others = {
        "a concept's ten nearest": lambda a, _: ask("nearest", id=a, k=10),
        "a concept's descendants": lambda a, _: ask("descendants", ids=[a]),
        "connections of two concepts": lambda a, b: taxonomy.connections(a, b),
    }
    for work, call in others.items():
        record(f"{work}, median", statistics.median(times(call, 50, 50)))
    codes = bench.sample(ids, 5_000)
    record("roll up to depth 4", seconds(lambda: taxonomy.roll_up(codes, depth=4), 1), len(codes))
