import re

import pytest

from named_sets import read_sets
from support import GOLDEN, hpo, shared
from umlsim.io.counts import read_counts
from umlsim.io.sets import read_annotations
from umlsim_common.errors import InputError

HPOA = """#description: "invented, for a test"
database_id\tdisease_name\tqualifier\thpo_id\tfrequency\taspect
X:1\t"Odd" disease\t\tHP:0000001\t1/2\tP
X:1\t"Odd" disease\t\tHP:0000001\t10%\tP
X:1\t"Odd" disease\tNOT\tHP:0000002\t\tP
X:1\t"Odd" disease\t\tHP:0000003\t0/12\tP
X:2\tOther\t\tHP:0000004\t0%\tP
X:2\tOther\t\tHP:0000005\t0.5%\tP
X:2\tOther\t\tHP:0000006\t\tI
"""


def known(cell):
    return bool(re.fullmatch(r"[CD]\d{6,9}|(HP|GO):\d{7}|heart|lung|asthma|22298006|80891009", cell))


@pytest.fixture
def save(tmp_path):
    def save(text):
        (tmp_path / "input").write_text(text)
        return tmp_path / "input"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "heart,1200\nlung,0.5\n",
        "Visits in May\nDiagnosis;Visits\nheart;1.200,0\nlung;0,5\n",
        "Smooth muscle study\nheart,1200\nlung,0.5\nTotal,1200.5\n",
        "term,count\nheart,1200\nlung,0.5\nAll,1200.5\n",
        "term,count\nGrand Total,1200.5\nheart,1200\nlung,0.5\n",
        "heart,1200\nlung,0.5\n,1200.5\n",
        "count\tterm\n1\t1200\theart\n2\t0.5\tlung\n",
        "1200\theart\n0.5\tlung\n",
        "row,term,share,Count\n1,heart,0.9,1200\n2,lung,0.1,0.5\n",
        "SAB :: include A, B, C\nREL :: include PAR, CHD\nN :: 9\nheart<>1200\nlung<>0.5\n",
    ],
)
def test_counts(save, text):
    counts = read_counts(save(text), known)
    assert (counts.kind, counts.concepts.to_pylist()) == ("counts", ["heart", "lung"])
    assert counts.values.tolist() == [1200, 0.5]


def test_all_is_a_concept_only_where_it_cannot_be_the_total(save):
    counts = read_counts(save("heart,1\nlung,5\nAll,4\n"), known)
    assert (counts.concepts.to_pylist(), counts.values.tolist()) == (["heart", "lung", "All"], [1, 5, 4])
    for total in 5, 6, 160:
        counts = read_counts(save(f"heart,1\nlung,5\nAll,{total}\n"), known)
        assert (counts.concepts.to_pylist(), counts.left_out) == (["heart", "lung"], {"row of totals": 1})


def test_numeric_ids_are_not_taken_for_counts(save):
    counts = read_counts(save("5,22298006\n7,80891009\n"), known)
    assert (counts.concepts.to_pylist(), counts.values.tolist()) == (["22298006", "80891009"], [5, 7])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("heart,1\nlung,-2\n", "'-2' in data row 2.*zero or more"),
        ("heart,1\nlung,inf\n", "'inf' in data row 2.*finite"),
        ("heart,1\nlung,\n", "data row 2.*finite"),
        ("heart,1\n,2\n", "data row 2.*should name a concept"),
        ("heart;7\nlung;1.200\n", "'1.200'.*thousands"),
        ("heart,1,2\nlung,3,4\n", "could be in any of '2', '3'"),
        ("heart\nlung\n", "is clearly the count"),
        ("term,count\n", "no rows"),
        ("id,count\n9.9E+17,1\n", "rounded"),
        ("SMOOTH: 0\nheart<>3\n", "is over 1"),
        (HPOA + "\tOther\t\tHP:0000007\t\tP", "data row 8.*should name a disease"),
        (HPOA + "X:3\tCut sh", "cut short"),
    ],
)
def test_bad_counts(save, text, message):
    with pytest.raises(InputError, match=f"input: .*{message}"):
        read_counts(save(text), known)


def test_the_perls_files():
    counts = read_counts(GOLDEN / "side" / "msh.icfrequency", known)
    assert (counts.kind, counts.values.sum()) == ("counts", 2037)
    propagated = read_counts(GOLDEN / "side" / "msh.icpropagation", known)
    assert propagated.kind == "probabilities"
    assert (propagated.concepts[2].as_py(), propagated.values[2]) == ("C9000101", 0.326951399116348)


def test_the_counts_of_all_pubmed():
    counts = read_counts(shared("data/counts/mesh_descriptor_counts_2026.tsv.gz"), known)
    assert (counts.concepts[0].as_py(), len(counts.concepts)) == ("D006801", 30_521)
    assert counts.values.sum() == 333_170_504


@pytest.mark.parametrize(
    "text",
    [
        HPOA,
        HPOA.replace("\t0%", "\t0"),
        HPOA.replace("database_id", "#DatabaseID").replace("hpo_id", "HPO_ID"),
    ],
)
def test_hpo_annotations(save, text):
    counts = read_counts(save(text), known)
    assert counts.kind == "annotations"
    assert counts.items.to_pylist() == ["X:1", "X:1", "X:2", "X:2"]
    assert counts.left_out == {"negated (NOT)": 1, "frequency of zero": 2}
    rows = read_annotations(save(text), known)
    signs = rows.present()[0] & (rows.aspect == "P")
    assert set(zip(rows.set_id[signs], rows.name[signs], rows.member[signs], strict=True)) == {
        ("X:1", '"Odd" disease', "HP:0000001"),
        ("X:2", "Other", "HP:0000005"),
    }


def test_the_real_hpo_annotations():
    counts = read_counts(hpo("phenotype.hpoa"), known)
    assert counts.left_out == {"negated (NOT)": 711, "frequency of zero": 2000}
    genes = read_annotations(hpo("genes_to_phenotype.txt"), known)
    assert set(genes.name[genes.set_id == "NCBIGene:10"]) == {"NAT2"}


def test_gaf(save):
    def row(gene, qualifier, term):
        return f"DB\t{gene}\tsym\t{qualifier}\t{term}\tR:1\tIEA\t\tF\tname\ta|b|c\tgene\tt:1\t2020\tDB\t\t\n"

    comments = "!gaf-version: 2.2\n" + "! a, b\n" * 100
    rows = (
        row("P1", "enables", "GO:0000001"),
        row("P1", "NOT|enables", "GO:0000002"),
        row("P2", "", "GO:0000003"),
    )
    path = save(comments + comments.join(rows))
    assert read_counts(path, known).left_out == {"negated (NOT)": 1}
    assert read_sets(path, known) == {"DB:P1": ["GO:0000001"], "DB:P2": ["GO:0000003"]}
    header = "DB,DB Object ID,Symbol,Qualifier,GO ID,Reference,Evidence,With,Aspect\n".replace(",", "\t")
    assert read_sets(save(header + "".join(rows)), known) == {
        "DB:P1": ["GO:0000001"],
        "DB:P2": ["GO:0000003"],
    }


@pytest.mark.parametrize(
    "text",
    [
        "{0},heart\n{1},lung\n{0},lung\n{0},heart\n",
        "Patient;HPO term\n{0};heart\n{1};lung\n{0};lung\n",
        ",id,term\n0,{0},heart\n1,{1},lung\n2,{0},lung\n",
        "disease_id,qualifier,term\n{0},,heart\n{1},,lung\n{1},NOT,heart\n{0},not mild,lung\n",
        "concept\tset\nheart\t{0}\nlung\t{1}\nlung\t{0}\n",
        "patient_id,age,term\n{0},50,heart\n{1},60,lung\n{0},50,lung\n",
    ],
)
@pytest.mark.parametrize("names", [("patient2", "patient1"), ("A", "B"), ("007", "7"), ("asthma", "lung")])
def test_sets(save, text, names):
    sets = read_sets(save(text.format(*names)), known)
    assert list(sets.items()) == [(names[0], ["heart", "lung"]), (names[1], ["lung"])]


@pytest.mark.parametrize(
    "text",
    [
        "patient,term1,term2\np1,heart,\np2,{0},{1}\n",
        "p1\t{0}\t{1}\np2\theart\n",
        "patient\tterms\np1\t{0}, {1}\np2\theart\n",
        "p1,{0};{1}\np2,{1};{0}\n",
        '[{{"patient": "p1", "terms": ["{0}", "{1}"]}}]',
    ],
)
def test_a_whole_set_in_one_row_is_refused_and_not_cut_to_one_member(save, text):
    with pytest.raises(InputError, match="'HP:0000001' and 'HP:0000002' are in one row"):
        read_sets(save(text.format("HP:0000001", "HP:0000002")), known)


def test_sets_may_have_one_member_each(save, capsys):
    assert read_sets(save("id,age,term\n1,50,heart\n2,60,lung\n"), known) == {"1": ["heart"], "2": ["lung"]}
    assert "set from 'id'; concept from 'term'" in capsys.readouterr().err
    with pytest.raises(InputError, match="no rows"):
        read_sets(save("patient,term\n"), known)


def test_a_set_must_be_named_in_each_row(save):
    with pytest.raises(InputError, match=r"data row 2.*should name a set"):
        read_sets(save("p1,heart\n,lung\n"), known)
