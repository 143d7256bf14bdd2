"""The speed of `embedding`; and, as `python benchmarks/embedding.py`, its agreement with clinicians.

The accuracy table reads the `mesh` taxonomy of your own home, with the corpus that is added to it.
"""

import sys

import umlsim
from harness import STANDARDS, once, seconds
from umlsim.resources.corpus.store import open_corpus
from umlsim.resources.embedding.training import learn
from umlsim_common.progress import QUIET

RATING_SETS = {  # the file, the options for `evaluate`, and the target
    "UMNSRS similarity": ("UMNSRS_similarity.csv", {"columns": "Term1,Term2,Mean"}, 0.73),
    "UMNSRS relatedness": ("UMNSRS_relatedness.csv", {"columns": "Term1,Term2,Mean"}, 0.66),
    "MayoSRS": ("MayoSRS.gold", {"terms": STANDARDS / "MayoSRS.terms"}, 0.75),
    "EHR-RelB, a third": ("EHR-RelB_third.csv", {}, 0.68),
    "MiniMayoSRS": ("MiniMayoSRS.csv", {"columns": "TERM1,TERM2,Physicians,Coders"}, None),
    "Bio-SimLex": ("Bio-SimLex.txt", {}, None),
}


def print_accuracy(mesh, measure="embedding"):
    print("| Set | Spearman (95% interval) | Pairs scored | Target |")
    print("| --- | --- | --- | --- |")
    for name, (file, options, target) in RATING_SETS.items():
        row = mesh.evaluate(STANDARDS / file, measure, **options).iloc[0]
        figure = f"{row.spearman:.3f} ({row.spearman_low:.2f} to {row.spearman_high:.2f})"
        print(f"| {name} | {figure} | {row.scored:,} of {row.pairs:,} | {target or ''} |")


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

    large = bench.snomed._engine.snapshot
    bench.record("SNOMED-sized: learn vectors with no corpus", "Python", once(lambda: learn(large, None)))
    print_accuracy(mesh, measure)


if __name__ == "__main__":
    QUIET.set(True)
    print_accuracy(umlsim.connect().taxonomy("mesh"), *sys.argv[1:])
