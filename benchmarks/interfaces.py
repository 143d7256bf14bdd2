"""The taxonomy and IC measures through Python, the command line and Cypher, at three sizes."""

import statistics

import pandas as pd

from harness import command, once, seconds
from umlsim.measures.hierarchy.formulas import MEASURES
from umlsim_cypher.library import query

MILLION = 1_000_000


def run(bench):
    bench.record("umlsim --help", "Command", seconds(lambda: command("--help")), at_most=0.3)
    for label, taxonomy in ("HPO", bench.hp), ("MeSH", bench.mesh), ("SNOMED-sized", bench.snomed):
        ids, large = bench.ids(taxonomy), taxonomy is bench.snomed
        for part in python, command_line, cypher:
            part(bench, label, taxonomy, ids, large)


def python(bench, label, taxonomy, ids, large):
    def record(work, call, count, runs=3, **target):
        bench.record(f"{label}: {work}", "Python", seconds(call, runs), count, **target)

    for kind, sides in bench.pair_kinds(taxonomy, ids, MILLION).items():
        a, b = map(pd.Series, sides)
        times = {
            m.name: seconds(lambda m=m, a=a, b=b: taxonomy.score(a, b, m.name), 3)
            for m in MEASURES
            if m.name != "upath"
        }
        work = f"{label}: 1,000,000 {kind} pairs from pandas, slowest measure but upath"
        bench.record(work, "Python", max(times.values()), MILLION, at_most=0.5 if large else None)
    a, b = (pd.Series(bench.sample(ids, MILLION)) for _ in "ab")
    record(
        "10,000 random pairs, upath",
        lambda: taxonomy.score(a[:10_000], b[:10_000], "upath"),
        10_000,
        at_most=10_000 / 50_000 if large else None,
    )
    name = pd.Series(
        taxonomy._engine.vocabulary.names.to_pylist(), taxonomy._engine.vocabulary.ids.to_pylist()
    )
    terms = name[a].str.upper().reset_index(drop=True), name[b].reset_index(drop=True)
    record("1,000,000 pairs of terms, lin", lambda: taxonomy.score(*terms), MILLION)
    record("2,000 × 2,000 matrix, lin", lambda: taxonomy.matrix(a[:2_000]), 4 * MILLION)
    for measure in "lin", "path":
        record(
            f"ten nearest of every concept, {measure}",
            lambda m=measure: taxonomy.nearest_all(m),
            len(ids),
            at_most=3 if large else None,
        )
    if large:
        ten_a, ten_b = (pd.concat([side] * 10, ignore_index=True) for side in (a, b))
        record("1,000,000 random pairs, lin", lambda: taxonomy.score(a, b), MILLION)
        record("10,000,000 random pairs, lin", lambda: taxonomy.score(ten_a, ten_b), 10 * MILLION)
    stored = once(lambda: taxonomy.score(a[:200_000], b[:200_000], store="benchmark"))
    bench.record(
        f"{label}: score and store 200,000 random pairs", "Python", stored, 200_000, at_most=200_000 / 30_000
    )
    bench.db.drop_run("benchmark")


def command_line(bench, label, taxonomy, ids, large):
    def record(work, *arguments, count=1, **target):
        taken = seconds(lambda: command(*arguments, "-t", taxonomy.name), 3)
        bench.record(f"{label}: {work}", "Command", taken, count, **target)

    pairs, listed, out = (bench.scratch / name for name in ("pairs.csv", "list.txt", "out.csv"))
    pd.DataFrame({"a": bench.sample(ids, MILLION), "b": bench.sample(ids, MILLION)}).to_csv(
        pairs, index=False
    )
    listed.write_text("\n".join(bench.sample(ids, 5_000)))
    terms = [taxonomy.ancestors(id)[0].name for id in bench.sample(ids, 2)]
    record("score A B, by terms, in a new process", "score", *terms, at_most=0.5)
    record("1,000,000-row CSV in and out", "score", "--pairs", pairs, "-o", out, count=MILLION)
    record("ten nearest to one concept", "nearest", ids[len(ids) // 2])
    record(
        "5,000 × 5,000 matrix to .npy", "matrix", listed, "-o", out.with_suffix(".npy"), count=25 * MILLION
    )


def cypher(bench, label, taxonomy, ids, large):
    def median_of(call):
        pairs = list(zip(bench.sample(ids, 3_000), bench.sample(ids, 3_000), strict=True))
        return statistics.median(
            [once(lambda pair=pair: call(*pair)) for pair in pairs][2_000:]
        )  # once Java has compiled it

    for work, call in ("one LCS", taxonomy.lcs), ("one shortest path", taxonomy.path):
        bench.record(f"{label}: {work}", "Cypher", median_of(call), at_most=0.003 if large else None)
    if large:  # saved_queries.py times that size
        return
    given = {"taxonomy": taxonomy.name, "ic": "sanchez"}
    every_measure = median_of(lambda a, b: bench.db.graph.cypher(query("scores"), given | {"a": a, "b": b}))
    bench.record(f"{label}: one pair by all measures", "Cypher", every_measure)
