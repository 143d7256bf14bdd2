"""Runs in a peer's environment: reads a job, times it from id strings to numbers, writes the answers."""

import heapq
import pickle
import statistics
import sys
import time
from itertools import product
from pathlib import Path


def hpo3(folder):
    from pyhpo import HPOSet, Ontology, helper

    Ontology(folder)
    term = {one.id: one for one in Ontology if not one.is_obsolete}
    everything = list(term.values())

    def pairs(a, b, method):
        return helper.batch_similarity(
            list(zip(map(term.get, a), map(term.get, b), strict=True)), "omim", method
        )

    def matrix(ids, method):
        terms = [term[id] for id in ids]
        return helper.batch_similarity(list(product(terms, terms)), "omim", method)

    def sets(a, b, method):
        both = [
            (HPOSet([term[id] for id in x]), HPOSet([term[id] for id in y]))
            for x, y in zip(a, b, strict=True)
        ]
        return helper.batch_set_similarity(both, "omim", method, "funSimAvg")

    def nearest(ids, method):
        # The concept itself is among the best eleven.
        return [heapq.nlargest(11, term[id].similarity_scores(everything, "omim", method))[1:] for id in ids]

    return {"pairs": pairs, "matrix": matrix, "sets": sets, "nearest": nearest}


def nxontology(ancestors):
    from nxontology import NXOntology

    ontology = NXOntology()
    ontology.graph.add_edges_from((parent, child) for child, parent, steps in ancestors if steps == 1)
    ontology.freeze()
    return {
        "loop": lambda a, b: [
            ontology.similarity(x, y, "intrinsic_ic").lin for x, y in zip(a, b, strict=True)
        ]
    }


def semsimian(ancestors):
    from semsimian import Semsimian

    peer = Semsimian([(child, "is_a", ancestor) for child, ancestor, _ in ancestors], ["is_a"])

    def matrix(ids):
        found = peer.all_by_all_pairwise_similarity(set(ids), set(ids), -1.0, -1.0)
        return [found[a][b][0] for a in ids for b in ids]

    return {"pairs": lambda a, b: list(map(peer.jaccard_similarity, a, b)), "matrix": matrix}


def main(path):
    peer, setup, (call, *arguments) = pickle.loads(path.read_bytes())
    work, times = globals()[peer](setup)[call], []
    while len(times) < 4 or sum(times[1:]) < 0.2:  # the first is not counted
        start = time.perf_counter()
        answers = work(*arguments)
        times.append(time.perf_counter() - start)
    path.write_bytes(pickle.dumps((statistics.median(times[1:]), answers)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
