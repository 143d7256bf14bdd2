"""`annotate`, from texts and from files."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest
from distributed import LocalCluster
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from umlsim import TableFile
from umlsim.cli import app
from umlsim.resources.corpus import annotating, batches, workers
from umlsim_common.errors import InputError, LimitExceeded

COLUMNS = ["document", "start", "end", "text", "id", "name", "confidence", "negated"]
COLUMNS += ["historical", "family", "uncertain"]


def names(hp, text, **options):
    found = hp.annotate([text], "Phenotypic abnormality", **{"nested": False} | options)
    return [("no " if row.negated else "") + row.name for row in found.itertuples()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hypoplasia of the radius and ulna.", ["Hypoplasia of the radius", "Hypoplasia of the ulna"]),
        ("palmar and plantar pits", ["Palmar pits", "Plantar pits"]),
        ("short, broad and/or adducted thumbs", ["Short thumb", "Broad thumb", "Adducted thumb"]),
        ("short stature and neck pain", ["Short stature", "Neck pain"]),
        ("short stature, neck", ["Short stature"]),
        ("hypoplasia of the left kidney", ["Renal hypoplasia"]),
        ("The palate is cleft.", ["Cleft palate"]),
        ("pre-auricular pits and ANAEMIA", ["Preauricular pit", "Anemia"]),
        ("a microcephalic boy with short statrue", ["Microcephaly", "Short stature"]),
        ("He is short. Stature was not measured.", []),
        ("non-obese, non\u2011obese", []),
        ("short\nstature, but short\n\nneck • stiff — joint", ["Short stature"]),
        ("It is absorbed in the small intestine, and not the large bowel.", []),
        ("no fever or seizures, but ataxia", ["no Fever", "no Seizure", "Ataxia"]),
        ("migraine without aura and nausea", ["Migraine without aura", "Nausea"]),
        ("Short stature (SS) is common. No SS.", ["Short stature", "Short stature", "no Short stature"]),
        ("Intellectual disability, severe.", ["Intellectual disability, severe"]),
        ("Intellectual disability, severe myopia", ["Intellectual disability", "High myopia"]),
        ("Seizures were absent.", ["no Seizure"]),
        ("Absence seizures. Reflexes were absent.", ["Generalized non-motor (absence) seizure", "Areflexia"]),
        ("Pneumonia was excluded.", ["no Pneumonia"]),
        ("Lack of tremor.", ["no Tremor"]),
        ("LACK OF TREMOR.", ["no Tremor"]),
        ("There was a lack\nof  tremor.", ["no Tremor"]),
        ("Lack of head control, hypotonia and seizures.", ["Hypotonia", "Seizure"]),
        ("Any fever or chills? No. Cough? Yes.", ["no Fever", "no Chills", "Cough"]),
        ("A VSD.", ["Ventricular septal defect"]),
        ("The very small device (VSD) failed. The VSD was new.", []),
    ],
)
def test_what_is_found(hp, text, expected):
    assert names(hp, text) == expected


def test_a_cue_that_is_also_a_concept_still_counts(hp):
    found = hp.annotate(["Family history of asthma.", "Past medical history of asthma."], "HP:0000118")
    assert found[["name", "family", "historical"]].to_numpy().tolist() == [
        ["Asthma", True, False],
        ["Asthma", False, True],
    ]


def test_a_nested_concept_is_given_only_where_it_is_implied(hp):
    assert names(hp, "ulcerative colitis", nested=True) == ["Ulcerative colitis", "Colitis"]
    assert names(hp, "no ulcerative colitis", nested=True) == ["no Ulcerative colitis"]


def test_a_mention_keeps_its_closing_bracket(hp):
    found = hp.annotate("Deficiency or absence of cytochrome b(-245) (and ataxia).", nested=False)
    assert found["text"].tolist() == ["Deficiency or absence of cytochrome b(-245)", "ataxia"]


def test_documents_keep_their_keys(hp, monkeypatch):
    texts = {"b": "😀 é ataxia", "c": None, "a": "Her mother had seizures."}
    found = hp.annotate(texts)
    assert list(found) == COLUMNS
    assert found[["document", "start", "end"]].to_numpy().tolist() == [["b", 4, 10], ["a", 15, 23]]
    assert found.attrs["vocabulary"] == "hp"
    assert hp.annotate(pd.Series(texts)).equals(found)
    assert found["family"].tolist() == [False, True]
    monkeypatch.setattr(annotating, "BLOCK_CHARACTERS", 5)
    assert hp.annotate(iter(texts.values()))["document"].tolist() == [0, 2]
    for nothing in [], "", ["日本語", "\0"]:
        assert list(hp.annotate(nothing)) == COLUMNS
        assert hp.annotate(nothing).empty


PIECES = ["short", "stature", "thumb", "and", "or", "of", "no", "(SS)", "SS", ",", ".", "-", "\n", "é", "2"]


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), max_size=4))
def test_offsets_are_exact_and_documents_do_not_affect_each_other(hp, texts):
    found = hp.annotate(dict(enumerate(texts)), min_confidence=0)
    assert found["text"].tolist() == [texts[row.document][row.start : row.end] for row in found.itertuples()]
    alone = [hp.annotate({0: text}, min_confidence=0)["id"].tolist() for text in texts]
    assert found["id"].tolist() == [id for ids in alone for id in ids]


def test_bad_input_is_named(hp):
    for documents, options, message in [
        ("absent.xml.gz", {}, "absent.xml.gz"),
        (pd.DataFrame({"text": ["ataxia"]}), {}, "one column"),
        (["ataxia", Path("a.txt")], {}, "either texts or paths"),
        (7, {}, "texts or paths"),
        ("ataxia", {"min_confidence": 60}, "from 0 to 1"),
        ("ataxia", {"scheduler": "tcp://127.0.0.1:1"}, "annotates files"),
    ]:
        with pytest.raises(InputError, match=message):
            hp.annotate(documents, **options)
    with pytest.raises(LimitExceeded, match="document huge"):
        hp.annotate({"huge": "a " * 9_000_000})


def citation(pmid, title, abstract):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>{title}</ArticleTitle>"
        f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract></Article></MedlineCitation>"
        "</PubmedArticle>"
    )


@pytest.fixture
def folder(tmp_path):
    first = citation(11, "Ataxia", "No fever.") + citation(12, "Myopia", "") + citation(13, "Anemia", "")
    update = citation(12, "Cataract", "") + "<DeleteCitation><PMID>13</PMID></DeleteCitation>"
    for name, records in ("1.xml", first), ("2.xml", update):
        (tmp_path / name).write_text(f"<PubmedArticleSet>{records}</PubmedArticleSet>")
    (tmp_path / "3.csv").write_text("note_id,age,text\n007,3,Has scoliosis\n008,4,\n")
    (tmp_path / "4.txt").write_text("nothing here\nnystagmus\n")
    return tmp_path


def test_files_give_the_same_on_every_kind_of_worker(hp, folder, monkeypatch):
    found = hp.annotate(str(folder))
    assert found[["document", "start", "name"]].to_numpy().tolist() == [
        ["11", 0, "Ataxia"],
        ["11", 10, "Fever"],
        ["12", 0, "Cataract"],
        ["007", 4, "Scoliosis"],
        ["8", 0, "Nystagmus"],
    ]
    monkeypatch.setattr(batches, "BATCH_BYTES", 0)
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=1, processes=False, dashboard_address=None, scheduler_kwargs=quiet
    ) as cluster:
        assert hp.annotate(folder, scheduler=cluster.scheduler_address).equals(found)
    monkeypatch.setattr(workers, "IN_PROCESS_BYTES", 0)
    monkeypatch.setattr(workers, "WORKER_MEMORY_BYTES", 1)
    assert hp.annotate(folder).equals(found)


def test_a_table_with_two_ids_must_be_told_which(hp, tmp_path):
    (path := tmp_path / "notes.csv").write_text("patient_id,note_id,text\np1,n1,Has ataxia\n")
    with pytest.raises(InputError, match="id=COLUMN"):
        hp.annotate(path)
    assert hp.annotate(TableFile(path, columns="id=patient_id"))["document"].tolist() == ["p1"]


def test_each_row_and_column_of_a_table_stands_alone(hp, tmp_path):
    (path := tmp_path / "parts.csv").write_text(
        "pmid,title,abstract\n7,no fever,ataxia\n7,short,stature\n7,myopia,\n"
    )
    found = hp.annotate(path, "Phenotypic abnormality")[["document", "text", "negated"]]
    assert found.to_numpy().tolist() == [["7", "fever", True], ["7", "ataxia", False], ["7", "myopia", False]]


def test_a_row_without_its_id_is_not_given_to_another_patient(hp, tmp_path):
    (path := tmp_path / "notes.csv").write_text("id,text\n1,Has ataxia\n,Has myopia\n")
    with pytest.raises(InputError, match="row 2, column 'id', should name a document"):
        hp.annotate(path)


def test_the_result_is_usable_as_sets(hp):
    found = hp.annotate(
        {"p1": "Seizures and ataxia. No myopia.", "p0": "Her mother has myopia. Fever.", "p2": "Myopia."}
    )
    ranked = hp.rank_sets(["Ataxia"], found, "lin", k=1)
    assert ranked["id"].tolist() == ["p1"]
    assert hp.rank_sets(["Myopia"], found, "lin", k=1)["id"].tolist() == ["p2"]


@pytest.mark.parametrize("saved", [False, True])
def test_only_a_patients_own_and_certain_signs_are_members(hp, tmp_path, saved):
    found = hp.annotate({"p": "Her mother has myopia. Possible ataxia. No fever. Seizures."})
    found.to_csv(tmp_path / "signs.csv", index=False)
    hp.add_sets("noted", tmp_path / "signs.csv" if saved else found)
    members = hp.members("noted")
    hp.drop("sets", "noted")
    assert dict(zip(members["name"], members["excluded"], strict=True)) == {"Fever": True, "Seizure": False}


def test_the_command(hp, folder):
    def run(*arguments, **options):
        return CliRunner().invoke(
            app, ["annotate", *arguments, "-t", "hp"], catch_exceptions=False, **options
        )

    table = pd.read_csv(
        io.StringIO(run(str(folder / "1.xml"), "--under", "Myopia", "--under", "Fever").stdout)
    )
    assert table[["document", "name", "negated"]].to_numpy().tolist() == [
        [11, "Fever", True],
        [12, "Myopia", False],
    ]
    rows = json.loads(run("-", "--format", "json", input="Ataxia.\nFever.").stdout)
    assert [(row["document"], row["start"]) for row in rows] == [(0, 0), (0, 8)]
    assert "Ataxia" in run("--text", "ataxic gait and ataxia").stdout
