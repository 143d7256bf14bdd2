"""Reading and counting PubMed, and scoring by `cer`. `scale` is not part of `run`: it takes minutes."""

import re
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psutil
from isal import igzip

from harness import PUBMED, once, seconds, watching
from umlsim.io.documents import find_files
from umlsim.resources.corpus.build import CorpusBuilder
from umlsim.text.pipeline import make_pipeline
from umlsim_cypher.entry import CorpusEntry

PAIRS = 100_000
PEER = """
import sys, time, pubmed_parser
start = time.perf_counter()
count = sum(1 for path in sys.argv[1:] for _ in pubmed_parser.parse_medline_xml(path))
print(count, time.perf_counter() - start)
"""


def count(bench, paths):
    """All of `add_corpus` that depends on the files: from starting the workers to the counts on disk.

    Returns the time, and how many records were read.
    """
    snapshot = bench.mesh._engine.snapshot
    made = []
    with tempfile.TemporaryDirectory(dir=bench.scratch) as folder:
        builder = CorpusBuilder(snapshot, Path(folder), make_pipeline(), None, 1)
        taken = once(lambda: made.append(builder.build(find_files(paths), None, Path(folder) / "counts")))
    return taken, made[0].documents + made[0].left_out.total()


def race(bench, label, files):
    """The peer and umlsim take turns, three times, after a run of ours that compiles the kernels."""
    peer = [bench.peer_python("pubmed_parser==0.5.1"), "-c", PEER, *files]
    ours, theirs = [], []
    count(bench, files)
    for _ in range(3):
        parsed, peer_seconds = subprocess.run(peer, check=True, capture_output=True).stdout.split()
        taken, records = count(bench, files)
        assert records == int(parsed)
        ours.append(taken)
        theirs.append(float(peer_seconds))
    versus = {"peer": "pubmed_parser", "peer_seconds": median(theirs), "times_peer": 2}
    bench.record(f"PubMed: read and count {label}", "Python", median(ours), records, **versus)


def run(bench):
    files = sorted(PUBMED.glob("pubmed*.xml.gz"))
    race(bench, "two of NLM's files", files)
    mesh = bench.mesh
    whole = once(lambda: mesh.add_corpus("benchmark", PUBMED, replace=True))
    try:
        documents = mesh._engine.snapshot.named(CorpusEntry, "benchmark").documents
        bench.record("MeSH: add the shared corpus, with its IC", "Python", whole, documents)
        bench.settle()
        measure = "cer:corpus=benchmark"
        ids = mesh._engine.vocabulary.ids_of(mesh._engine.scorer(measure).domain()).to_pylist()
        a, b = bench.sample(ids, PAIRS), bench.sample(ids, PAIRS)
        taken = seconds(lambda: mesh.score(a, b, measure), runs=3)
        bench.record("MeSH: 100,000 pairs by cer", "Python", taken, PAIRS, at_most=PAIRS / 5_000)
        bench.record(
            "MeSH: the ten nearest by cer", "Python", seconds(lambda: mesh.nearest("asthma", measure))
        )
    finally:
        mesh.drop("corpus", "benchmark")


def scale(bench, times=10):
    """Time and peak memory for the shared corpus, and for copies of it under other PMIDs.

    Copies bring no new words, so a real corpus of that size has larger matrices.
    """
    with tempfile.TemporaryDirectory(dir=bench.scratch) as folder:
        for path in PUBMED.iterdir():
            content = igzip.decompress(path.read_bytes())
            for copy in range(times):
                renumbered = re.sub(
                    rb"(<PMID[^>]*>)(\d+)",
                    lambda found, copy=copy: b"%s%d" % (found[1], int(found[2]) + copy * 50_000_000),
                    content,
                )
                (Path(folder) / f"{copy}-{path.name}").write_bytes(igzip.compress(renumbered, 1))
        for label, path in ("the shared corpus", PUBMED), (f"{times} times the corpus", Path(folder)):
            with peak_memory() as peak:
                taken, records = count(bench, [path])
            memory = f"client {peak['client'] / 1e9:.2f} GB, worker {peak['worker'] / 1e9:.2f} GB"
            bench.record(f"Count {label} ({memory})", "Python", taken, records)


@contextmanager
def peak_memory():
    """The most that this process, and any one worker, held while the block ran."""
    peak, client = {"client": 0, "worker": 0}, psutil.Process()

    def look():
        with suppress(psutil.Error):
            workers = [child for child in client.children() if "LokyProcess" in " ".join(child.cmdline())]
            for role, process in ("client", client), *(("worker", worker) for worker in workers):
                peak[role] = max(peak[role], process.memory_info().rss)

    with watching(look, 0.1):
        yield peak
