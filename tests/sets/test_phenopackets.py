"""Reading phenopackets."""

import gzip
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from named_sets import read_sets
from support import shared
from umlsim.io.sets import read_annotations
from umlsim_common.errors import InputError


def packet(id, mark="excluded", features="phenotypicFeatures"):
    return {"id": id, features: [{"type": {"id": "HP:1"}}, {"type": {"id": "HP:2"}, mark: True}]}


A, B = packet("a"), packet("b")
BOTH = {"a": ["HP:1"], "b": ["HP:1"]}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"id": "cohort", "members": [A, B]}),
        json.dumps({"id": "family", "proband": A, "relatives": [B], "metaData": {}}, indent=2),
        json.dumps([packet("a", "negated"), packet("b", features="phenotypic_features")]),
        json.dumps([{"id": "case", "phenopacket": A}, packet("") | {"subject": {"id": "b"}}]),
        f"{json.dumps(A)}\r\n{json.dumps(B)}\r\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_form_of_one_file(tmp_path, text, encoding):
    (tmp_path / "file").write_text(text, encoding=encoding)
    assert read_sets(tmp_path / "file", None) == BOTH


def test_a_folder_and_a_zip(tmp_path):
    (folder := tmp_path / "cohort" / "deep").mkdir(parents=True)
    (folder / "1.JSON").write_text(json.dumps(A))
    (folder / "2.json.gz").write_bytes(gzip.compress(json.dumps(B).encode()))
    (folder / "._1.json").write_bytes(b"\0\5")
    (folder / "README.md").write_text("Two patients")
    with zipfile.ZipFile(tmp_path / "cohort.zip", "w") as archive:
        for file in folder.iterdir():
            archive.write(file, f"deep/{file.name}")
    assert read_sets(folder.parent, None) == read_sets(tmp_path / "cohort.zip", None) == BOTH


def test_a_patient_with_no_signs_stays(tmp_path):
    (tmp_path / "file").write_text(json.dumps({"id": "a", "subject": {"id": "s"}}))
    assert read_sets(tmp_path / "file", None) == {"a": []}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (json.dumps(B)[:-3], "cut short"),
        ("", "cut short"),
        ('{"name": "a package"}', "not a phenopacket"),
        (json.dumps({"id": "b", "phenotypicFeatures": [{"type": {}}]}), "feature 1 of 'b' has no type"),
        (json.dumps(B).replace("true", '"false"'), "true or false"),
        (json.dumps(packet("a", "other")), "Two phenopackets have the id 'a'"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(7),
)
def test_a_damaged_file_is_named(tmp_path, text, problem):
    (tmp_path / "a.json").write_text(json.dumps(A))
    (tmp_path / "damaged.json").write_text(text)
    with pytest.raises(InputError, match=problem) as refusal:
        read_sets(tmp_path, None)
    assert "damaged.json" in str(refusal.value)


def test_a_phenopacket_under_a_comment_is_not_taken_for_a_table(tmp_path):
    (tmp_path / "a.json").write_text(f"// exported today\n{json.dumps(A)}")
    with pytest.raises(InputError, match="line 1: the JSON"):
        read_sets(tmp_path / "a.json", None)


FIELDS = st.sampled_from(["id", "type", "subject", "members", "proband", "phenotypicFeatures", "excluded"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(FIELDS, inner, max_size=4),
    max_leaves=12,
)


@given(VALUES)
def test_any_json_is_read_or_refused(tmp_path_factory, value):
    (folder := tmp_path_factory.getbasetemp() / "any-json").mkdir(exist_ok=True)
    (folder / "one.json").write_text(json.dumps(value))
    with suppress(InputError):
        assert (read_annotations(folder, None).set_id != "").all()


def test_the_published_patients():
    assert len(read_sets(shared("data/patients/phenopackets.zip"), None)) == 365
