"""A cohort's table, as people really make it, loses no patient and inverts no sign."""

import json
import re

import pandas as pd
import pytest

from umlsim.io.sets import frame_annotations, read_annotations
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError, InputWarning


def known(cell):
    return re.fullmatch(r"HP:\d+|Seizure|Ataxia", cell) is not None


def rows_of(annotations):
    return list(zip(annotations.set_id, annotations.member, annotations.excluded, strict=True))


def cohort(**columns):
    return pd.DataFrame({"patient": ["p1", "p1", "p2", "p2"], "term": ["HP:1", "HP:2"] * 2} | columns)


def links(**columns):
    ids = {"id": ["HP:1", "HP:2", "HP:3"], "negated": False, "family": False, "uncertain": False}
    return pd.DataFrame({"patient": ["p1", "p1", "p2"]} | columns | ids)


@pytest.mark.parametrize("header", ["hiv_positive", "variant_found", "exome_negative", "onset_not_known"])
def test_a_column_about_the_patient_does_not_mark_the_signs(tmp_path, header):
    cohort(**{header: ["yes", "yes", "no", "no"]}).to_csv(tmp_path / "cohort.csv", index=False)
    with pytest.raises(InputError, match=f"'{header}' may say which") as refusal:
        read_annotations(tmp_path / "cohort.csv", known)
    advice = re.search("or `(.*)` if it does not", str(refusal.value))[1]
    assert not read_annotations(TableFile(tmp_path / "cohort.csv", columns=advice), known).excluded.any()


@pytest.mark.parametrize(
    "header", ["isExcluded", "HPO_absent", "not_observed", "Ruled out?", "sign_is_absent"]
)
def test_a_column_about_the_sign_marks_it(header):
    assert list(frame_annotations(cohort(**{header: [0, 1, 0, 0]}), known).excluded) == [0, 1, 0, 0]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("value", ["Checked", "Unchecked", "Checked", "Checked"]),
        ("value", ["Yes", "Yes", "No", "No"]),
        ("value", [1, 0, 1, 2]),
        ("coded", [1, 0, 1, 99]),
    ],
)
def test_answers_under_an_unclear_header_are_asked_about(header, cells):
    with pytest.raises(InputError, match="may say which concepts are absent"):
        frame_annotations(cohort(**{header: cells}), known)


@pytest.mark.parametrize("mark", ["ruled-out", "ruled_out", "Ruled out"])
@pytest.mark.parametrize("otherwise", ["", "present"])
def test_each_spelling_of_ruled_out(mark, otherwise):
    status = [otherwise, mark, otherwise, otherwise]
    assert list(frame_annotations(cohort(status=status), known).excluded) == [0, 1, 0, 0]


def test_a_status_that_only_doubts_leaves_those_rows_out():
    with pytest.warns(InputWarning, match="neither present nor absent: 2"):
        found = frame_annotations(cohort(status=["", "suspected", "not assessed", ""]), known)
    assert list(found.member) == ["HP:1", "", "", "HP:2"]
    vital = cohort(status=["alive", "alive", "unknown", "unknown"])
    assert "" not in list(frame_annotations(vital, known).member)


def test_patients_in_the_index_name_the_sets():
    table = cohort(site="Leeds").set_index("patient")
    assert list(frame_annotations(table, known).set_id) == ["p1", "p1", "p2", "p2"]
    assert list(frame_annotations(table[["term"]].rename_axis(None), known).set_id) == list(table.index)
    linked = links(text=["fits", "clumsy", "wheeze"]).set_index("patient")
    assert list(frame_annotations(linked, known).set_id) == ["p1", "p1", "p2"]


def test_only_the_rank_of_candidates_drops_rows():
    own = links(rank=[1, 2, 1], problem=["fits", "clumsy", "wheeze"])
    assert list(frame_annotations(own, known).member) == ["HP:1", "HP:2", "HP:3"]
    for name in "rank", "rank_link":
        candidates = links(text=["fits", "fits", "wheeze"], **{name: [1, 2, 1]})
        assert list(frame_annotations(candidates[::-1], known).member) == ["HP:3", "HP:1"]
        with_kinds = candidates.assign(kind=["a", "b", "c"], correction="", confidence=0.5)
        assert list(frame_annotations(with_kinds, known).member) == ["HP:1", "HP:3"]
    for unclear in links(rank=[1, 2, 1]), links(text=["fits", "clumsy", "wheeze"], rank=[1, 2, 1]):
        with pytest.raises(InputError, match="'rank' may number"):
            frame_annotations(unclear, known)


def test_columns_that_are_added_to_mentions_count():
    mentions = links(document=[0, 1, 2], start=0, end=4, text="fits")
    assert rows_of(frame_annotations(mentions.assign(excluded=[True, False, False]), known)) == [
        ("p1", "HP:1", True),
        ("p1", "HP:2", False),
        ("p2", "HP:3", False),
    ]
    assert list(frame_annotations(mentions.drop(columns="patient"), known).set_id) == ["0", "1", "2"]


@pytest.mark.parametrize("date", ["2027-06-07", "01-Dec", "Jan-13", "06/07/2027", "46545"])
def test_a_frequency_that_became_a_date_is_refused(date):
    table = pd.DataFrame({"database_id": "OMIM:1", "hpo_id": ["HP:1", "HP:2"], "frequency": ["14/20", date]})
    with pytest.raises(InputError, match="turned into a date"):
        frame_annotations(table, known)


def read_packet(tmp_path, packet):
    (tmp_path / "packet.json").write_text(json.dumps(packet))
    return rows_of(read_annotations(tmp_path / "packet.json", known))


def test_a_phenopacket_with_relatives_keeps_its_own_patient(tmp_path):
    sister = {"id": "b", "phenotypicFeatures": [{"type": {"id": "HP:2"}}]}
    patient = {"id": "a", "phenotypicFeatures": [{"type": {"id": "HP:1"}}], "relatives": [sister]}
    assert read_packet(tmp_path, patient) == [("a", "HP:1", False), ("b", "HP:2", False)]


@pytest.mark.parametrize(
    ("features", "mark"),
    [
        ("phenotypicFeature", "excluded"),
        ("phenotypicFeatures", "Excluded"),
        ("phenotypicFeatures", "exclude"),
    ],
)
def test_a_misspelt_field_of_a_phenopacket_is_refused(tmp_path, features, mark):
    with pytest.raises(InputError, match="unknown field"):
        read_packet(tmp_path, {"subject": {"id": "a"}, features: [{"type": {"id": "HP:1"}, mark: True}]})
