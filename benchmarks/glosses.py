"""The gloss measures on MeSH, with the shared PubMed records as the corpus."""

from harness import once

PAIRS = 100_000
TARGETS = {"lesk": 10_000, "o1vector": None, "o2vector": 1_000, "vector-res": 1_000, "vector-faith": 1_000}
"""Pairs a second."""


def run(bench):
    mesh = bench.mesh_with_corpus
    for name, target in TARGETS.items():
        _measure(bench, mesh, name, target)


def _measure(bench, mesh, name, target):
    """Each job runs once: a second run would find the lengths of the vectors already known."""
    measure, ids = name if name in ("lesk", "o1vector") else f"{name}:corpus=medline", bench.ids(mesh)
    a, b = bench.sample(ids, PAIRS), bench.sample(ids, PAIRS)

    def record(what, work, count=1, at_most=None):
        bench.record(f"MeSH, {name}: {what}", "Python", once(work), count, at_most=at_most)

    record("first score", lambda: mesh.similarity("asthma", "bronchitis", measure))
    record(f"{PAIRS:,} random pairs", lambda: mesh.score(a, b, measure), PAIRS, target and PAIRS / target)
    record("1,000 × 1,000 matrix", lambda: mesh.matrix(a[:1000], b[:1000], measure), 1000**2)
    mesh.nearest("heart", measure)
    record("ten nearest to one concept", lambda: mesh.nearest("asthma", measure))
