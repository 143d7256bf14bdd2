"""Taxonomies and glosses of UMLS releases that lack the usual links or files."""

import shutil

import pytest

import umlsim
from support import GOLDEN

BODY, ARM, HAND = "C9000101", "C9000102", "C9000103"


def relation(first, rel, second, rela):
    return f"{first}||CUI|{rel}|{second}||CUI|{rela}|R1||MINICT|MINICT|||N||\n"


@pytest.fixture(scope="module")
def subset(db, tmp_path_factory):
    """No PAR or CHD rows, as in RxNorm, and no SRDEF, as in the Metathesaurus zip."""
    folder = shutil.copytree(GOLDEN / "umls", tmp_path_factory.mktemp("subset") / "umls")
    (folder / "SRDEF").unlink()
    rows = []
    for upper, lower in (BODY, ARM), (ARM, HAND):
        for up, down, relas in [
            ("RN", "RB", ("tradename_of", "has_tradename")),
            ("RO", "RO", ("regional_part_of", "has_regional_part")),
        ]:
            rows += [relation(upper, up, lower, relas[0]), relation(lower, down, upper, relas[1])]
    rows += [relation(BODY, "RO", HAND, "branch_of"), relation(HAND, "RO", BODY, "has_branch")]
    (folder / "MRREL.RRF").write_text("".join(rows))
    yield db.load(folder, "subset", sources="MINICT")
    db.drop_vocabulary("subset", force=True)


def chain(taxonomy, concept):
    return [above.id for above in taxonomy.ancestors(concept) if above.id in (BODY, ARM, HAND)]


def test_a_source_with_only_broader_and_narrower_links_loads(subset):
    assert chain(subset, HAND) == [HAND, ARM, BODY]


@pytest.mark.parametrize(
    ("relations", "expected"),
    [
        (["regional_part_of"], [HAND, ARM, BODY]),
        (["has_regional_part"], [HAND, ARM, BODY]),
        (["regional_part_of", "has_regional_part"], [HAND, ARM, BODY]),
        (["has_tradename"], [HAND, ARM, BODY]),
        (["branch_of"], [HAND, BODY]),
        (["has_branch"], [BODY, HAND]),
    ],
)
def test_an_attribute_leads_from_child_to_parent(db, subset, relations, expected):
    parts = db.add_taxonomy("subset_parts", "subset", relations=relations, replace=True)
    assert chain(parts, expected[0]) == expected


@pytest.mark.parametrize(
    ("items", "message"),
    [(["CUI", "ST"], "item ST.*SRDEF"), (["ST"], "SRDEF"), (["TERM", "SIB"], "item SIB")],
)
def test_a_chosen_gloss_item_that_yields_nothing_is_refused(subset, items, message):
    with pytest.raises(umlsim.InputError, match=message):
        subset.add_gloss("empty", items=items)
    assert "empty" not in [entry.name for entry in subset._engine.snapshot.entries]


@pytest.mark.parametrize(
    ("items", "empty"),
    [  # A link gives the other concept's definition, and these three have none in this source.
        ("UMLS_ALL", "ST, PAR, CHD, SIB, SYN, RB, RN, RO."),
        (None, "PAR, CHD, RB, RN."),
        ("CUI,PAR,CHD,RB,RN,TERM", "PAR, CHD, RB, RN."),
    ],
)
def test_a_default_gloss_item_that_yields_nothing_is_reported(subset, capsys, items, empty):
    subset.add_gloss("defaults", items=items, replace=True)
    assert f"no text for the gloss items {empty}" in capsys.readouterr().err
