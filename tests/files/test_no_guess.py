"""A column, a sheet or a separator is named, or is the only one that fits, or is asked for."""

import re

import pandas as pd
import pytest

from named_sets import read_sets
from umlsim import InputError
from umlsim.io.counts import read_counts
from umlsim.io.documents import table as documents
from umlsim.io.ratings import read_ratings
from umlsim.io.reading import read_code_list, read_coded_table, read_list, read_pairs
from umlsim.io.roles import Role, concept_role, read_roles
from umlsim.io.sets import read_annotations
from umlsim.io.source import TableFile
from umlsim.io.table import read_table
from umlsim_common.errors import InputWarning
from umlsim_common.files import InputFile

TERMS = {"seizure", "ataxia", "myopia", "tremor", "all", "disease", "fever", "cough", "café-au-lait spot"}


def known(cell):
    return cell.lower() in TERMS or re.fullmatch(r"HP:\d{7}", cell) is not None


@pytest.fixture
def save(tmp_path):
    def save(content, **options):
        path = tmp_path / "input.csv"
        if isinstance(content, dict):
            with pd.ExcelWriter(path := path.with_suffix(".xlsx")) as book:
                for name, rows in content.items():
                    pd.DataFrame(rows).to_excel(book, sheet_name=name, header=False, index=False)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return TableFile(path, **options)

    return save


def pairs(file):
    table, a, b = read_pairs(file, known)
    return table[[a, b]].to_numpy().tolist()


def marked(header, present, absent):
    rows = ("p1,Seizure", present), ("p1,Ataxia", absent), ("p2,Seizure", absent), ("p2,Ataxia", present)
    return f"patient,term,{header}\n" + "".join(f"{row},{mark}\n" for row, mark in rows)


OPPOSITE = {"p1": ["Seizure"], "p2": ["Ataxia"]}


@pytest.mark.parametrize(
    "marks",
    [
        ("excluded", "false", "true"),
        ("Excluded?", "", "x"),
        ("isExcluded", "0", "1"),
        ("NEGATED", "no", "Yes"),
        ("absent", "N", "Y"),
        ("ruled_out", "FALSCH", "WAHR"),
        ("not_present", "0.0", "1.0"),
        ("present", "TRUE", "FALSE"),
        ("observed", "x", ""),
        ("presence", "present", "absent"),
        ("qualifier", "", "NOT"),
        ("status", "observed", "not observed"),
        ("Befund", "present", "excluded"),
        ("frequency", "1/2", "0/2"),
        ("frequency", "Very frequent (99-80%)", "Excluded (0%)"),
        ("frequency", ".5", "0/12 (0%)"),
        ("present", "+", "–"),
        ("severity", "mild", "absent"),
    ],
    ids=lambda marks: marks[0],
)
def test_an_absent_sign_is_never_present(save, marks):
    file = save(marked(*marks))
    assert read_sets(file, known) == OPPOSITE
    if marks[0] != "frequency":
        assert read_counts(file, known).concepts.to_pylist() == ["Seizure", "Ataxia"]


def test_a_flag_of_unknown_meaning_is_asked_about(save):
    text = marked("ausgeschlossen", "false", "true")
    with pytest.raises(InputError, match="--columns excluded=ausgeschlossen or present=ausgeschlossen"):
        read_sets(save(text), known)
    assert read_sets(save(text, columns="excluded=ausgeschlossen"), known) == OPPOSITE
    assert read_sets(save(text, columns={"present": 3}), known) == {"p1": ["Ataxia"], "p2": ["Seizure"]}
    assert read_sets(save(text, columns="excluded="), known)["p1"] == ["Seizure", "Ataxia"]
    with pytest.raises(InputError, match="'perhaps' in data row 2, column 'excluded', should be yes or no"):
        read_sets(save(marked("excluded", "no", "perhaps")), known)


@pytest.mark.parametrize(
    "text", [marked("status", "present", "no"), "patient,excluded_hpo\np1,Seizure\np2,Ataxia\n"]
)
def test_other_signs_of_absence_are_asked_about(save, text):
    with pytest.raises(InputError, match="absent"):
        read_sets(save(text), known)


@pytest.mark.parametrize("odd", ["NR", "mild", "see notes"])
def test_an_odd_cell_does_not_hide_a_column_of_yes_and_no(save, odd):
    with pytest.raises(InputError, match="may say which concepts are absent"):
        read_sets(save(marked("result", "Yes", "No") + f"p1,Tremor,{odd}\n"), known)


@pytest.mark.parametrize(
    "marks", [("status", "present", "absent"), ("observed", "yes", "no"), ("excluded", "no", "yes")]
)
@pytest.mark.parametrize("word", ["unknown", "?", "not assessed", "NR"])
def test_a_sign_that_was_not_assessed_is_neither_present_nor_absent(save, marks, word):
    file = save(marked(*marks) + f"p1,Tremor,{word}\n")
    with pytest.warns(InputWarning, match="neither present nor absent: 1"):
        rows = read_annotations(file, known)
    assert list(rows.member) == ["Seizure", "Ataxia", "Seizure", "Ataxia", ""]
    assert read_counts(file, known).concepts.to_pylist() == ["Seizure", "Ataxia"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (marked("status", "present", "absent") + "p1,Tremor,normal\n", "'normal' in data row 5"),
        (marked("status", "present", "absent") + "p1,Tremor,no\n", "may say which concepts are absent"),
        (marked("Frequency (%)", "50", "1"), "'50' in data row 1, .* --columns frequency="),
        (marked("frequency", "1/2", "2027-03-12"), "'2027-03-12' in data row 2"),
        ("family,patient,term\nF1,II-1,Seizure\nF2,II-1,Ataxia\n", "'II-1' is in the families 'F1', 'F2'"),
        ("family,id,term\nF1,II-1,Seizure\nF2,II-1,Ataxia\n", "'II-1' is in the families"),
        (marked("status", "present", "-"), "may say which concepts are absent"),
        ("ID,gene,term\np1,FBN1,Seizure\np2,FBN1,Ataxia\n", "any of 'ID', 'gene'"),
        ("study_id,syndrome,gene,term\np1,M,FBN1,Seizure\np2,M,FBN1,Ataxia\n", "any of 'study_id', 'gene'"),
        ("patient_id,entrez_gene_id,hpo_id\np1,22,HP:0001250\np2,22,HP:0001251\n", "any of 'patient_id'"),
        ("hpo_id,label\nHP:0001250,Seizure\nHP:0001251,Ataxia\n", "each row would be a set of its own"),
        (
            "patient,HP:0001250,HP:0001251\np1,1,0\np2,0,1\n",
            "its headers 'HP:0001250', 'HP:0001251' are concepts",
        ),
    ],
)
def test_a_table_that_could_misstate_a_patient_is_refused(save, text, message):
    with pytest.raises(InputError, match=message):
        read_sets(save(text), known)


@pytest.mark.parametrize("marks", [("assessment", "present", "not assessed"), ("status", "confirmed", "NA")])
def test_a_sign_that_is_not_confirmed_is_left_out_where_none_is_absent(save, marks):
    assert list(read_annotations(save(marked(*marks)), known).member) == ["Seizure", "", "", "Ataxia"]


def test_an_unknown_severity_leaves_the_sign_present(save):
    assert read_sets(save(marked("severity", "mild", "unknown")), known)["p1"] == ["Seizure", "Ataxia"]


def test_counts_of_absent_signs_are_left_out(save):
    counts = read_counts(save("term,count,excluded\nSeizure,10,false\nSeizure,900,true\n"), known)
    assert counts.values.sum() == 10
    assert read_counts(save("term,count,absent\nSeizure,10,900\n"), known).values.sum() == 10


def test_the_separator_of_every_line_wins_over_one_inside_cells(save):
    table, column = read_coded_table(
        save("patient,code\np1,Fever;Cough\np2,Ataxia;Fever\np3,Myopia\n"), known
    )
    assert list(table[column]) == ["Fever;Cough", "Ataxia;Fever", "Myopia"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("icd10,site", "Fever,north"),
        ("code,description,include", "Fever,hot,include"),
        ("patient,term,onset,severity", "p1,Fever,adult,mild"),
    ],
)
def test_plain_headers_are_no_data(save, header, row):
    table = read_table(
        save(f"{header}\n{row}\n"),
        expect=["patient"],
        known=lambda cell: known(cell) or cell in ("onset", "severity"),
    )
    assert list(table.columns) == header.split(",")


@pytest.mark.parametrize(
    "marks",
    [
        *("excluded,false,true", "include,Y,N", "action,include,exclude"),
        *("isExcluded,FALSE,TRUE", "is_excluded,0,1", "Include/Exclude,I,E"),
    ],
)
def test_a_code_list_with_exclusions_is_refused(save, marks):
    header, included, excluded = marks.split(",")
    assert read_code_list(save(f"code,{header}\nFever,{included}\n"), known) == ["Fever"]
    with pytest.raises(InputError, match=r"data row 2, .* excludes its code"):
        read_code_list(save(f"code,{header}\nFever,{included}\nCough,{excluded}\n"), known)


def test_a_code_list_that_wants_only_some_descendants_is_refused(save):
    assert read_code_list(save("code,includeDescendants\nFever,TRUE\n"), known) == ["Fever"]
    with pytest.raises(InputError, match=r"data row 2, .* leaves out its descendants"):
        read_code_list(save("code,includeDescendants\nFever,TRUE\nCough,FALSE\n"), known)


def test_patients_are_kept_apart_beside_hpos_own_headers(save):
    text = "patient_id,study_id,database_id,hpo_id\np1,S,OMIM:1,HP:0001250\np2,S,OMIM:1,HP:0001251\n"
    assert read_sets(save(text), known) == {"p1": ["HP:0001250"], "p2": ["HP:0001251"]}
    text = marked("status", "present", "absent").replace("patient,term", "database_id,hpo_id")
    assert read_sets(save(text), known) == OPPOSITE


def test_hpos_own_header_does_not_hide_a_column_of_absence(save):
    text = marked("excluded", "no", "yes").replace("patient,term", "database_id,hpo_id")
    assert read_sets(save(text), known) == OPPOSITE


def test_documents_are_on_the_sheet_that_has_their_header(save):
    file = save({"README": [["Exported in May"], ["By us"]], "Data": [["id", "text"], [1, "A cough."]]})
    assert next(documents.read(InputFile(file.path), known))["texts"].to_pylist() == [["A cough."]]


def test_a_flag_of_the_patient_marks_no_sign(save):
    text = "patient,term,deceased\np1,Seizure,yes\np1,Ataxia,yes\np2,Myopia,no\n"
    assert read_sets(save(text), known) == {"p1": ["Seizure", "Ataxia"], "p2": ["Myopia"]}


def test_a_set_with_no_present_sign_stays(save):
    sets = read_sets(save("patient,term,excluded\np1,Seizure,true\np2,Ataxia,false\n"), known)
    assert sets == {"p1": [], "p2": ["Ataxia"]}


def test_row_ids_are_not_sets(save):
    rows = "1,A77,Seizure\n2,A77,Ataxia\n3,B12,Myopia\n"
    wanted = {"A77": ["Seizure", "Ataxia"], "B12": ["Myopia"]}
    assert read_sets(save("id,mrn,term\n" + rows), known) == wanted
    with pytest.raises(InputError, match=r"any of 'id', 'chart'\. Choose with --columns set=COLUMN"):
        read_sets(save("id,chart,term\n" + rows), known)
    for columns in "chart", "set=chart", "2,3", {"set": "chart", "concept": "term"}:
        assert read_sets(save("id,chart,term\n" + rows, columns=columns), known) == wanted


@pytest.mark.parametrize("header", ["patient,gene", "id,gene", "case,disease"])
def test_two_ways_to_group_the_rows_are_asked_about(save, header):
    with pytest.raises(InputError, match="the set could be in any of"):
        read_sets(save(f"{header},term\na,G,Seizure\na,G,Ataxia\nb,G,Myopia\n"), known)


def test_two_names_for_one_grouping_are_not(save):
    text = "patient_id,patient_name,hpo_id,label\n1,Ann,HP:0000001,Seizure\n2,Bob,HP:0000002,Ataxia\n"
    assert read_sets(save(text), known) == {"1": ["HP:0000001"], "2": ["HP:0000002"]}


def test_patients_are_counted_and_their_ids_are_not(save):
    counts = read_counts(save("patient_id,term\n1001,Seizure\n1002,Ataxia\n1002,Myopia\n"), known)
    assert (counts.kind, counts.items.to_pylist()) == ("annotations", ["1001", "1002", "1002"])


@pytest.mark.parametrize(
    "text",
    [
        "1001,Seizure\n1002,Ataxia\n1002,Myopia\n",
        "nhs,term\n4857773456,Seizure\n9434765919,Ataxia\n",
        "term,seen on\nSeizure,20150305\nAtaxia,20160110\n",
        "term,when\nSeizure,05.03.2015\nAtaxia,10.01.2016\n",
        "term,age\nSeizure,7\nAtaxia,31\n",
        "term,entrez\nSeizure,7\nAtaxia,9031\n",
        "1,Seizure\n2,Ataxia\n3,Myopia\n",
        "who,term\n7,Seizure\n31,Seizure\n31,Ataxia\n",
        "patient,term,severity\na,Seizure,7\nb,Ataxia,31\n",
    ],
)
def test_other_numbers_are_not_counts(save, text):
    with pytest.raises(InputError, match="--columns count=COLUMN"):
        read_counts(save(text), known)


def test_any_numbers_are_counts_if_the_user_says_so(save):
    counts = read_counts(save("term,age\nSeizure,7\nAtaxia,31\n", columns="count=age"), known)
    assert counts.values.tolist() == [7, 31]


def test_ages_are_not_ratings(save):
    rows = "Seizure,Ataxia,12,3.8\nMyopia,Tremor,40,3\n"
    for header in "age,judgement", "age,verdict", "mean_age,verdict":
        assert read_ratings(save(f"a,b,{header}\n{rows}"), known).pairs["rating"].tolist() == [3.8, 3]
    with pytest.raises(InputError, match="any of 'weight', 'verdict'"):
        read_ratings(save(f"a,b,weight,verdict\n{rows}"), known)


def test_the_year_is_the_documents(save):
    def years(header, needed=True, **options):
        file = save(f"{header},text\n1950,2021-03-04,Seizure with fever.\n", **options)
        return next(documents.read(InputFile(file.path), known, file, needed))["year"].to_pylist()

    assert years("birth_year,visit_date") == [2021]
    assert years("born,seen", columns="year=seen") == [2021]
    assert years("birth_year,seen", needed=False) == years("note_date,visit_date", needed=False) == [0]
    for header in "birth_year,seen", "note_date,visit_date":
        with pytest.raises(InputError, match="--columns year=COLUMN"):
            years(header)


@pytest.mark.parametrize(
    "lines",
    [
        ["weak legs, worse at night", "red eyes, itchy", "no appetite, tired"],
        ["fever, cough", "seizure, ataxia", "tremor, mild"],
        ["fever; worse at night", "cough; dry"],
        ["fever, high", "1,000 mg of salt, daily", "cough"],
        ["weak legs, worse at night"],
    ],
)
def test_a_list_of_phrases_keeps_whole_lines(save, lines):
    assert read_list(save("\n".join(lines)), known) == lines


def test_a_typed_table_is_still_a_table(save):
    for text in "term, note\nSeizure, mild\nAtaxia, worse\n", "Seizure, 3\nAtaxia, 4\n":
        assert read_list(save(text), known) == ["Seizure", "Ataxia"]


@pytest.mark.parametrize("header", ["drug,disease", "Symptom,Diagnosis", "exposure,outcome", "gene 1,gene 2"])
def test_a_header_of_topics(save, header):
    assert pairs(save(f"{header}\nSeizure,Ataxia\n")) == [["Seizure", "Ataxia"]]


def test_the_options_overrule_the_content(save):
    assert len(pairs(save("drug,disease\nSeizure,Ataxia\n", header=False))) == 2
    assert pairs(save("# remark\nSeizure,Ataxia\nMyopia,Tremor\n", header=True)) == [["Myopia", "Tremor"]]
    assert pairs(save("fever, high:cough, dry\n", separator=":")) == [["fever, high", "cough, dry"]]
    assert read_list(save("fever,cough\nSeizure,Ataxia", separator="none"), known)[0] == "fever,cough"
    assert pairs(save("жар,кашель\n".encode("cp1251"), encoding="cp1251")) == [["жар", "кашель"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"separator": "ab"}, "one ASCII character"),
        ({"encoding": "klingon"}, "cannot be read as klingon"),
        ({"sheet": "x"}, "not a workbook"),
        ({"columns": "1,2,3"}, "no role left for '3'"),
        ({"columns": {"colour": 1}}, "no role 'colour'"),
    ],
)
def test_a_bad_option_is_named(save, options, message):
    with pytest.raises(InputError, match=message):
        pairs(save("Seizure,Ataxia\n", **options))


def test_excels_plain_csv(save):
    text = "Term1,Term2\r\nCafé-au-lait spot,Bell’s palsy\r\n"
    for encoding in "cp1252", "utf-8", "utf-16":
        assert pairs(save(text.encode(encoding))) == [["Café-au-lait spot", "Bell’s palsy"]]


def test_the_sheet_is_the_only_one_that_fits_or_the_one_named(save):
    book = {"README": [["Study", "Pairs"], ["By", "Us"]], "May": [["a", "b"], ["Seizure", "Ataxia"]]}
    assert pairs(save(book)) == [["Seizure", "Ataxia"]]
    book["June"] = [["Myopia", "Tremor"]]
    with pytest.raises(InputError, match=r"sheets 'May', 'June'\. Choose with --sheet"):
        pairs(save(book))
    assert pairs(save(book, sheet="june")) == pairs(save(book, sheet=3)) == [["Myopia", "Tremor"]]
    with pytest.raises(InputError, match="no sheet is named 'July'"):
        pairs(save(book, sheet="July"))


def test_a_new_kind_of_table_keeps_the_other_columns(save):
    roles = (concept_role(), Role("reason", "reason|why", optional=True))
    table = read_roles(save("why,dx,ward\nfits,Seizure,3\n"), roles, known)
    assert (table.names, table.others) == ({"concept": ["dx"], "reason": ["why"]}, ["ward"])
