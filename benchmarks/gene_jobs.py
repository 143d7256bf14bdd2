"""The peers' side of `genes.py`. It runs in their environment, and answers in the file that asked."""

import pickle
import sys
import time
from pathlib import Path


def goatools(obo, gaf, a, b):
    from goatools.anno.gaf_reader import GafReader
    from goatools.obo_parser import GODag
    from goatools.semantic import TermCounts, schlicker_sim
    from goatools.semsim.termwise.wang import SsWang

    dag = GODag(obo, optional_attrs={"relationship"}, prt=None)
    for term in dag.values():  # as in go-basic.obo, no link leads to another aspect
        wholes = term.relationship.get("part_of", set())
        wholes -= {whole for whole in wholes if whole.namespace != term.namespace}
    wang = SsWang({*a, *b}, dag, {"part_of"})
    counts = TermCounts(dag, GafReader(gaf, prt=None).get_id2gos("BP", prt=None))
    return {
        "wang": [wang.get_sim(x, y) for x, y in zip(a, b, strict=True)],
        "rel": [schlicker_sim(x, y, dag, counts) for x, y in zip(a, b, strict=True)],
    }


def go3(obo, gaf, genes, measure):
    import go3

    go3.load_go_terms(obo)
    counter = go3.build_term_counter(go3.load_gaf(gaf))
    start = time.perf_counter()
    _, distances = go3.gene_distance_matrix(genes, "BP", measure, "bma", counter, "one_minus")
    seconds = time.perf_counter() - start
    return seconds, [[1 - distance for distance in row] for row in distances]


if __name__ == "__main__":
    path = Path(sys.argv[1])
    job, arguments = pickle.loads(path.read_bytes())
    path.write_bytes(pickle.dumps({"goatools": goatools, "go3": go3}[job](*arguments)))
