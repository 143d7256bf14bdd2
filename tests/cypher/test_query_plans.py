"""The saved queries start from an index and raise no warning, and their shortcuts change no answer."""

import random

import neo4j
import numpy as np
import pytest

from support import write_obo
from umlsim.store import shortcuts
from umlsim_cypher.browser.saved import EXAMPLES, TITLES
from umlsim_cypher.library import query

WHOLE_GRAPH_SCANS = ("AllNodesScan", "AllRelationshipsScan", "RelationshipTypeScan")


def steps_of(plan):
    yield plan["operatorType"], plan["args"].get("Details", "")
    for child in plan.get("children", []):
        yield from steps_of(child)


@pytest.mark.parametrize("name", TITLES)
def test_a_saved_query_scans_no_concepts_and_browser_shows_no_warning(db, hp, name):
    # umlsim's own connection turns notifications off.
    with neo4j.GraphDatabase.driver(db.graph.uri, auth=db.graph.auth) as driver, driver.session() as session:
        plan = session.run(f"EXPLAIN {query(name)}", EXAMPLES).consume().plan
        statuses = session.run(query(name), EXAMPLES).consume().gql_status_objects
    for operator, details in steps_of(plan):
        assert not any(scan in operator for scan in WHOLE_GRAPH_SCANS), (operator, details)
        assert not ("Scan" in operator and "Concept" in details), (operator, details)
    for status in statuses:
        # Browser also marks a cartesian product, though it is only a hint.
        assert status.raw_severity != "WARNING", status.status_description
        assert "cartesian" not in status.status_description


@pytest.fixture(scope="module", params=["with shortcuts", "as umlsim 0.1 stored it"])
def branching(request, db, tmp_path_factory):
    """Three tangled branches below a short trunk."""
    choose = random.Random(0)
    parents = {"B:root": [], "B:trunk": ["B:root"]}
    for branch in "xyz":
        members = [f"B:{branch}{number}" for number in range(15)]
        parents[members[0]] = ["B:trunk"]
        for place, member in enumerate(members[1:], 1):
            parents[member] = sorted(set(choose.choices(members[max(0, place - 6) : place], k=2)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortcuts, "MOST_ANCESTORS", 7)  # so that some concepts have no list
        taxonomy = db.load(write_obo(tmp_path_factory.mktemp("branching") / "branching.obo", parents))
    concepts = "MATCH (c:Concept {vocabulary: 'branching'})"
    counts = "count(DISTINCT c.`branching.branch`[0]), count(c.`branching.ancestors`)"
    branches, lists = db.cypher(f"{concepts} RETURN {counts}").iloc[0]
    assert branches == 5 and 0 < lists < len(parents)
    if request.param != "with shortcuts":
        db.cypher(f"{concepts} REMOVE c.`branching.branch`, c.`branching.ancestors`")
    yield taxonomy, list(parents)
    db.drop_vocabulary("branching", force=True)


def test_many_pairs_and_upath_equal_the_measures(db, branching):
    taxonomy, ids = branching
    taxonomy.add_ic("some", dict.fromkeys(ids[::4], 1))  # the others have no IC
    pairs = [[a, b] for a in [*ids, "B:unknown"] for b in [*ids, "B:unknown"]]
    a, b = zip(*pairs, strict=True)
    for ic in "sanchez", "some":
        found = db.cypher(query("score_pairs"), taxonomy=taxonomy.name, ic=ic, pairs=pairs)
        assert found[["a", "b"]].to_numpy().tolist() == pairs
        for measure in "res", "lin":
            expected = taxonomy.score(a, b, f"{measure}:ic={ic}")[f"{measure}:ic={ic}"]
            np.testing.assert_allclose(found[measure].astype(float), expected.astype(float))
    for a in ids[::5]:
        for b in ids[1::6]:
            rows = db.graph.rows("scores", taxonomy=taxonomy.name, ic="sanchez", a=a, b=b)
            assert {row["measure"]: row["score"] for row in rows}["upath"] == taxonomy.similarity(
                a, b, "upath"
            )


@pytest.mark.parametrize(("ic", "k"), [("sanchez", 10), ("seco", 3), ("sanchez", 60)])
def test_nearest_is_exact(db, hp, ic, k):
    ids = db.cypher("MATCH (c:Concept) WHERE c.`hp.depth` > 4 RETURN c.id AS id ORDER BY id")["id"].tolist()
    for id in random.Random(k).sample(ids, 8):
        found = db.cypher(query("nearest"), taxonomy="hp", ic=ic, id=id, k=k)
        expected = hp.nearest(id, f"lin:ic={ic}", k)
        assert found["id"].tolist() == expected["id"].tolist()
        np.testing.assert_allclose(found["lin"], expected["score"])
