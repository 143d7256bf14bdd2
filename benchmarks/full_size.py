"""A release the size of the whole UMLS: the load's time, memory and disk, and whether use stays quick."""

import statistics
from contextlib import contextmanager

import pandas as pd
import psutil

from harness import command, once, seconds, watching
from umlsim_common import locations

CONCEPTS, NAME = 3_500_000, "whole"


@contextmanager
def watching_memory(server):
    """Prints the most that this process and Neo4j held at once, mapped files included."""
    processes, seen = [psutil.Process(), psutil.Process(server.status().pid)], [[0, 0]]
    with watching(lambda: seen.append([process.memory_info().rss / 1e9 for process in processes]), 0.5):
        yield
    python, neo4j = max(seen, key=sum)
    print(f"Peak memory: {python + neo4j:.2f} GB (Python {python:.2f}, Neo4j {neo4j:.2f})")


def run(bench):
    if NAME not in set(bench.db.vocabularies()["name"]):
        release = bench.synthetic(CONCEPTS)
        with watching_memory(bench.db.graph.managed):
            taken = once(lambda: bench.db.load(release, NAME))
        bench.record("UMLS-sized: load, with two taxonomies", "Python", taken, at_most=10 * 60)
        for part in "neo4j", "snapshots":
            size = sum(path.stat().st_size for path in (locations.home() / part).rglob("*") if path.is_file())
            print(f"Disk, {part}: {size / 1e9:.2f} GB")
    taxonomy = bench.db.taxonomy(f"{NAME}_snomedct_us")
    ids = bench.ids(taxonomy)

    def record(work, interface, taken, count=1, **target):
        bench.record(f"UMLS-sized: {work}", interface, taken, count, **target)

    def median(call, count):
        return statistics.median(once(lambda id=id: call(id)) for id in bench.sample(ids, count))

    def name(id):
        return taxonomy._engine.vocabulary.names[taxonomy._engine.lexicon.number(id)].as_py()

    a, b = (pd.Series(bench.sample(ids, 1_000_000)) for _ in "ab")
    terms = a[:100_000].map(name), b[:100_000].map(name)
    record(
        "1,000,000 random pairs, lin", "Python", seconds(lambda: taxonomy.score(a, b)), len(a), at_most=0.5
    )
    record("100,000 pairs of terms, lin", "Python", seconds(lambda: taxonomy.score(*terms)), 100_000)
    one_pair = ["score", terms[0][0], terms[1][0], "-t", taxonomy.name]
    record(
        "score A B, by terms, in a new process", "Command", seconds(lambda: command(*one_pair)), at_most=0.5
    )
    record("suggestions for a begun term", "Python", median(lambda id: taxonomy.find(name(id)[:12]), 200))
    record(
        "explain and draw a pair", "Python", median(lambda id: taxonomy.explain(id, a[0]).draw("svg"), 100)
    )
    record(
        "the first lesk score, which builds the glosses",
        "Python",
        once(lambda: taxonomy.similarity(a[0], b[0], "lesk")),
    )
    record(
        "10,000 random pairs, lesk",
        "Python",
        seconds(lambda: taxonomy.score(a[:10_000], b[:10_000], "lesk"), 1),
        10_000,
    )
