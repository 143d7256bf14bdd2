"""A look-up finds the concept that was meant, and says where it had a choice."""

import gzip
import random
import re
import shutil
from collections import defaultdict
from math import log10

import pytest
from hypothesis import given
from hypothesis import strategies as st

import umlsim
from support import shared, write_obo
from umlsim.arrays.strings import as_texts
from umlsim.snapshot.cache import cache_folder
from umlsim.text.keys import keys_of, other_spellings

TERMS = {
    1: ["name: thing"],
    2: ["name: cobalt", 'synonym: "Co" EXACT []'],
    3: ["name: carbon monoxide", 'synonym: "CO" EXACT []'],
    4: [
        "name: cyst of ovary",
        'synonym: "cyst" EXACT []',
        "xref: MESH:D900001",
        "xref: ICD10CM:Q50.1",
        "is_a: LK:15",
    ],
    5: ["name: cyst", "xref: MESH:D900001", "xref: ICD10CM:Q50.1"],
    6: [
        "name: sugar disorder",
        'xref: MIM:900001 {source="MONDO:relatedTo"}',
        'xref: MIM:900002 {source="MONDO:relatedTo"}',
        "xref: Orphanet:77",
        "xref: MESH:D900003",
        'property_value: broadMatch "MESH:D900003" xsd:string',
    ],
    7: [
        "name: sugar disorder type I",
        'xref: MIM:900001 {source="DOID:1", source="MONDO:equivalentTo"}',
        'xref: Orphanet:77 {source="skos:exactMatch"}',
        "is_a: LK:6",
    ],
    8: ["name: Interferon-gamma", 'synonym: "TNF-alpha" EXACT []', "xref: NCIT:C123", "xref: ICD9CM:250"],
    9: ["name: β-glim", 'synonym: "mug" EXACT []', "xref: SCTID:91175000", "xref: MESH:D900002"],
    10: ["name: snorp", 'synonym: "SN" EXACT []', "xref: MESH:D900002"],
    11: ["name: Ménière snorp", 'synonym: "SN" EXACT []'],
    12: ["name: Meniere snorp"],
    15: ["name: pelvic cyst", "is_a: LK:5"],
}


@pytest.fixture(scope="module")
def lookups(db, tmp_path_factory):
    path = tmp_path_factory.mktemp("lookups") / "lookups.obo"
    stanzas = [
        ["[Term]", f"id: LK:{number}", *lines, *["is_a: LK:1"] * (number > 1)]
        for number, lines in TERMS.items()
    ]
    path.write_text("format-version: 1.2\n\n" + "\n\n".join(map("\n".join, stanzas)) + "\n", encoding="utf-8")
    yield db.load(path, "lookups")
    db.drop_vocabulary("lookups", force=True)


def found(taxonomy, text, **options):
    concepts = taxonomy._engine.lexicon.senses([text], **options).spread()[1]
    return taxonomy._engine.vocabulary.ids_of(concepts[concepts >= 0]).to_pylist()


MEANT = {
    "CO": [3],
    " Co\t": [2],
    "co": [2, 3],
    "cyst": [5],
    "CYST": [4, 5],
    "SN": [10, 11],
    "Meniere snorp": [12],
    "Me\u0301nie\u0300re snorp": [11],
    "MESH:D900001": [5],
    "ICD10CM:Q501": [5],
    "ICD-10-CM:Q50.1": [5],
    "MESH:D900002": [10, 9],
    "MESH:D900003": [],
    "MIM:900001": [7],
    "OMIM:900001": [7],
    "OMIM:900001.0": [7],
    "OMIM:900002": [],
    "ORPHA:77": [7],
    "ORDO:77": [7],
    "NCI:C123": [8],
    "NCIT_C123": [8],
    "Interferon-γ": [8],
    "TNFα": [8],
    "beta-glim": [9],
    "µg": [],
    "http://purl.obolibrary.org/obo/LK_2": [2],
    "http://www.orpha.net/ORDO/Orphanet_77": [7],
    "https://identifiers.org/mesh/D900001": [5],
    "http://id.nlm.nih.gov/mesh/D900001": [5],
    "http://snomed.info/id/91175000": [9],
    "SNOMEDCT_US:91175000.0": [9],
    "ICD9CM:250.0": [],
}


@pytest.mark.parametrize("text", MEANT)
def test_the_concept_that_was_meant(lookups, text):
    assert found(lookups, text) == [f"LK:{number}" for number in MEANT[text]]


def test_a_batch_finds_what_each_text_finds_alone(lookups):
    texts = [*MEANT, "", "nothing"]
    lexicon = lookups._engine.lexicon
    together = lexicon.senses(texts)
    starts, concepts = together.spread()
    for row, text in enumerate(texts):
        alone = lexicon.senses([text])
        assert list(concepts[starts[row] : starts[row + 1]]) == list(alone.spread()[1])
        assert together.remark(row) == alone.remark(0)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("cobalt", ""),
        ("OMIM:900001", ""),
        ("CO", "'CO' is taken as LK:3, the most exact of 2 matches"),
        ("co", "'co' names 2 concepts"),
        ("MESH:D900001", "'MESH:D900001' is taken as LK:5, the most general concept with that code"),
        ("MESH:D900002", "'MESH:D900002' names 2 concepts"),
        ("MIM:900002", "'MIM:900002' has no equivalent in lookups; consider LK:6"),
        ("C0036572", "'C0036572' is not in lookups, which has no UMLS codes"),
        ("SCTID:123456", "'SCTID:123456' is not in lookups"),
    ],
)
def test_the_note_reports_a_choice(lookups, text, note):
    assert lookups.score([text], ["thing"]).note[0] == note


def test_a_count_goes_to_every_sense_of_its_term(lookups):
    lookups.add_ic("counted", {"CO": 1, "cyst": 1, "snorp": 5})
    for concept, count in {"LK:2": 1, "LK:3": 1, "LK:4": 1, "LK:5": 2}.items():
        assert lookups.similarity(concept, concept, "res:ic=counted") == pytest.approx(log10(9 / count))


def test_a_code_that_pandas_wrote_as_a_float(lookups):
    scores = lookups.score(["91175000.0", " "], [91175000.0] * 2, source="SNOMEDCT")
    assert (scores.a_id[0], scores.b_id[0], scores.note[1]) == ("LK:9", "LK:9", "a concept is missing")


def test_an_hpo_release_without_cross_references_says_so(db, tmp_path):
    path = write_obo(tmp_path / "hp.obo", {"HP:0000001": [], "HP:0001250": ["HP:0000001"]})
    new_hp = db.load(path, "new_hp")
    for code, source in ("UMLS:C0036572", "UMLS"), ("SNOMEDCT_US:91175000", "SNOMED CT"):
        with pytest.raises(umlsim.UnknownConcept, match=f"has no {source} codes .*September 2026"):
            new_hp.similarity(code, "HP:0001250")
    db.drop_vocabulary("new_hp")


def test_shared_codes_of_the_disease_ontology(db):
    path = shared("data/ontologies/doid-2019.obo.gz")
    citing = defaultdict(set)
    parents = {}
    for stanza in gzip.decompress(path.read_bytes()).decode().split("[Term]")[1:]:
        if "is_obsolete: true" not in stanza:
            id = re.search(r"^id: (\S+)", stanza, re.M)[1]
            parents[id] = re.findall(r"^is_a: (\S+)", stanza, re.M)
            for code in re.findall(r"^xref: ((?:MESH|OMIM|UMLS_CUI|ICD10CM|ORDO|NCI):\S+)", stanza, re.M):
                citing[code].add(id)

    def above(id):
        return {one for parent in parents[id] for one in {parent} | above(parent)}

    doid = db.load(path, "doid")
    general = {
        code: sorted(id for id in ids if not above(id) & ids) for code, ids in citing.items() if len(ids) > 1
    }
    assert sum(min(citing[code]) not in ids for code, ids in general.items()) > 100
    assert {code: found(doid, code) for code in general} == general
    db.drop_vocabulary("doid")


def test_codes_that_0_1_0_ranked_by_id_go_to_the_most_general(db, tmp_path):
    path = write_obo(tmp_path / "old.obo", {"O:3": [], "O:2": ["O:3"], "O:1": ["O:2"]})
    path.write_text(re.sub(r"(id: O:[12]\n)", r"\1xref: MESH:D1\n", path.read_text()))
    db.load(path, "ranked")
    db.cypher("MATCH (c:Concept {vocabulary: 'ranked', id: 'O:2'}) SET c.minorCodes = ['MSH:D1']")
    db.cypher("MATCH (v:Vocabulary {name: 'ranked'}) REMOVE v.gradedCodes")
    shutil.rmtree(cache_folder(db.taxonomy("ranked")._engine.vocabulary.load))
    with umlsim.connect() as again:
        assert found(again.taxonomy("ranked"), "MESH:D1") == ["O:2"]
    db.drop_vocabulary("ranked")


def test_find_takes_long_texts_in_a_dense_vocabulary(db, tmp_path):
    stems = [letter * 3 + "glimo" for letter in "abcdefghijkl"]
    names = [f"{stem[:-2]}{x}{y}" for stem in stems for x in "nopqrstuv" for y in "nopqrstuv"]
    chinese = "".join(map(chr, range(0x4E00, 0x4E00 + 400)))
    names += [" ".join(stems[:11]), chinese]
    ids = {f"D:{number}": name for number, name in enumerate(names)}
    dense = db.load(
        write_obo(tmp_path / "dense.obo", {"D:top": []} | {id: ["D:top"] for id in ids}, ids), "dense"
    )
    assert dense.find(" ".join(stems)).name[0] == names[-2]
    assert dense.find(chinese[:-1]).name[0] == chinese
    assert [row["name"] for row in db.graph.rows("find_concept", taxonomy="dense", text=chinese)] == [chinese]

    choose = random.Random(0).choices
    for alphabet in "がぎぐげご ", "한국어말", "😀🙂a ", "aé×1 ", "a ", chinese + " " * 20:
        text = "".join(choose(alphabet, k=2000))
        assert len(dense.find(text, k=3)) <= 3
        assert len(db.graph.rows("find_concept", taxonomy="dense", text=text)) <= 1
    db.drop_vocabulary("dense")


@given(st.lists(st.text("aμΓς_:.0 5\u0301") | st.text()))
def test_any_text_has_a_key_and_its_own_spellings(texts):
    column = as_texts(texts)
    assert list(keys_of(column)) == [keys_of(as_texts([text]))[0] for text in texts]
    for rows, spellings in other_spellings(column):
        assert len(rows) == len(spellings)
