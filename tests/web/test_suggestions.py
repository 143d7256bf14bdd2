"""What comes first when a term is begun or misspelt."""

import pytest


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("hart atack", "Myocardial Infarction"),
        ("hart disease", "Heart Diseases"),
        ("myoc inf", "Myocardial Infarction"),
        ("seizure", "Seizures"),
        ("diabetis", "Diabetes Mellitus"),
        ("athsma", "Asthma"),
        ("heartattack", "Myocardial Infarction"),
        ("asprin", "Aspirin"),
        ("canser lung", "Lung Neoplasms"),
        ("CD4/CD8 ratio", "CD4-CD8 Ratio"),
        ("crohn's", "Crohn Disease"),
        ("Sjögren", "Sjogren's Syndrome"),
        ("heart attack xyzzy", "Myocardial Infarction"),
        ("d006321", "Heart"),
    ],
)
def test_on_mesh(mesh, text, name):
    found = mesh.find(text)
    assert found["name"][0] == name
    assert found["match"].is_monotonic_decreasing and found["id"].is_unique


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("seizure", "Seizure"),
        ("seiz", "Seizure"),
        ("short stat", "Short stature"),
        ("athsma", "Asthma"),
        ("shortstature", "Short stature"),
        ("sever shortstature", "Severe short stature"),
        ("microcefaly", "Microcephaly"),
    ],
)
def test_on_hpo(hp, text, name):
    assert hp.find(text)["name"][0] == name


@pytest.mark.parametrize(
    "text", ["", "  ", "qwxzzk", "*", '+-&&||!(){}[]^"~?:\\/', "load:x OR name:*", "x" * 9000, "× 😀\u3000±"]
)
def test_nonsense_and_search_syntax_find_nothing(shapes, text):
    assert shapes.find(text).empty


def test_every_sense_of_a_term_matches_fully(shapes):
    found = shapes.find("DIAMOND")
    assert dict(zip(found["id"], found["match"], strict=True)) == {"S:gem": 1, "S:rhombus": 1}
