"""MeSH's tree numbers as codes, and what `under` covers."""

import pytest

import umlsim
from umlsim.text.under import under_mask


def under(taxonomy, tops):
    snapshot = taxonomy._engine.snapshot
    return set(snapshot.vocabulary.names.filter(under_mask(snapshot, tops)).to_pylist())


def test_tree_numbers_are_codes(trees):
    for code in "C01.100", "C02.100", "MSH:C01.100", "mesh:c01.100":
        assert trees.ancestors(code)[0].name == "Nerve Growths"
    assert trees.ancestors("C02")[0].id == "D900014"  # a term comes first
    assert trees.ancestors("MSH:C02")[0].name == "Nerve Ills"
    with pytest.raises(umlsim.UnknownConcept):
        trees.ancestors("C")


def test_under_follows_tree_numbers_and_takes_supplementary_records(trees):
    assert "Growths" in [concept.name for concept in trees.ancestors("Nerve Ache")]
    soft = {"Nerve Growths", "Soft Growth", "soft growth type 1"}
    assert under(trees, "Growths") == soft | {"Growths", "Hard Growth"}
    assert under(trees, "Nerve Growths") == soft | {"Nerve Ache", "nerve ache type 1"}
    assert under(trees, "C01.100") == soft
    assert under(trees, ["C01.100", "Salts"]) == soft | {"Salts", "Glimate"}
    assert under(trees, "CAT-C") == under(trees, ["Growths", "Nerve Ills"]) | {"Diseases (category)"}
    assert under(trees, "ROOT") == under(trees, ["CAT-C", "CAT-D"]) | {"(root)"}
    near = trees.nearest("Hard Growth", "path", under=iter(["C01.100", "Salts"]))
    assert set(near["name"]) == {"Nerve Growths", "Soft Growth", "Salts", "Glimate"}


@pytest.mark.parametrize(
    ("text", "meant"),
    [("Diseases", "CAT-C"), (" chemicals and drugs", "CAT-D"), ("C", "CAT-C"), ("C02", "MSH:C02")],
)
def test_a_category_or_tree_number_comes_before_a_term_as_the_top_of_a_branch(trees, text, meant):
    assert under(trees, text) == under(trees, meant)
    assert trees.descendants(text) == trees.descendants(meant)
    assert trees.children(text).equals(trees.children(meant))
    assert trees.expand([text])["id"].equals(trees.expand([meant])["id"])
    assert trees.roll_up(["Nerve Ache", "Salts"], text).equals(trees.roll_up(["Nerve Ache", "Salts"], meant))


def test_real_categories_whose_names_are_also_terms(mesh):
    assert mesh.senses("Diseases") == ["D004194"]
    assert mesh.link("cold", under="Diseases")["name"].tolist() == ["Common Cold"]
    both = "Choose one: CAT-A, D000715"
    with pytest.raises(umlsim.InputError, match=both):
        mesh.nearest("Eye", under="Anatomy")
    with pytest.raises(umlsim.InputError, match=both):
        mesh.descendants("Anatomy")


def test_under_refuses_what_has_nothing_under_it(trees):
    with pytest.raises(umlsim.InputError, match="'Female' is outside"):
        under(trees, ["Growths", "Female"])
    with pytest.raises(umlsim.InputError, match="is empty"):
        under(trees, [])
    with pytest.raises(umlsim.UnknownConcept):
        under(trees, "C09.999")


def test_a_mesh_without_tree_numbers_scores_and_says_how_to_get_them(old_trees):
    assert old_trees.similarity("Soft Growth", "Nerve Ache", "path") == pytest.approx(1 / 3)
    with pytest.raises(umlsim.StaleData, match=r"upgrade desc2024\.xml supp2024\.xml --vocabulary trees"):
        old_trees.nearest("Soft Growth", under="Growths")
