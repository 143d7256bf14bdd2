"""The speed of `embedding`; and, as `python benchmarks/embedding.py`, its agreement with clinicians.

The accuracy table reads the `mesh` taxonomy of your own home, with the corpus that is added to it.
"""

import hashlib
import sys

import numpy as np
import pandas as pd

import umlsim
from harness import STANDARDS, once, seconds
from umlsim.evaluation.statistics import correlations
from umlsim.resources.corpus.store import open_corpus
from umlsim.resources.embedding.training import learn

TARGETS = {"UMNSRS similarity": 0.72, "UMNSRS relatedness": 0.66, "MayoSRS": 0.75, "MiniMayoSRS": 0.88}


def rating_sets():
    """Each has `a`, `b` and `rating`, with the terms as the raters saw them."""

    def table(a, b, rating):
        return pd.DataFrame({"a": a, "b": b, "rating": rating})

    for kind in "similarity", "relatedness":
        rated = pd.read_csv(STANDARDS / f"UMNSRS_{kind}.csv")
        yield f"UMNSRS {kind}", table(rated["Term1"], rated["Term2"], rated["Mean"])
    terms, gold = (
        pd.read_csv(STANDARDS / f"MayoSRS.{part}", sep="<>", header=None, engine="python")
        for part in ("terms", "gold")
    )
    yield "MayoSRS", table(terms[0], terms[1], gold[0])
    rated = pd.read_csv(STANDARDS / "MiniMayoSRS.csv")
    yield "MiniMayoSRS", table(rated["TERM1"], rated["TERM2"], (rated["Physicians"] + rated["Coders"]) / 2)


def held_out(a, b):
    """A pair is in the same half in every set, whatever its order and case."""
    pair = "\t".join(sorted(term.strip().casefold() for term in (a, b)))
    return hashlib.sha256(pair.encode()).digest()[0] % 2 == 1


def print_accuracy(mesh, measure="embedding"):
    print("| Spearman | Tuning half | Held-out half (95% interval) | Whole set | Our goal | Pairs scored |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, rated in rating_sets():
        scores = mesh.score(rated["a"], rated["b"], measure)[measure].to_numpy()
        scored, held = ~np.isnan(scores), np.array(list(map(held_out, rated["a"], rated["b"])))
        tuning, test, whole = (
            correlations(rated["rating"].to_numpy()[part], scores[part])
            for part in (scored & ~held, scored & held, scored)
        )
        interval = f"{test['spearman_low']:.2f} to {test['spearman_high']:.2f}"
        print(
            f"| {name} | {tuning['spearman']:.3f} | {test['spearman']:.3f} ({interval}) "
            f"| {whole['spearman']:.3f} | {TARGETS[name]} "
            f"| {scored.sum()} of {len(scored)} ({scored.mean():.1%}) |"
        )


def new_phrases(bench, names, count):
    """Two names run together, with a letter lost from every fourth phrase."""
    phrases = [f"{a} with {b}" for a, b in zip(*(bench.sample(names, count) for _ in "ab"), strict=True)]
    return [text[:3] + text[4:] if place % 4 == 0 else text for place, text in enumerate(phrases)]


def run(bench):
    mesh = bench.mesh_with_corpus
    engine, measure = mesh._engine, "embedding:corpus=medline"
    learning = once(lambda: learn(engine.snapshot, open_corpus(engine.snapshot, "medline")))
    bench.record("MeSH: learn vectors from counted data", "Python", learning, at_most=60)

    ids, names = bench.ids(mesh), engine.vocabulary.names.to_pylist()
    a, b = bench.sample(ids, 1_000_000), bench.sample(ids, 1_000_000)
    took = seconds(lambda: mesh.score(a, b, measure))
    bench.record("MeSH: embedding, 1,000,000 pairs of ids", "Python", took, len(a), at_most=1)
    x, y = new_phrases(bench, names, 10_000), new_phrases(bench, names, 10_000)
    took = seconds(lambda: mesh.score(x, y, measure), runs=3)
    bench.record("MeSH: embedding, 10,000 pairs of new phrases", "Python", took, len(x), at_most=5)
    took = seconds(lambda: mesh.matrix(a[:2000], b[:2000], measure))
    bench.record("MeSH: embedding, a 2,000 × 2,000 matrix", "Python", took, 2000**2)
    took = seconds(lambda: mesh.nearest(a[0], measure))
    bench.record("MeSH: embedding, the exact ten nearest", "Python", took)

    large = bench.snomed._engine
    bench.record("SNOMED-sized: learn vectors with no corpus", "Python", once(lambda: learn(large, None)))
    print_accuracy(mesh, measure)


if __name__ == "__main__":
    print_accuracy(umlsim.connect().taxonomy("mesh"), *sys.argv[1:])
