"""ICD-10-CM's tabular list."""

import gzip
import re

import pytest

from support import shared
from umlsim import TableFile
from umlsim_common.errors import InputError, ScoreWarning, UnknownConcept
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions

TABULAR = """<ICD10CM.tabular><version>2026</version>
<chapter><name>19</name><desc>Injury (S00-T88)</desc>
<section id="S00-S09"><desc>Injuries to the head (S00-S09)</desc>
<diag><name>S06</name><desc>Intracranial injury</desc>
<sevenChrDef><extension char="A">initial</extension><extension char="S">sequela</extension></sevenChrDef>
<diag><name>S06.1X7</name><desc>Edema with death</desc></diag>
<diag><name>S06.2</name><desc>Diffuse injury</desc>
<inclusionTerm><note>Axonal injury</note></inclusionTerm></diag>
</diag></section>
<section id="T07-T88"><desc>Other injury (T07-T88)</desc></section>
<section id="T07"><desc>Multiple injuries (T07)</desc><diag><name>T07</name><desc>Unspecified</desc>
<sevenChrDef><extension char="A">initial</extension></sevenChrDef></diag></section>
</chapter></ICD10CM.tabular>"""


def read(path, tmp_path):
    return read_release([path], ReadOptions(tmp_path / "scratch"))


@pytest.fixture
def icd(db, tmp_path):
    (tmp_path / "tabular.xml").write_text(TABULAR)
    yield db.load(tmp_path / "tabular.xml")
    db.drop_vocabulary("icd10cm")


def test_the_hierarchy_and_the_ways_to_write_a_code(icd):
    above = ["T07.XXXA", "T07", "T07-T07", "T07-T88", "S00-T88"]
    assert [concept.id for concept in icd.ancestors("T07XXXA")] == above
    typed = ["S06.2XXS", "s062xxs", "ICD10CM:S062XXS", "Diffuse injury, sequela", "axonal injury", "S06.1X7S"]
    assert icd.score(typed, typed).a_id.fillna("").tolist() == [*["S06.2XXS"] * 4, "S06.2", ""]
    assert icd.score(["S062"], ["S06.1X7"], "path", source="ICD10CM").path[0] == pytest.approx(1 / 3)


def test_a_code_list_may_have_wildcards_and_ranges(icd, tmp_path):
    diffuse = ["S06.2", "S06.2XXA", "S06.2XXS"]
    head = ["S06", "S06.1X7", "S06.1X7A", *diffuse]
    multiple = ["T07", "T07.XXXA"]
    covered = {
        **dict.fromkeys(["S06.*", "s06.x", "S06.-", "S0%", "ICD10CM:S06*"], head),
        **dict.fromkeys(["S06.2*", "S062%", "S06.2x", "S06.2-"], diffuse),
        **dict.fromkeys(["S06-T07", "S06-U07", "S06.x – T07.x"], head + multiple),
        "S06.2-T07": diffuse + multiple,
        "T07-T88": ["T07-T88"],
    }
    for pattern, ids in covered.items():
        found = icd.expand(pattern, descendants=False)
        assert found[["id", "reason", "concept"]].values.tolist() == [[id, "listed", pattern] for id in ids]
    (tmp_path / "codes.csv").write_text("code,description\nS06.2-T07,Diffuse injury\n")
    assert list(icd.expand(tmp_path / "codes.csv", descendants=False)["id"]) == diffuse + multiple
    unclear = ["S06-07", "T07-S06", "S07.*", "S06-U07.1", "*", "S06.9"]
    with pytest.warns(ScoreWarning):
        assert icd.expand(unclear)["reason"].tolist() == ["unknown"] * len(unclear)
    with pytest.raises(UnknownConcept):
        icd.expand("S07.*")


def test_a_range_stops_at_its_end_with_descendants_too(icd):
    assert set(icd.expand("S06-S06.1X7")["id"]) == {"S06.1X7", "S06.1X7A"}
    assert set(icd.expand("S06.1X7A-S06.2XXA")["id"]) == {"S06.1X7A", "S06.2XXA"}
    assert "S06" in set(icd.expand("S06-S06.2")["id"])  # all of its subcodes are in the range


def test_a_small_x_is_a_wildcard_although_a_code_ends_in_x(db, tmp_path):
    codes = "".join(
        f"<diag><name>{code}</name><desc>Foot {code}</desc></diag>" for code in ("S06.31", "S06.3X")
    )
    (tmp_path / "tabular.xml").write_text(TABULAR.replace("<diag><name>S06.2", codes + "<diag><name>S06.2"))
    icd = db.load(tmp_path / "tabular.xml")
    try:
        placeholder = ["S06.3X", "S06.3XXA", "S06.3XXS"]
        assert icd.expand("S06.3x")["id"].tolist() == ["S06.31", "S06.31XA", "S06.31XS", *placeholder]
        assert icd.expand("S06.3X")["id"].tolist() == placeholder
    finally:
        db.drop_vocabulary("icd10cm")


@pytest.mark.filterwarnings("ignore::umlsim.ScoreWarning")
def test_a_rolled_up_file_keeps_the_place_of_each_row(icd, tmp_path):
    (tmp_path / "claims.csv").write_text("patient,code\np1,S06.2\np2,\np3,T07\n")
    rolled = icd.roll_up(tmp_path / "claims.csv", to="S06, T07")
    assert list(rolled["category_id"].fillna("").items()) == [(0, "S06"), (1, ""), (2, "T07")]


def test_a_cell_may_list_several_codes(icd, tmp_path):
    (tmp_path / "codes.csv").write_text('group,list\nHead,"S06.2x, S06.9"\nMany,T07XXXA;S06.1X7;\n')
    found = icd.expand(TableFile(tmp_path / "codes.csv", header=True), descendants=False)
    found = found.fillna({"id": "unknown"})
    assert found[["concept", "id"]].values.tolist() == [
        *(["S06.2x", id] for id in ("S06.2", "S06.2XXA", "S06.2XXS")),
        ["S06.9", "unknown"],
        ["T07XXXA", "T07.XXXA"],
        ["S06.1X7", "S06.1X7"],
    ]
    (tmp_path / "codes.csv").write_text("code\nS06.2;T07\nS06\nS06.1X7;T07XXXA\n")
    found = icd.expand(tmp_path / "codes.csv", descendants=False)
    assert found["concept"].tolist() == ["S06.2", "T07", "S06", "S06.1X7", "T07XXXA"]
    rolled = icd.roll_up(["S062 | T07", "Diffuse injury, sequela", "S06.2, left", "T07"], to="S06, T07")
    assert list(rolled["category_id"].fillna("").items()) == [
        (0, "S06"),
        (0, "T07"),
        (1, "S06"),
        (2, ""),
        (3, "T07"),
    ]
    for several in "S06.x", "S06, T07":
        with pytest.raises(UnknownConcept, match="use expand"):
            icd.descendants(several)
    assert icd.descendants("T07-T88")[0].id == "T07-T88"


def test_a_code_without_a_name_is_located(tmp_path):
    (tmp_path / "tabular.xml").write_text(TABULAR.replace("<desc>Edema with death</desc>", ""))
    with pytest.raises(InputError, match="line 6: this diag has no desc"):
        read(tmp_path / "tabular.xml", tmp_path)


def test_the_real_list_against_a_reading_by_regular_expressions(tmp_path):
    path = shared("data/ontologies/icd10cm-tabular-2026.xml.gz")
    text = gzip.decompress(path.read_bytes()).decode()
    listed = set(re.findall(r"<diag[^>]*>\s*<name>([^<]+)</name>", text))
    release = read(path, tmp_path)
    ids = set(release.concepts.collect()["id"])
    parents = dict(release.relations.select("start", "end").collect().rows())
    assert release.version == "2026"
    assert len(listed) == 46_881 and listed < ids
    assert sum("-" in id for id in ids) == text.count("<chapter>") + text.count("<section ")
    assert all(code.startswith(parents[code]) for code in listed if "." in code)
    assert all(len(code) == 8 and parents[code] in listed for code in ids - listed if "-" not in code)
    assert len(ids - set(parents.values())) == 74_719  # the codes that can be billed


def test_a_name_is_also_known_without_its_optional_words(tmp_path):
    tabular = TABULAR.replace("Edema with", "Edema (traumatic) [TE] with").replace(
        "Axonal", "Intracranial (axonal)"
    )
    (tmp_path / "tabular.xml").write_text(tabular)
    terms = read(tmp_path / "tabular.xml", tmp_path).terms.select("id", "text").collect().rows()
    assert ("S06.1X7", "Edema with death") in terms
    assert [id for id, text in terms if text == "Intracranial injury"] == ["S06"]


def test_a_plain_diagnosis_gets_the_unspecified_code_and_no_special_case(db):
    icd = db.load(shared("data/ontologies/icd10cm-tabular-2026.xml.gz"), "icd_linked")
    expected = {
        "UTI": "N39.0",
        "sepsis": "A41.9",
        "pneumonia": "J18.9",
        "hyponatremia": "E87.1",
        "breast cancer": "C50",
        "hypertension": "I10",
        "spastic colon": "K58",
        "old MI": "I25.2",
    }
    try:
        assert icd.link(list(expected))["id"].tolist() == list(expected.values())
    finally:
        db.drop_vocabulary("icd_linked")


def test_an_unspecified_site_that_is_named_and_a_rule_make_no_term(tmp_path):
    notes = "<includes><note>any condition in S06.2</note><note>brain wound</note></includes>"
    tabular = TABULAR.replace("Edema with death</desc>", f"Edema, unspecified knee</desc>{notes}")
    (tmp_path / "tabular.xml").write_text(tabular)
    terms = read(tmp_path / "tabular.xml", tmp_path).terms.select("id", "text").collect().rows()
    assert {text for id, text in terms if id == "S06.1X7"} == {"Edema, unspecified knee", "brain wound"}
