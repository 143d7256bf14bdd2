"""All human genes against all beside go3, and the values of `wang` and `rel` against goatools."""

import gzip
import lzma
import pickle
import subprocess
from pathlib import Path

import numpy as np
import psutil

from harness import SHARED, once, watching

ONTOLOGY = SHARED / "data" / "ontologies" / "go-2019.obo.xz"
ANNOTATIONS = SHARED / "data" / "ontologies" / "goa_human-2019.gaf.gz"
PEERS = ("go3==2.0.0", "goatools==1.6.9")
GENES_FOR_GO3 = 600
"""Both sides are timed on this sample. go3 scores differ in their details, so they are only correlated."""
PAIRS_CHECKED = 2_000
MEASURES = {"lin": "lin:ic=human", "wang": "wang"}


def ask(bench, job, *arguments):
    path = bench.scratch / "job.pickle"
    path.write_bytes(pickle.dumps((job, arguments)))
    python = bench.peer_python(*PEERS)
    subprocess.run(
        [python, "-I", Path(__file__).with_name("gene_jobs.py"), path], check=True, stdout=subprocess.DEVNULL
    )
    return pickle.loads(path.read_bytes())


def plain_files(bench, members):
    """The peers read no compressed files. They get the annotations that the collection kept, each once."""
    obo = bench.scratch / "go.obo"
    obo.write_bytes(lzma.decompress(ONTOLOGY.read_bytes()))
    wanted = set(zip(members["set"].str.partition(":")[2], members["id"], strict=True))
    lines = ["!gaf-version: 2.1\n"]
    with gzip.open(ANNOTATIONS, "rt") as file:
        for line in file:
            cells = line.split("\t")
            if len(cells) > 8 and (cells[1], cells[4]) in wanted and "NOT" not in cells[3]:
                wanted.remove((cells[1], cells[4]))
                cells[2] = (
                    f"{cells[0]}:{cells[1]}"  # go3 knows a gene by its symbol, which proteins can share
                )
                lines.append("\t".join(cells))
    gaf = bench.scratch / "process.gaf"
    gaf.write_text("".join(lines))
    return str(obo), str(gaf)


def check_against_goatools(bench, go, obo, gaf, terms):
    a = bench.sample(terms, PAIRS_CHECKED)
    b = bench.sample(terms, PAIRS_CHECKED // 2)
    b += [go.nearest(term, "lin", 20)["id"].iloc[-1] for term in a[len(b) :]]
    theirs = ask(bench, "goatools", obo, gaf, a, b)
    for name, measure in ("wang", "wang"), ("rel", "rel:ic=human"):
        ours = go.score(a, b, measure)[measure].to_numpy()
        is_defined = ~np.isnan(ours)
        np.testing.assert_allclose(ours[is_defined], np.array(theirs[name], float)[is_defined], 1e-9, 1e-12)
        print(f"{name} equals goatools' on {is_defined.sum():,} pairs of terms")


def time_whole_matrix(bench, go, measure):
    """The seconds to stream it to a file, and by how many megabytes that raised the memory in use."""
    output = bench.scratch / "genes.npy"
    process = psutil.Process()
    memory = [process.memory_info().rss]
    with watching(lambda: memory.append(process.memory_info().rss), 0.1):
        seconds = once(lambda: go.write_set_matrix(output, "genes", measure))
    output.unlink()
    return seconds, (max(memory) - memory[0]) >> 20


def run(bench):
    if "go" not in set(bench.db.vocabularies()["name"]):
        bench.db.load(ONTOLOGY, "go")
    go = bench.db.taxonomy("go")
    if "genes" not in set(go.registered("sets")["name"]):
        go.add_sets("genes", ANNOTATIONS, aspect="BP")
    members = go.members("genes").dropna(subset="id").query("not excluded")
    obo, gaf = plain_files(bench, members)
    go.add_ic("human", gaf, replace=True)
    check_against_goatools(bench, go, obo, gaf, sorted(set(members["id"])))

    genes = sorted(set(members["set"]))
    some = bench.rng.choice(genes, GENES_FOR_GO3, replace=False).tolist()
    pairs = len(genes) * (len(genes) - 1) // 2
    for name, measure in MEASURES.items():
        peer_seconds, theirs = ask(bench, "go3", obo, gaf, some, name)
        ours = go.set_matrix("genes", measure, only=some).to_numpy()
        print(f"{name}: Pearson's r with go3 is {np.corrcoef(ours.ravel(), np.ravel(theirs))[0, 1]:.4f}")
        sample_pairs = len(some) * (len(some) - 1) // 2
        sample_seconds = once(lambda measure=measure: go.set_matrix("genes", measure, only=some))
        work = f"GO process: {len(some):,} genes against all of them, {name}, bma"
        bench.record(work, "Python", sample_seconds, sample_pairs, "go3", peer_seconds, times_peer=10)

        seconds, megabytes = time_whole_matrix(bench, go, measure)
        work = f"GO process: all {len(genes):,} genes to .npy, {name}, bma"
        bench.record(work, "Python", seconds, pairs, at_most=20)
        print(f"That took {megabytes:,} MB of memory, for a matrix of {8 * len(genes) ** 2 >> 20:,} MB")
