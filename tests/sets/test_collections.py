"""Storing collections, and ranking them."""

import json
import math
from io import StringIO

import pandas as pd
import pytest
from typer.testing import CliRunner

import umlsim
from support import write_obo
from umlsim.cli import app
from umlsim.resources.sets.opening import locate_set, open_sets
from umlsim.scoring.likelihood import Likelihood
from umlsim.snapshot.cache import cache_folder
from umlsim.store import sets as storing
from umlsim_common.errors import ConsentNeeded, InputError, NameInUse, NotFound
from umlsim_cypher import bulk, storage

ALL, SIGN, INHERITANCE = "HP:0000001", "HP:0000118", "HP:0000005"
EYE, MYOPIA, SQUINT = "HP:0000010", "HP:0000011", "HP:0000012"
BRAIN, FITS, ATAXIA = "HP:0000020", "HP:0000021", "HP:0000022"
PROCESS, FUNCTION = "GO:0008150", "GO:0003674"
GROWTH, DEATH, BINDING = "GO:0000001", "GO:0000002", "GO:0000003"
PARENTS = {
    ALL: [], SIGN: [ALL], INHERITANCE: [ALL], EYE: [SIGN], MYOPIA: [EYE], SQUINT: [EYE],
    BRAIN: [SIGN], FITS: [BRAIN], ATAXIA: [BRAIN],
    PROCESS: [ALL], FUNCTION: [ALL], GROWTH: [PROCESS], DEATH: [PROCESS], BINDING: [FUNCTION],
}  # fmt: skip
DISEASES = [
    ("OMIM:1", "Eye disease", "", MYOPIA, "3/4", "P"),
    ("OMIM:1", "Eye disease", "", MYOPIA, "0/4", "P"),
    ("OMIM:1", "Eye disease", "", SQUINT, "20%", "P"),
    ("OMIM:1", "Eye disease", "", INHERITANCE, "", "I"),
    ("OMIM:2", "Brain disease", "", FITS, "", "P"),
    ("OMIM:2", "Brain disease", "NOT", MYOPIA, "", "P"),
    ("ORPHA:3", "Both", "", FITS, "HP:0040283", "P"),
    ("ORPHA:3", "Both", "", MYOPIA, "HP:0040281", "P"),
]

pytestmark = pytest.mark.filterwarnings("ignore::umlsim.UmlsimWarning")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets")
    write_obo(folder / "signs.obo", PARENTS, {MYOPIA: "Myopia", FITS: "Fits", SQUINT: "Twin", ATAXIA: "Twin"})
    header = ("database_id", "disease_name", "qualifier", "hpo_id", "frequency", "aspect")
    (folder / "d.hpoa").write_text("".join("\t".join(row) + "\n" for row in [header, *DISEASES]))
    genes = [
        ("P1", "TP1", "", GROWTH, "IDA", "P"),
        ("P1", "TP1", "", DEATH, "IEA", "P"),
        ("P1", "TP1", "", BINDING, "IPI", "F"),
        ("P2", "TP2", "NOT", GROWTH, "IDA", "P"),
        ("P2", "TP2", "", DEATH, "TAS", "P"),
        ("P3", "TP3", "", PROCESS, "ND", "P"),
    ]
    gaf = ("DB\t{}\t{}\t{}\t{}\tR:1\t{}\t\t{}\n".format(*row) for row in genes)
    (folder / "g.gaf").write_text("!gaf-version: 2.2\n" + "".join(gaf))
    return folder


@pytest.fixture(scope="module")
def signs(db, files):
    taxonomy = db.load(files / "signs.obo", "signs")
    taxonomy.add_sets("diseases", files / "d.hpoa")
    yield taxonomy
    db.drop_vocabulary("signs", force=True)
    assert db.cypher("MATCH (s:UmlsimSet {taxonomy: 'signs'}) RETURN s").empty


def present(taxonomy, sets):
    members = taxonomy.members(sets)
    return members[~members["excluded"]].groupby("set")["id"].agg(list).to_dict()


def stored_ids(db, collection):
    query = "MATCH (s:ConceptSet {taxonomy: 'signs'}) WHERE s.collection STARTS WITH $name RETURN s.id AS id"
    return sorted(db.cypher(query, name=collection)["id"])


def test_the_graph_has_the_documented_shape(db, signs):
    edges = db.cypher(
        "MATCH (s:ConceptSet {collection: 'diseases', taxonomy: 'signs'})-[m:HAS_MEMBER]->(c:Concept) "
        "RETURN s.id, s.name, c.id, coalesce(m.frequency, -1), m.excluded ORDER BY s.id, c.id"
    )
    assert edges.to_numpy().tolist() == [
        ["OMIM:1", "Eye disease", MYOPIA, 3 / 8, False],
        ["OMIM:1", "Eye disease", SQUINT, 0.2, False],
        ["OMIM:2", "Brain disease", MYOPIA, -1, True],
        ["OMIM:2", "Brain disease", FITS, -1, False],
        ["ORPHA:3", "Both", MYOPIA, 0.895, False],
        ["ORPHA:3", "Both", FITS, 0.17, False],
    ]


def test_the_likelihood_is_its_formula(signs):
    myopia = {"OMIM:1": (3 + 1) / (8 + 2), "ORPHA:3": 0.895}
    eye = {"OMIM:1": 1 - (1 - myopia["OMIM:1"]) * (1 - 0.2), "ORPHA:3": 0.895}
    sizes = {"OMIM:1": myopia["OMIM:1"] + 0.2, "OMIM:2": 0.75, "ORPHA:3": 0.895 + 0.17}

    def gain(chances, disease, weight):
        background = (sum(chances.values()) + 0.5) / 3
        size = 0.2 + 0.8 * sizes[disease] / (sum(sizes.values()) / 3)
        return math.log(1 + weight * chances[disease] / background / math.sqrt(size))

    ranked = signs.rank_sets([MYOPIA], "diseases")
    assert list(ranked.columns) == ["query", "rank", "id", "name", "score", "note"]
    assert ranked["id"].tolist() == ["ORPHA:3", "OMIM:1", "OMIM:2"]
    assert ranked["score"].tolist() == pytest.approx(
        [gain(myopia, "ORPHA:3", 1), gain(myopia, "OMIM:1", 1), 0]
    )
    assert ranked["note"].tolist() == ["", "", "no sign matches"]
    sibling = signs.rank_sets([SQUINT], "diseases").set_index("id")["score"]
    assert sibling["ORPHA:3"] == pytest.approx(gain(eye, "ORPHA:3", 0.25))


def test_contributions_add_up_to_the_score(signs):
    engine = signs._engine
    diseases = open_sets(engine.snapshot, "diseases")
    query = [SQUINT, FITS, "Twin", "no such sign"]
    for row in signs.rank_sets(query, "diseases").itertuples():
        matches = Likelihood.of(engine, diseases).matches(
            locate_set(engine.snapshot, query)[0], diseases.find(row.id)
        )
        assert sum(match.contribution for match in matches) == pytest.approx(row.score)


def test_the_default_is_the_likelihood_only_for_hpos_annotations(signs, files):
    def combine(*arguments, **options):
        return signs.rank_sets([MYOPIA], *arguments, **options).attrs["combine"]

    assert combine("diseases") == combine(files / "d.hpoa") == "likelihood"
    assert combine("diseases", "lin") == combine("diseases", combine="bma") == combine({"a": [FITS]}) == "bma"
    with pytest.raises(InputError, match="not a measure"):
        combine("diseases", "lin", combine="likelihood")


@pytest.mark.parametrize("combine", ["likelihood", "bma", "simgic"])
def test_a_cohort_is_ranked_as_its_patients_are(signs, files, combine):
    cohort = {"a": [MYOPIA, "nothing"], "b": ["nothing"], "c": [FITS, SQUINT]}
    ranked = signs.rank_sets(cohort, "diseases", k=2, combine=combine)
    assert ranked.equals(signs.rank_sets(cohort, files / "d.hpoa", k=2, combine=combine))
    assert ranked["query"].tolist() == ["a", "a", "b", "c", "c"]
    assert ranked["id"].isna().tolist() == [False, False, True, False, False]
    assert ranked["note"].str.contains("'nothing' is not in").tolist() == [True, True, True, False, False]
    alone = signs.rank_sets(cohort["c"], "diseases", k=2, combine=combine)
    assert alone[["id", "score"]].equals(ranked[["id", "score"]][3:].reset_index(drop=True))


def test_a_set_is_found_by_id_or_name(signs):
    for text in "OMIM:2", "omim:2", "brain DISEASE", "2":
        assert signs.rank_sets(text, "diseases", k=1)[["query", "id"]].to_numpy().tolist() == [["OMIM:2"] * 2]
    with pytest.raises(NotFound, match=r"Did you mean OMIM:2 \(Brain disease\)"):
        signs.rank_sets("Brain", "diseases")
    with pytest.raises(NotFound, match="Known: diseases"):
        signs.rank_sets([FITS], "disease")


def test_a_collection_is_read_back_whole_from_neo4j(db, signs, monkeypatch):
    monkeypatch.setattr("umlsim.resources.sets.stored.PAGE_SETS", 2)
    table = pd.DataFrame(
        [
            ("z", FITS, "1/2", "no"),
            ("z", "Twin", "10%", "no"),
            ("é", "unheard of", "", "yes"),
            ("a", "", "", ""),
        ],
        columns=["patient", "concept", "frequency", "excluded"],
    )
    with pytest.warns(umlsim.InputWarning, match="'unheard of' is not in signs"):
        signs.add_sets("back", table)
    (cache_folder(open_sets(signs._engine.snapshot, "back").entry.key) / "sets.arrow").unlink()
    again = db.taxonomy("signs")
    assert again.members("back").equals(signs.members(table))
    assert again.rank_sets("back", "diseases").equals(signs.rank_sets(table, "diseases"))
    signs.drop("sets", "back")
    assert stored_ids(db, "back") == []


def test_replacing_is_paged_and_all_or_nothing(db, signs, monkeypatch):
    monkeypatch.setattr(storage, "PAGE_ROWS", 2)
    monkeypatch.setattr(storage, "PAGE_NODES", 2)
    old = {name: [MYOPIA, SQUINT, FITS] for name in "abc"}
    new = {name: [FITS] for name in "cdefg"}
    signs.add_sets("ward", old)
    with pytest.raises(NameInUse):
        signs.add_sets("ward", new)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(storing.bulk, "edge_batches", lambda edges: (1 / 0 for _ in bulk.batches(edges)))
        signs.add_sets("ward", new, replace=True)
    assert (present(signs, "ward"), stored_ids(db, "ward")) == (old, list(old))
    signs.add_sets("ward", new, replace=True)
    assert (present(signs, "ward"), stored_ids(db, "ward")) == (new, list(new))
    assert stored_ids(db, "ward~") == []

    db.cypher("MATCH (s:ConceptSet {collection: 'ward', id: 'g'}) CREATE (:SetsTestVisit)-[:OF]->(s)")
    with pytest.raises(ConsentNeeded, match="1 of your own relationships"):
        signs.drop("sets", "ward")
    signs.drop("sets", "ward", force=True)
    db.cypher("MATCH (v:SetsTestVisit) DELETE v")


def test_a_collection_is_the_users_but_its_edges_are_not_foreign(db, signs):
    with pytest.raises(ConsentNeeded, match=r"delete the collection 'diseases'\. Use"):
        db.drop_vocabulary("signs")


def test_a_damaged_phenopacket_is_named_and_nothing_is_stored(db, signs, tmp_path):
    packet = json.dumps({"id": "p", "phenotypicFeatures": [{"type": {"id": FITS}}]})
    (tmp_path / "a.json").write_text(packet)
    (tmp_path / "b.json").write_text(packet[:-5])
    with pytest.raises(InputError, match=r"b\.json, line 1"):
        signs.add_sets("broken", tmp_path)
    assert stored_ids(db, "broken") == []
    assert "broken" not in signs.registered("sets")["name"].tolist()


def test_go_takes_one_aspect_and_the_chosen_evidence(signs, files):
    def genes(**options):
        signs.add_sets("genes", files / "g.gaf", replace=True, **options)
        return present(signs, "genes")

    with pytest.raises(InputError, match="several aspects of GO: BP, MF"):
        genes()
    with pytest.raises(InputError, match="not an evidence code"):
        genes(aspect="BP", evidence="IAE")
    assert genes(aspect="BP", evidence="-IEA") == {"DB:P1": [GROWTH], "DB:P2": [DEATH]}
    assert genes(aspect="all", evidence="experimental") == {"DB:P1": [GROWTH, BINDING]}
    assert genes(aspect="biological_process") == {"DB:P1": [GROWTH, DEATH], "DB:P2": [DEATH]}
    assert signs.members("genes", "tp2")["set"].unique().tolist() == ["DB:P2"]
    signs.drop("sets", "genes")


def test_a_prefix_chooses_sets(signs, files):
    assert signs.rank_sets([FITS], files / "d.hpoa", prefix="omim")["id"].tolist() == ["OMIM:2", "OMIM:1"]
    with pytest.raises(InputError, match="'OMIM', 'ORPHA'"):
        signs.rank_sets([FITS], files / "d.hpoa", prefix="MONDO")


def test_annotates_result_gives_a_set_for_each_document(signs):
    found = pd.DataFrame(
        {"document": [0, 0, 0, 1], "id": [FITS, MYOPIA, SQUINT, MYOPIA], "start": 0, "end": 4}
    )
    found = found.assign(negated=[False, True, False, False], family=[False, False, True, False])
    assert present(signs, found) == {"0": [FITS], "1": [MYOPIA]}


def test_a_users_own_nodes(db, signs):
    db.cypher(
        "MATCH (c:Concept {vocabulary: 'signs'}) WHERE c.id IN $ids MERGE (p:`Sets Patient` {mrn: 7}) "
        "CREATE (p)-[:SHOWS {excluded: c.id = $ids[1]}]->(c)",
        ids=[FITS, MYOPIA],
    )
    with pytest.raises(InputError, match="id_property"):
        signs.add_sets("mine", label="Sets Patient", relationship="SHOWS")
    signs.add_sets("mine", label="Sets Patient", relationship="SHOWS", id_property="mrn")
    assert present(signs, "mine") == {"7": [FITS]}
    signs.drop("sets", "mine")
    assert db.cypher("MATCH (p:`Sets Patient`)-[r]->() DETACH DELETE p RETURN count(r) AS n")["n"][0] == 2


def test_the_commands(signs, files, tmp_path, monkeypatch):
    def run(line):
        result = CliRunner().invoke(app, [*line.split(), "-t", "signs"], catch_exceptions=False)
        return pd.read_csv(StringIO(result.stdout)) if result.stdout else None

    monkeypatch.chdir(tmp_path)
    (tmp_path / "ward").mkdir()
    (tmp_path / "ward" / "p.json").write_text(json.dumps({"phenotypicFeatures": [{"type": {"id": FITS}}]}))
    run("collection add ward ward")
    assert run("collection list")["name"].tolist() == ["diseases", "ward"]
    assert run("collection members ward p")["name"].tolist() == ["Fits"]
    for query in "ward", "./ward", "p", "-s Fits":
        assert run(f"rank diseases {query} -k 2")["id"].tolist() == ["OMIM:2", "ORPHA:3"]
    assert list(run("sets ward --against diseases").columns) == ["set", "id", "name", "score", "note"]
    run("collection drop ward")
    assert run("collection list")["name"].tolist() == ["diseases"]


def test_inheritance_is_no_sign_of_a_gene(signs, tmp_path):
    (tmp_path / "genes.txt").write_text(
        "".join(f"1\tGENA\t{term}\tx\t-\tOMIM:1\n" for term in (FITS, INHERITANCE))
    )
    assert signs.members(tmp_path / "genes.txt", "gena")["id"].tolist() == [FITS]


def test_a_query_is_of_the_aspect_of_what_it_is_ranked_against(signs, files):
    gaf = files / "g.gaf"
    mixed = [GROWTH, DEATH, BINDING]
    for query in mixed, {"q": mixed}, gaf:
        best = signs.rank_sets(query, gaf, k=1, aspect="BP").iloc[0]
        assert (best["id"], best["score"]) == ("DB:P1", 1)
    why = signs.explain_sets(mixed, "TP1", against=gaf, aspect="BP")
    assert why.score == 1 and "of other aspects" in why.note


def test_a_sets_name_wins_over_a_folders(signs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "anna").mkdir()
    sets = {"anna": [FITS], "query": [MYOPIA]}
    assert signs.rank_sets("anna", sets)["id"][0] == "anna"
    why = signs.explain_sets("query", "anna", against=sets)
    assert (why.a.id, why.b.id) == ("query", "anna")


def test_an_empty_set_is_listed_in_its_place(hp):
    members = hp.members({"a": ["Seizure"], "b": [], "c": ["Myopia", "Ataxia"]})
    assert list(members["set"]) == ["a", "b", "c", "c"]
    assert members["id"].isna().tolist() == [False, True, False, False]
    assert members["note"][1] == "the set has no member"


def test_values_beside_members_are_refused_and_not_ignored(hp):
    with pytest.raises(InputError, match="not a mapping"):
        hp.members({"a": {"Seizure": True, "Myopia": False}})


def test_a_contradiction_is_reported(hp):
    signs = pd.DataFrame({"patient": "a", "term": "Seizure", "excluded": [True, False]})
    with pytest.warns(umlsim.UmlsimWarning, match="both present and absent count as present: 1"):
        hp.rank_sets(signs, {"d": ["Seizure"]})
