"""Upgrade HPO 2023 to 2025 under a user's work: `python benchmarks/upgrading.py`.

A temporary home gets 1,000 patient nodes with 10,000 links, an IC, a collection and a million stored scores.
After the upgrade, the links and a sample of the scores are checked against the release's own file.
"""

import argparse
import gzip
import os
import re
import tempfile
from pathlib import Path

import numpy as np

import umlsim
from harness import HPO, SHARED, once
from umlsim_common.progress import QUIET
from umlsim_cypher.managed import ManagedServer

OLD = SHARED / "data" / "ontologies" / "hp-2023.obo.gz"
TARGET_SECONDS = 60
LINKS_EACH = 10
LINK = """UNWIND range(0, size($signs) - 1) AS number
CREATE (p:Patient {number: number})
WITH p, $signs[number] AS signs
UNWIND signs AS id
MATCH (c:Concept {id: id})
CREATE (p)-[:HAS {coded: id}]->(c)"""
LINKED = "MATCH (p:Patient)-[r:HAS]->(c) RETURN p.number, r.coded, c.id"
EDGES = "MATCH ()-[r:SIMILAR_TO]->() RETURN count(r) AS edges, count(r.previous) AS previous"
SAMPLE = """MATCH (a)-[r:SIMILAR_TO]->(b)
RETURN a.id AS a, b.id AS b, r.score AS score LIMIT 10000"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scores", type=int, default=1_000_000)
    parser.add_argument("--links", type=int, default=10_000)
    options = parser.parse_args()
    QUIET.set(True)
    for name in "UMLSIM_URI", "UMLSIM_CORPORA":
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as home:
        os.environ["UMLSIM_HOME"] = home
        try:
            with umlsim.connect() as db:
                run(db, options.scores, options.links)
        finally:
            ManagedServer().stop()


def successors():
    """Each id of 2023 that has exactly one place in 2025, by a reading that shares no code with umlsim's."""

    def terms(text):
        for stanza in text.split("[Term]")[1:]:
            tags = re.findall(r"^(id|alt_id|replaced_by|is_obsolete): (\S+)", stanza, re.MULTILINE)
            yield tags[0][1], tags, ("is_obsolete", "true") not in tags

    new = list(terms(Path(HPO / "hp.obo").read_text(encoding="utf-8")))
    live = {id for id, _, is_live in new if is_live}
    places = {}
    for id, tags, _ in new:
        replacements = [value for tag, value in tags if tag == "replaced_by"]
        if len(replacements) == 1 and replacements[0] in live:
            places[id] = replacements[0]
    places |= {value: id for id, tags, is_live in new for tag, value in tags if is_live and tag == "alt_id"}
    places |= {id: id for id in live}
    old = terms(gzip.decompress(OLD.read_bytes()).decode())
    return {id: places[id] for id, _, is_live in old if is_live and id in places}


def run(db, scores, links):
    rng = np.random.default_rng(0)
    place_of = successors()
    ids = np.array(sorted(place_of))
    hp = db.load(OLD, "hp")
    signs = rng.choice(ids, (links // LINKS_EACH, LINKS_EACH)).tolist()
    db.cypher(LINK, signs=signs)
    hp.add_ic("clinic", dict(zip(ids.tolist(), rng.integers(1, 100, len(ids)).tolist(), strict=True)))
    hp.add_sets("patients", {f"patient {number}": own for number, own in enumerate(signs)})
    pairs = rng.choice(len(ids) ** 2, scores, replace=False)
    a = ids[pairs // len(ids)].tolist()
    b = ids[pairs % len(ids)].tolist()
    hp.score(a, b, "lin:ic=clinic", store="large")

    taken = once(lambda: db.upgrade(HPO / "hp.obo", "hp"))

    expected = [[number, id, place_of[id]] for number, own in enumerate(signs) for id in own]
    require(sorted(db.cypher(LINKED).to_numpy().tolist()) == sorted(expected), "links")
    distinct = len({(place_of[one], place_of[other]) for one, other in zip(a, b, strict=True)})
    require(db.cypher(EDGES).to_numpy().tolist() == [[distinct, distinct]], "edges")
    sample = db.cypher(SAMPLE)
    fresh = hp.score(sample["a"], sample["b"], "lin:ic=clinic")["lin:ic=clinic"]
    require(np.allclose(sample["score"].astype(float), fresh, equal_nan=True), "scores")
    require(len(db.export_run("large", db.diff("hp").attrs["before"].split()[1])) == scores, "earlier scores")
    members = db.cypher("MATCH (:ConceptSet)-[r:HAS_MEMBER]->() RETURN count(r) AS members")["members"][0]
    require(members == sum(len({place_of[id] for id in own}) for own in signs), "members")

    redirected = sum(coded != id for _, coded, id in expected)
    verdict = "met" if taken <= TARGET_SECONDS else "MISSED"
    print(
        f"Upgraded with {links:,} links ({redirected} to retired ids) and {scores:,} scores "
        f"in {taken:.0f} s. Target {TARGET_SECONDS} s: {verdict}."
    )


def require(holds, what):
    if not holds:
        raise SystemExit(f"The {what} are not those that should be there.")


if __name__ == "__main__":
    main()
