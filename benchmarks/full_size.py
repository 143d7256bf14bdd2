"""A release the size of the whole UMLS: the load's time, memory and disk, and whether use stays quick."""

import statistics
from contextlib import contextmanager, suppress
from functools import partial

import pandas as pd
import psutil

import serving
from harness import PUBMED, command, once, seconds, watching
from umlsim_common import locations

CONCEPTS = 3_500_000
NAME = "whole"
TAXONOMY = f"{NAME}_snomedct_us"


@contextmanager
def watching_memory(what, server):
    """Print the most that this process, its children and Neo4j held at once.

    Mapped files are given apart, since the system takes their pages back when memory is short.
    """
    peaks = {"own": 0, "resident": 0}

    def look():
        with suppress(psutil.NoSuchProcess):
            processes = {psutil.Process(), *psutil.Process().children(recursive=True)}
            if running := server.status():  # a first load restarts it
                processes.add(psutil.Process(running.pid))
            held = [process.memory_info() for process in processes]
            peaks["own"] = max(peaks["own"], sum(one.rss - one.shared for one in held))
            peaks["resident"] = max(peaks["resident"], sum(one.rss for one in held))

    with watching(look, 0.5):
        yield
    own, resident = (peak / 1e9 for peak in peaks.values())
    print(f"Peak memory of {what}: {own:.2f} GB, or {resident:.2f} GB with mapped files")


def memory(bench):
    """The commands that build something for every concept, each for the first time. Run it after `run`."""
    names = bench.db.cypher("MATCH (c:Concept) RETURN c.name AS name LIMIT 10000")["name"]
    (texts := bench.scratch / "texts.txt").write_text("\n".join(names.str[:-1]), encoding="utf-8")
    out = bench.scratch / "out.csv"
    ids = bench.ids(bench.db.taxonomy(TAXONOMY))[1:3]

    def serve():
        with serving.server(bench, TAXONOMY) as api:
            api.get("/find", params={"text": names[0]})

    jobs = {
        "link 10,000 texts": partial(
            command, "link", texts, "--separator", "none", "-o", out, "-t", TAXONOMY
        ),
        "score by embedding": partial(command, "score", *ids, "-m", "embedding", "-t", TAXONOMY),
        "corpus add": partial(command, "corpus", "add", "medline", PUBMED, "--replace", "-t", TAXONOMY),
        "serve, until it is warm": serve,
    }
    for what, job in jobs.items():
        with watching_memory(what, bench.db.graph.managed):
            bench.record(f"UMLS-sized: {what}", "Command", once(job))


def run(bench):
    if NAME not in set(bench.db.vocabularies()["name"]):
        release = bench.synthetic(CONCEPTS)
        with watching_memory("the load", bench.db.graph.managed):
            taken = once(lambda: bench.db.load(release, NAME))
        bench.record("UMLS-sized: load, with two taxonomies", "Python", taken, at_most=10 * 60)
        for part in "neo4j", "snapshots":
            size = sum(path.stat().st_size for path in (locations.home() / part).rglob("*") if path.is_file())
            print(f"Disk, {part}: {size / 1e9:.2f} GB")
    taxonomy = bench.db.taxonomy(TAXONOMY)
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
