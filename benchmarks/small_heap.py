"""Store, replace and drop a large run, then replace its vocabulary: `python benchmarks/small_heap.py`.

It works in a temporary home, on a server with a small heap, and counts the edges after each step.
"""

import argparse
import math
import os
import tempfile

import umlsim
from harness import HPO, once
from umlsim_common.progress import QUIET
from umlsim_cypher.managed import ManagedServer

EDGES = "MATCH ()-[r:SIMILAR_TO]->() RETURN r.run AS run, r.measure AS measure, count(*) AS edges"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=3_000_000)
    parser.add_argument("--heap", default="600m")
    options = parser.parse_args()
    QUIET.set(True)
    os.environ["UMLSIM_HEAP"] = options.heap
    for name in "UMLSIM_URI", "UMLSIM_CORPORA":
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as home:
        os.environ["UMLSIM_HOME"] = home
        try:
            with umlsim.connect() as db:
                run(db, options.edges)
        finally:
            ManagedServer().stop()


def run(db, least_edges):
    hp = db.load(HPO / "hp.obo")
    concepts = int(db.taxonomies()["concepts"][0])
    k = math.ceil(least_edges / concepts)

    def store(measure):
        hp.nearest_all(measure, k, store="large", replace=True)

    def step(title, work, measure=None):
        taken = once(work)
        found = db.cypher(EDGES).to_numpy().tolist()
        print(f"{title}: {taken:.0f} s, leaving {found or 'no edges'}", flush=True)
        if found != ([["large", measure, k * concepts]] if measure else []):
            raise SystemExit("These are not the edges that should be there.")

    step("Store", lambda: store("path"), "path")
    step("Replace", lambda: store("wup"), "wup")
    step("Drop", lambda: db.drop_run("large"))
    step("Store again", lambda: store("path"), "path")
    step("Replace the vocabulary", lambda: db.load(HPO / "hp.obo", replace=True, force=True))


if __name__ == "__main__":
    main()
