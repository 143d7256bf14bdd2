"""Runs, IC, taxonomies and vocabularies: adding, replacing, dropping, and never using what is stale."""

import shutil
import time
from math import log10

import pytest

import umlsim
from support import GOLDEN, shared, write_obo
from umlsim.client.base import RECHECK_SECONDS

TREE = {"T:1": [], "T:2": ["T:1"], "T:3": ["T:1"], "T:4": ["T:2", "T:3"], "T:5": ["T:2"]}
MOVED = TREE | {"T:5": ["T:3"]}


@pytest.fixture
def tiny(db, tmp_path):
    yield db.load(write_obo(tmp_path / "tiny.obo", TREE), "tiny")
    db.drop_vocabulary("tiny", force=True)


def edges(db, run):
    found = db.cypher(
        "MATCH (a)-[r:SIMILAR_TO {run: $run}]->(b) "
        "RETURN a.id, b.id, r.measure, r.score, r.lcs, elementId(r) ORDER BY a.id, r.measure",
        run=run,
    )
    return found.to_numpy().tolist()


def test_a_run_is_stored_once_and_never_overwritten_by_accident(db, tiny):
    a, b, run = ["T:4", "T:4", "T:2", "nothing"], ["T:5", "T:5", "T:2", "T:1"], "it's a `run` {1}"
    tiny.score(a, b, ["path", "batet"], store=run)
    first = edges(db, run)
    assert [edge[:5] for edge in first] == [
        ["T:2", "T:2", "batet", float("inf"), "T:2"],
        ["T:2", "T:2", "path", 1, "T:2"],
        ["T:4", "T:5", "batet", pytest.approx(0.7369655942), "T:2"],
        ["T:4", "T:5", "path", 1 / 3, "T:2"],
    ]
    tiny.score(a[::-1], b[::-1], ["batet", "path"], store=run)
    with pytest.raises(umlsim.NameInUse):
        tiny.score(a, b, "wup", store=run)
    assert edges(db, run) == first

    tiny.score(a, b, "lin", store=run, replace=True)
    listed = db.runs().set_index("name").loc[run]
    assert (listed.taxonomy, listed.options, listed.edges) == ("tiny", "lin:ic=sanchez", 2)
    assert db.export_run(run)[["a_id", "b_name", "measure"]].to_numpy().tolist() == [
        ["T:2", "term T:2", "lin"],
        ["T:4", "term T:5", "lin"],
    ]
    db.drop_run(run)
    assert edges(db, run) == [] and run not in set(db.runs().name)


def test_neighbours_are_stored_with_their_ranks(db, tiny):
    found = tiny.nearest_all("path", 2, store="near")
    stored = db.export_run("near")
    assert stored[list(found.columns)].to_numpy().tolist() == found.to_numpy().tolist()
    assert len(found) == 10


def test_a_name_in_use_is_refused_and_a_replacement_takes_effect_everywhere(db, tiny, tmp_path):
    tiny.add_ic("clinic", {"T:4": 1, "T:5": 3})
    other = db.add_taxonomy("tiny_again", "tiny")
    with umlsim.connect() as elsewhere:
        theirs = elsewhere.taxonomy("tiny")
        assert theirs.similarity("T:5", "T:2", "path") == 0.5
        moved = write_obo(tmp_path / "moved.obo", MOVED)
        with pytest.raises(umlsim.NameInUse, match="--replace"):
            db.load(moved, "tiny")
        db.load(moved, "tiny", replace=True, force=True)
        assert tiny.similarity("T:5", "T:2", "path") == other.similarity("T:5", "T:2", "path") == 0.25
        time.sleep(RECHECK_SECONDS)
        assert theirs.similarity("T:5", "T:2", "path") == 0.25
    with pytest.raises(umlsim.NotFound, match="no IC named 'clinic'"):
        tiny.similarity("T:4", "T:5", "lin:ic=clinic")
    assert db.cypher("MATCH (c:Concept {vocabulary: 'tiny'}) RETURN count(c) AS n").n[0] == 5


def test_a_failed_replacement_leaves_the_old_release(db, tiny, tmp_path):
    with pytest.raises(umlsim.InputError, match="no hierarchy"):
        db.load(write_obo(tmp_path / "flat.obo", {"T:1": [], "T:2": []}), "tiny", replace=True)
    assert tiny.similarity("T:5", "T:2", "path") == 0.5
    assert db.cypher("MATCH (c:Concept {vocabulary: 'tiny'}) RETURN count(c) AS n").n[0] == 5


def test_counts_change_only_the_measures_that_use_them(db, tiny):
    before = tiny.similarity("T:4", "T:5", "res")
    tiny.add_ic("clinic", {"T:4": 1, "term T:5": 1, "T:3": 2, "unknown": 50})
    assert tiny.similarity("T:4", "T:5", "res:ic=clinic") == pytest.approx(log10(2))
    tiny.add_ic("clinic", {"T:4": 1, "T:3": 9}, replace=True)
    assert tiny.similarity("T:4", "T:5", "res:ic=clinic") == pytest.approx(1)
    assert tiny.score(["T:4"], ["T:5"], "lin:ic=clinic").note[0] == "T:5 has no counts in the IC clinic"
    assert tiny.similarity("T:4", "T:5", "res") == before
    stored = "MATCH (c:Concept {vocabulary: 'tiny'}) RETURN count(c['tiny.ic.clinic']) AS n"
    assert db.cypher(stored).n[0] == 4
    tiny.drop("ic", "clinic")
    assert db.cypher(stored).n[0] == 0


@pytest.mark.parametrize(
    ("name", "counts", "message"),
    [
        ("seco", {"T:4": 1}, "built in"),
        ("a.b", {"T:4": 1}, "cannot be a name"),
        ("x", {"T:4": -1}, "zero or more"),
        ("x", {"other": 1}, "No concept"),
    ],
)
def test_bad_counts_are_refused(tiny, name, counts, message):
    with pytest.raises(umlsim.InputError, match=message):
        tiny.add_ic(name, counts, replace=True)
    assert sorted(tiny.registered("ic").name) == ["sanchez", "seco"]


def test_annotations_count_distinct_genes_and_skip_negated_ones(tiny, tmp_path):
    rows = [
        ("g1", "enables", "T:4"),
        ("g1", "enables", "T:5"),
        ("g2", "enables", "T:3"),
        ("g3", "enables", "T:3"),
        ("g4", "NOT|enables", "T:5"),
    ]
    rest = "PMID:1\tIDA\t\tF\tname\t\tprotein\ttaxon:9606\t20200101\tDB\t\t"
    (tmp_path / "genes.gaf").write_text(
        "!gaf-version: 2.2\n" + "".join(f"DB\t{g}\t{g}\t{q}\t{t}\t{rest}\n" for g, q, t in rows)
    )
    tiny.add_ic("genes", tmp_path / "genes.gaf")
    tiny.add_ic("smoothed", tmp_path / "genes.gaf", smooth=True)
    assert tiny.similarity("T:4", "T:5", "res:ic=genes") == pytest.approx(log10(3))
    assert tiny.similarity("T:4", "T:5", "res:ic=smoothed") == pytest.approx(log10(2))


def test_deleting_or_damaging_the_snapshots_loses_nothing(db, tiny, home):
    tiny.add_ic("clinic", {"T:4": 1, "T:5": 3, "T:3": 4})
    arguments = ["T:4", "term T:3"], ["T:5", "T:5"], ["wup", "lin", "lin:ic=clinic"]
    before = tiny.score(*arguments)
    folders = [
        next((home / "snapshots").glob(f"{entry.key}*"))
        for entry in [tiny._engine.vocabulary.entry, *tiny._engine.snapshot.entries]
    ]
    for path in folders[0].glob("*.arrow"):
        start = path.read_bytes()[:100]
        path.unlink()
        path.write_bytes(start)
    for folder in folders[1:]:
        shutil.rmtree(folder)
    assert db.taxonomy("tiny").score(*arguments).equals(before)


def test_edges_edited_by_hand_need_a_rebuild(db, tiny):
    db.cypher(
        """MATCH (c:Concept {vocabulary: 'tiny', id: 'T:5'})-[r:IS_A]->(),
        (p:Concept {vocabulary: 'tiny', id: 'T:3'})
        DELETE r CREATE (c)-[:IS_A {taxonomy: 'tiny'}]->(p)"""
    )
    with pytest.raises(umlsim.StaleData, match="taxonomy add tiny --replace"):
        db.taxonomy("tiny")
    assert [c.id for c in db.add_taxonomy("tiny", replace=True).ancestors("T:5")] == ["T:5", "T:2", "T:1"]


def test_the_default_taxonomy_is_the_first_until_another_is_chosen(db, golden, tiny):
    first = db.taxonomies().name[0]
    assert db.taxonomy().name == first != "tiny"
    db.use_taxonomy("tiny")
    db.add_taxonomy("tiny", replace=True)
    assert db.taxonomy().name == "tiny"


def test_taxonomies_by_options_match_those_by_config(db, golden):
    built = db.add_taxonomy("by_options", "mini", sources="minict", relations=["PAR"], relas=["inverse_isa"])
    assert built._engine.snapshot.entry.checksum == golden["isa"]._engine.snapshot.entry.checksum
    db.drop_taxonomy("by_options")
    assert db.cypher("MATCH ()-[r:IS_A {taxonomy: 'by_options'}]->() RETURN count(r) AS n").n[0] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sources": ["NOPE"]}, "Known: MINICT, MSH"),
        ({"relations": ["SIB"]}, "no direction"),
        ({"relas": ["nope"]}, "no RELA named 'nope'"),
        ({"sources": ["MSH"], "config": GOLDEN / "config" / "msh.config"}, "not both"),
    ],
)
def test_bad_recipes_are_refused(db, golden, options, message):
    with pytest.raises(umlsim.UmlsimError, match=message):
        db.add_taxonomy("bad", "mini", **options)


def test_part_of_counts_only_on_request(db, tmp_path):
    path = write_obo(tmp_path / "parts.obo", TREE)
    path.write_text(path.read_text() + "relationship: part_of T:3\n")
    assert db.load(path, "parts").similarity("T:5", "T:3", "path") == 0.25
    assert (
        db.add_taxonomy("wholes", "parts", relations=["is_a", "part_of"]).similarity("T:5", "T:3", "path")
        == 0.5
    )
    db.drop_vocabulary("parts")


def test_snomed_ct_with_an_extension(db):
    snomed = db.load(sorted((GOLDEN.parent / "rf2-invented").glob("Snomed*")))
    row = snomed.score(["990000014009"], ["snorp syndrome"]).iloc[0]
    assert (snomed.name, row.a_id, row.lin) == ("snomed", "990000006003", 1)
    assert (
        snomed.score(["990000013003"], ["None"]).note[0].startswith("'990000013003' is retired; consider 99")
    )
    assert snomed.ancestors("Coastal snorposis")[-1].id == "138875005"
    db.drop_vocabulary("snomed")


def test_merged_and_deleted_cuis(db, tmp_path):
    release = shutil.copytree(GOLDEN / "umls", tmp_path / "META")
    (release / "MRCUI.RRF").write_text("C8000001|2019AB|SY|||C9000103|Y|\nC8000002|2019AB|DEL|||||\n")
    notes = db.load(release, "merged").score(["C8000001", "C8000002", "C8000003"], ["lung"] * 3).note
    assert list(notes) == [
        "'C8000001' is retired, and stands for C9000103",
        "'C8000002' was deleted from this release",
        "'C8000003' is not in merged",
    ]
    db.drop_vocabulary("merged")


def test_real_mesh_with_real_counts(mesh):
    mesh.add_ic("all_pubmed", shared("data/counts/mesh_descriptor_counts_2026.tsv.gz"))
    assert mesh.lcs("heart attack", "MSH:D000787")[0].name == "Myocardial Ischemia"
    assert (
        mesh.similarity("heart attack", "angina pectoris", "lin:ic=all_pubmed")
        > 0.7
        > mesh.similarity("heart attack", "asthma", "lin:ic=all_pubmed")
    )
    assert mesh.similarity("Male", "Female") is None
    mesh.drop("ic", "all_pubmed")


def test_cypher_and_py2neo_reach_the_same_graph(db, golden):
    question = "MATCH (c:Concept {vocabulary: 'mini', id: $id}) RETURN c.name"
    assert (
        db.cypher(question, id="C9000103")["c.name"][0]
        == db.py2neo().evaluate(question, id="C9000103")
        == "Heart"
    )
    with pytest.raises(umlsim.ServerError, match="Invalid input"):
        db.cypher("MATCH oops")


def test_a_large_run_and_an_empty_one_export_whole(db, hp):
    found = hp.nearest_all("path", 3, store="large")
    assert db.export_run("large")[list(found.columns)].to_numpy().tolist() == found.to_numpy().tolist()
    hp.score(["nothing"], ["Seizure"], store="large", replace=True)
    assert db.export_run("large").empty
    db.drop_run("large")


@pytest.mark.parametrize(
    "link",
    [
        "CREATE (c)-[:RELATED_TO {rel: 'RO', source: 'ours'}]->(c)",
        "MATCH (c)-[:DEFINED_AS]->(d) CREATE (d)-[:DOUBTED_BY]->(c)",
        "MATCH (c)-[:DEFINED_AS]->(d) CREATE (d)-[:SEEN]->(d)",
    ],
)
def test_a_users_link_that_looks_like_ours_is_not_lost_without_consent(db, tmp_path, link):
    path = write_obo(tmp_path / "linked.obo", TREE)
    path.write_text(path.read_text() + 'def: "The last one." []\n')
    db.load(path, "linked")
    db.cypher(f"MATCH (c:Concept {{vocabulary: 'linked', id: 'T:5'}}) {link}")
    with pytest.raises(umlsim.ConsentNeeded, match="1 of your own relationships"):
        db.drop_vocabulary("linked")
    db.drop_vocabulary("linked", force=True)


def test_a_counted_corpus_is_not_lost_without_consent(db, tiny, tmp_path):
    (tmp_path / "notes.csv").write_text("text,concepts\nfirst words,T:4\nsecond words,T:5\n")
    tiny.add_corpus("notes", tmp_path / "notes.csv")
    with pytest.raises(umlsim.ConsentNeeded, match="the corpus 'notes'"):
        db.add_taxonomy("tiny", replace=True)
    assert tiny.similarity("T:4", "T:4", "dice") == 1
