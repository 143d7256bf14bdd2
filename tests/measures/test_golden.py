"""The expected values of the invented UMLS, by the kernels and by the Cypher alike."""

import numpy as np
import pandas as pd
import pytest

from support import GOLDEN
from umlsim_cypher.library import query

CONFIGS = ["msh", "both", "mshrb", "isa"]
ICS = ["corpus", "smooth", "sanchez", "seco"]


def expected(name):
    return pd.read_csv(GOLDEN / "expected" / f"{name}.tsv", sep="\t")


def measure_of(column):
    name, *options = column.split(":")
    return ":".join([name, *("distance" if option == "original" else f"ic={option}" for option in options)])


def assert_close(actual, wanted, label):
    np.testing.assert_allclose(np.asarray(actual, float), wanted, rtol=1e-9, atol=1e-9, err_msg=label)


@pytest.fixture(scope="module", autouse=True)
def twin(db, golden):
    """The same ids under a second name must change nothing."""
    yield db.load(GOLDEN / "umls", "twin")
    db.drop_vocabulary("twin", force=True)


@pytest.mark.parametrize("config", CONFIGS)
def test_kernels(golden, config):
    table = expected(config)
    columns = table.columns[3:]
    scores = golden[config].score(table.cui1, table.cui2, [measure_of(column) for column in columns])
    for column in columns:
        assert_close(scores[measure_of(column)], table[column], column)


def test_the_twin_scores_the_same(twin):
    table = expected("msh")
    scores = twin.score(table.cui1, table.cui2, ["wup", "lin"])
    assert_close(scores.wup, table.wup, "wup")
    assert_close(scores.lin, table["lin:sanchez"], "lin")


@pytest.mark.parametrize("config", CONFIGS)
def test_cypher(db, golden, config):
    table = expected(config)
    for ic in ICS:
        found = []
        for a, b in zip(table.cui1, table.cui2, strict=True):
            rows = db.graph.rows("scores", taxonomy=config, a=a, b=b, ic=ic)
            found.append(
                {r["measure"]: r["score"] for r in rows}
                | {f"{r['measure']}:original": r["distance"] for r in rows}
            )
        for column in table.columns[3:]:
            if f":{ic}" in column or not any(f":{other}" in column for other in ICS):
                assert_close([row.get(column.replace(f":{ic}", "")) for row in found], table[column], column)


@pytest.mark.parametrize("config", CONFIGS)
def test_lcs_and_path(db, golden, config):
    for row in expected(config).itertuples():
        found = db.cypher(query("lcs"), taxonomy=config, a=row.cui1, b=row.cui2)
        assert list(found.id[:1]) == ([] if pd.isna(row.lcs) else [row.lcs])
        if pd.notna(row.lcs):
            path = golden[config].path(row.cui1, row.cui2)
            assert (path[0].id, path[-1].id, len(path)) == (row.cui1, row.cui2, round(1 / row.path))


@pytest.mark.parametrize("config", CONFIGS)
def test_the_graph_holds_parents_depths_and_ic(db, golden, config):
    table = expected(f"{config}.concepts").sort_values("cui")
    stored = db.cypher(
        """MATCH (t:Taxonomy {name: $t}) MATCH (c:Concept {load: t.load}) WHERE c[$t + '.depth'] IS NOT NULL
        RETURN c.id AS id, c[$t + '.depth'] AS depth, c[$t + '.mindepth'] AS mindepth,
          [(c)-[:IS_A {taxonomy: $t}]->(p) | p.id] AS parents,
          [ic IN $ics | c[$t + '.ic.' + ic]] AS ics ORDER BY id""",
        t=config,
        ics=ICS,
    )
    assert list(stored.id) == list(table.cui)
    assert [",".join(sorted(parents)) for parents in stored.parents] == list(table.parents.fillna(""))
    assert (list(stored.depth), list(stored.mindepth)) == (list(table.depth), list(table.min_depth))
    assert_close(list(stored.ics), table[[f"ic:{ic}" for ic in ICS]], "IC")


@pytest.mark.parametrize("config", CONFIGS)
def test_propagated_probabilities_give_the_same_ic(golden, config):
    table, taxonomy = expected(config), golden[config]
    taxonomy.add_ic("propagated", GOLDEN / "side" / f"{config}-smooth.icpropagation")
    assert_close(
        taxonomy.score(table.cui1, table.cui2, "res:ic=propagated").iloc[:, 4], table["res:smooth"], "res"
    )
    taxonomy.drop("ic", "propagated")
