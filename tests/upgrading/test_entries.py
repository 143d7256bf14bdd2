"""After an upgrade, each entry gives what it would give if it had been added to the new release."""

import shutil
from itertools import product

import numpy as np
import pandas as pd
import pytest

import umlsim
from releases import CARRIED, NEW, successor
from support import GOLDEN
from umlsim.resources.kept_files import folder_of
from umlsim.store.upgrading import corpus, rules
from umlsim_cypher import catalog
from umlsim_cypher.entry import KINDS, GlossEntry, TaxonomyEntry, VocabularyEntry

LIVE = [id for id, (name, *_) in NEW.items() if not name.startswith("obsolete")]
COUNTS = {id: 10 * number for number, id in enumerate(CARRIED)}
ANNOTATIONS = "disease,concept\nd1,U:4\nd1,U:5\nd1,U:6\nd2,U:6\nd2,U:7\nd3,U:8\nd3,airway\nd4,U:5\nd4,U:12\n"


def assert_same_scores(upgraded, fresh, measure, ids=LIVE):
    expected = fresh.matrix(ids, measure=measure).to_numpy()
    assert len(np.unique(expected[~np.isnan(expected)])) > 2
    np.testing.assert_allclose(upgraded.matrix(ids, measure=measure).to_numpy(), expected, atol=1e-9)


def delete_files(db, kind, name):
    entries = [entry for entry in catalog.entries(db.graph, KINDS[kind]) if entry.taxonomy == "organs"]
    shutil.rmtree(folder_of(catalog.pick(entries, KINDS[kind], name)))


def test_every_kind_of_entry_has_a_rule():
    assert set(KINDS.values()) - set(rules.RULES) == {VocabularyEntry, TaxonomyEntry, KINDS["run"]}


def test_ics_and_glosses_are_remade_without_their_files(db, organs, fresh, new_file, tmp_path):
    (file := tmp_path / "annotations.csv").write_text(ANNOTATIONS)
    for taxonomy in organs, fresh:
        taxonomy.add_ic("counted", COUNTS)
        taxonomy.add_ic("smoothed", COUNTS, smooth=True)
        taxonomy.add_gloss("names", items="TERM,CUI,PAR", stem=True)
    organs.add_ic("diseases", file)
    file.write_text(ANNOTATIONS.replace("airway", "bronchus"))
    fresh.add_ic("diseases", file)
    file.unlink()
    db.upgrade(new_file)
    for measure in "wup", "lin", "res:ic=counted", "res:ic=smoothed", "lin:ic=diseases", "lesk:gloss=names":
        assert_same_scores(organs, fresh, measure)


def test_an_ic_whose_rows_were_not_kept_is_recovered_from_its_values(db, organs, fresh, new_file, tmp_path):
    (file := tmp_path / "annotations.csv").write_text(ANNOTATIONS)
    for taxonomy in organs, fresh:
        taxonomy.add_ic("counted", COUNTS)
        taxonomy.add_ic("smoothed", COUNTS, smooth=True)
    organs.add_ic("diseases", file)
    for name in "counted", "smoothed", "diseases":
        delete_files(db, "ic", name)
    before = organs.similarity("U:7", "U:7", "res:ic=diseases")
    report = db.upgrade(new_file).set_index("name")
    assert_same_scores(organs, fresh, "res:ic=counted")
    assert_same_scores(organs, fresh, "res:ic=smoothed")
    assert organs.similarity("U:7", "U:7", "res:ic=diseases") == pytest.approx(before)
    assert "umlsim ic add diseases" in report["note"]["diseases"]


def test_a_corpus_keeps_its_counts_through_a_merge(db, organs, fresh, new_file, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "BAND_CELLS", 5)
    tagged = [
        ("red cells flow", "U:4;U:5"),
        ("red flow stops", "U:5;U:2"),
        ("white cells stay", "U:4;U:8"),
        ("blue air moves", "U:7;U:8;U:3"),
        ("white air", "U:6;U:3;U:2"),
    ]
    pd.DataFrame(tagged, columns=["text", "codes"]).to_csv(file := tmp_path / "notes.csv", index=False)
    for taxonomy in organs, fresh:
        taxonomy.add_corpus("notes", file)
    organs.store_vectors("notes")
    file.unlink()
    db.upgrade(new_file)
    for measure in "res:ic=notes", "dice", "pmi":
        assert_same_scores(organs, fresh, measure)
    unmerged = ["U:2", "U:3", "U:6", "U:7", "U:11"]
    assert not np.isnan(organs.matrix(unmerged, measure="cer").to_numpy()).any()
    assert len(db.graph.rows("embedding_neighbours", taxonomy="organs", vectors="notes", a="U:11", k=2)) == 2


def test_a_collection_and_the_links_to_its_sets_are_carried(db, organs, fresh, new_file):
    patients = {"ann": ["U:4", "U:5", "U:8"], "bob": ["U:6", "U:12", "U:10"], "cat": []}
    for taxonomy in organs, fresh:
        with pytest.warns(umlsim.UmlsimWarning):
            taxonomy.add_sets("patients", patients)
    db.cypher("MATCH (s:ConceptSet {taxonomy: 'organs', id: 'ann'}) CREATE (:Mine)-[:IS]->(s) SET s.age = 7")
    report = db.upgrade(new_file, force=True)
    assert report.query("action == 'lost'")[["name", "id"]].to_numpy().tolist() == [["patients", "U:10"]]
    members = """MATCH (s:ConceptSet {taxonomy: $taxonomy})
        RETURN s.id, COLLECT { MATCH (s)-[:HAS_MEMBER]->(c) RETURN c.id ORDER BY c.id } ORDER BY s.id"""
    expected = [["ann", ["U:11", "U:4"]], ["bob", ["U:12", "U:6"]], ["cat", []]]
    for name in "organs", "fresh":
        assert db.cypher(members, taxonomy=name).to_numpy().tolist() == expected
    assert db.cypher("MATCH (:Mine)-[:IS]->(s) RETURN s.id, s.age").to_numpy().tolist() == [["ann", 7]]


def test_an_excluded_member_that_is_merged_into_a_present_one_needs_consent(db, organs, new_file):
    rows = [("ann", "U:4", True), ("ann", "U:5", False), ("bob", "U:4", True), ("bob", "U:6", False)]
    organs.add_sets("patients", pd.DataFrame(rows, columns=["patient", "term", "excluded"]))
    lost = db.upgrade(new_file, dry_run=True).query("action == 'lost'")
    assert lost[["name", "id", "count"]].to_numpy().tolist() == [["patients", "U:4", 1]]


@pytest.mark.parametrize("sides", [("organs", "fresh"), ("fresh", "organs")])
def test_a_mapping_of_a_deleted_concept_needs_consent(sides, db, organs, files):
    db.load(files[0], "fresh")
    db.map(*sides, store="organ map")
    lost = db.upgrade(files[1], dry_run=True).query("action == 'lost'")
    assert lost[["name", "id"]].to_numpy().tolist() == [["organ map", "U:10"], ["organ map", "U:9"]]


def test_a_run_between_sets_is_made_again(db, organs, fresh, new_file):
    for taxonomy in organs, fresh:
        taxonomy.add_sets("patients", {"ann": ["U:4"], "bob": ["U:6"], "cat": ["U:7"]})
        taxonomy.set_matrix("patients", measure="path", k=2, store=f"{taxonomy.name} alike")
    before = db.export_run("organs alike")
    assert "relationship" not in set(db.upgrade(new_file)["kind"])
    pd.testing.assert_frame_equal(db.export_run("organs alike"), db.export_run("fresh alike"))
    pd.testing.assert_frame_equal(db.export_run("organs alike", version="1"), before)
    edge = (
        "MATCH ({id: 'bob'})-[r:SIMILAR_TO {run: 'organs alike'}]->({id: 'cat'}) RETURN r.previous, r.score"
    )
    assert db.cypher(edge).to_numpy().tolist() == [[pytest.approx(1 / 5), pytest.approx(1 / 3)]]
    assert len(db.diff(run="organs alike")) == 4


@pytest.mark.parametrize("sides", [("organs", "fresh"), ("fresh", "organs")])
def test_a_mapping_is_made_again(sides, db, organs, fresh, new_file):
    db.map(*sides, store="organ map")
    before = db.export_run("organ map")
    earlier = db.runs().set_index("name")["version"]["organ map"]
    assert "relationship" not in set(db.upgrade(new_file)["kind"])
    edges = db.cypher("MATCH (a)-[r:MAPS_TO]->(b) WHERE a.id STARTS WITH 'U:' RETURN r.run, a.id, b.id")
    assert sorted(edges.to_numpy().tolist()) == [["organ map", id, id] for id in sorted(LIVE)]
    assert len(before) < len(LIVE)
    pd.testing.assert_frame_equal(db.export_run("organ map", version=earlier), before)


def test_vectors_and_a_word_matrix_are_carried(db, organs, new_file, tmp_path):
    vectors = "".join(f"{id} 1 {number} {number % 3}\n" for number, id in enumerate(CARRIED))
    (file := tmp_path / "own.vec").write_text(f"{len(CARRIED)} 3\n{vectors}")
    organs.add_vectors("own", file)
    organs.add_matrix("words", GOLDEN / "side" / "vector.matrix", GOLDEN / "side" / "vector.index")
    ids = [id for id in CARRIED if id != "U:5"]
    before = organs.matrix(ids, measure="embedding:vectors=own").to_numpy()
    listed = organs.registered("matrix").drop(columns="created")
    report = db.upgrade(new_file, force=True).query("name == 'own'")
    assert report[["action", "count"]].to_numpy().tolist() == [["carried", len(ids)], ["lost", 1]]
    assert report["id"].iloc[-1] == "U:5"  # it is merged into U:4, which has a vector of its own
    after = organs.matrix(list(map(successor, ids)), measure="embedding:vectors=own").to_numpy()
    np.testing.assert_array_equal(after, before)
    assert organs.registered("matrix").drop(columns="created").equals(listed)
    organs.score(["U:2"], ["U:3"], "o2vector:matrix=words")


def test_runs_are_scored_again_and_keep_their_earlier_scores(db, organs, fresh, new_file):
    a, b = map(list, zip(*product(CARRIED, CARRIED), strict=True))
    measures = ["lin:ic=seco", "jcn:distance", "lesk"]
    organs.score(a, b, measures, store="organs pairs")
    fresh.score(a, b, measures, store="fresh pairs")
    for taxonomy, name in (organs, "airway"), (fresh, "bronchus"):
        taxonomy.nearest_all(
            "wup", np.int64(2), above=np.float32(0.125), under="lung", store=f"{taxonomy.name} all"
        )
        taxonomy.nearest(name, "path", 3, store=f"{taxonomy.name} one")
    before = {name: db.export_run(f"organs {name}") for name in ("pairs", "all", "one")}

    db.upgrade(new_file)

    for name, earlier in before.items():
        pd.testing.assert_frame_equal(db.export_run(f"organs {name}"), db.export_run(f"fresh {name}"))
        pd.testing.assert_frame_equal(db.export_run(f"organs {name}", version="1"), earlier)
    previous = db.cypher(
        "MATCH ({id: 'U:6'})-[r:SIMILAR_TO {run: 'organs pairs', measure: 'lin:ic=seco'}]->({id: 'U:11'}) "
        "RETURN r.previous AS previous, r.score AS score"
    )
    was = before["pairs"].query("a_id == 'U:6' and b_id == 'U:8' and measure == 'lin:ic=seco'")["score"]
    assert previous["previous"].item() == was.item() != previous["score"].item()

    second = db.export_run("organs pairs")
    third = new_file.with_name("organs-3.obo")
    third.write_text(new_file.read_text().replace("data-version: 2", "data-version: 3"))
    db.upgrade(third, "organs")
    pd.testing.assert_frame_equal(db.export_run("organs pairs", version="1"), before["pairs"])
    pd.testing.assert_frame_equal(db.export_run("organs pairs", version="2"), second)
    assert db.diff(run="organs pairs").empty
    with pytest.raises(umlsim.NotFound, match="Known: 1, 2, 3"):
        db.export_run("organs pairs", version="0")


def test_a_run_by_a_function_keeps_its_scores_and_its_release(db, organs, new_file):
    def constant(a, b):
        return np.full(len(a), 0.25)

    organs.score(["U:8"], ["U:2"], [constant], store="organs own")
    assert db.upgrade(new_file).set_index("name")["action"]["organs own"] == "carried"
    assert db.export_run("organs own")[["a_id", "score"]].to_numpy().tolist() == [["U:11", 0.25]]
    assert db.runs().set_index("name")["version"]["organs own"] == "1"


def test_entries_that_cannot_be_carried_are_listed(db, organs, new_file, monkeypatch):
    organs.add_ic("counted", {"U:10": 5, "U:2": 1})
    organs.add_gloss("names", items="TERM")
    organs.add_matrix("words", GOLDEN / "side" / "vector.matrix", GOLDEN / "side" / "vector.index")
    organs.score(["U:2"], ["U:3"], "lesk:gloss=names", store="by gloss")
    organs.score(["U:9", "U:2"], ["U:3", "U:3"], store="of vessel")
    organs.score(["U:2"], ["U:3"], store="strange")
    db.cypher("""MATCH (run:Run {name: 'strange'}) SET run.how = '{"call": "new"}'""")
    monkeypatch.delitem(rules.RULES, GlossEntry)
    delete_files(db, "matrix", "words")
    with pytest.raises(umlsim.ConsentNeeded):
        db.upgrade(new_file)
    report = db.upgrade(new_file, force=True)
    lost = report[report["action"] == "lost"]
    assert sorted(lost["name"]) == ["by gloss", "counted", "names", "of vessel", "strange", "words"]
    assert db.runs().query("taxonomy == 'organs'")["name"].tolist() == ["of vessel"]
    assert db.export_run("of vessel")["a_id"].tolist() == ["U:2"]
    assert db.export_run("of vessel", version="1")["a_id"].tolist() == ["U:2", "U:9"]


def test_what_a_newer_umlsim_stored_stops_the_upgrade(db, organs, new_file):
    db.cypher(
        "MATCH (v:Vocabulary {name: 'organs'}) CREATE (:Mine:UmlsimEntry {kind: 'novel', load: v.load})"
    )
    with pytest.raises(umlsim.StaleData, match="A newer umlsim stored novel"):
        db.upgrade(new_file, force=True)


def test_filters_and_taxonomies_stay_as_they_were_defined(db):
    db.load(GOLDEN / "umls", "part", sources="MSH", suppressed=False)
    try:
        db.add_taxonomy("part_broader", "part", relations="PAR,RB")

        def listed():
            tables = db.vocabularies().query("name == 'part'"), db.taxonomies().query("vocabulary == 'part'")
            return [table.drop(columns="created").to_numpy().tolist() for table in tables]

        before = listed()
        db.upgrade(GOLDEN / "umls", "part")
        assert listed() == before
        assert db.diff("part").empty
    finally:
        db.drop_vocabulary("part")
