import contextlib
import gzip

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import shared
from umlsim.io import documents
from umlsim.io.documents.document import Document
from umlsim.store.corpora import parse_years
from umlsim_common.errors import InputError

XML = """<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet SYSTEM "absent.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">7</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>1998 Dec-1999</MedlineDate></PubDate></JournalIssue></Journal>
<ArticleTitle>CO<sub>2</sub> &amp; <i>E.</i> <i>coli</i></ArticleTitle>
<Abstract><AbstractText Label="AIM"><b>One</b> <i>more</i> thing.</AbstractText>
<AbstractText>Two.</AbstractText></Abstract></Article>
<ChemicalList><Chemical><NameOfSubstance UI="C000002">x</NameOfSubstance></Chemical></ChemicalList>
<CommentsCorrectionsList><CommentsCorrections><PMID>99</PMID></CommentsCorrections></CommentsCorrectionsList>
<MeshHeadingList><MeshHeading><DescriptorName UI="D000001">y</DescriptorName>
<QualifierName UI="Q000001">z</QualifierName></MeshHeading></MeshHeadingList>
<OtherAbstract><AbstractText>Zwei.</AbstractText></OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>8</PMID><Book><BookTitle>A book</BookTitle>
<PubDate><Year>2010</Year></PubDate></Book><Abstract><AbstractText>Long.</AbstractText></Abstract>
</BookDocument></PubmedBookArticle>
<DeleteCitation><PMID>5</PMID><PMID>6</PMID></DeleteCitation>
</PubmedArticleSet>"""
MEDLINE = """
PMID- 7
DP  - 1998 Dec
TI  - A wrapped
      title
AB  - Text.
RN  - 0 (Poly(A))
MH  - *Anemia, Sickle
      Cell/drug therapy/*genetics
OT  - keyword

PMID- 8
TI  - Bare
"""
TABLE = """PMID,Year,Title,Abstract,MeSH
7,1998,Left,"Pain, fever, and more","Aorta; Anemia, Aplastic"
8,,Right,NA,
"""


def read(path, content=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    (file,) = documents.find_files([path])
    if not documents.is_table(file):
        return list(documents.read_documents(file))
    tables = documents.table.read(file, lambda cell: cell in ("Aorta", "fever", "D000001"))
    return [Document(**row) for table in tables for row in table.to_pylist()]


def test_pubmed_xml(tmp_path):
    assert read(tmp_path / "a.xml.gz", gzip.compress(XML.encode())) == [
        Document(7, 1998, ["CO2 & E. coli", "One more thing. Two."], ["MSH:C000002", "MSH:D000001"]),
        Document(8, 2010, ["A book", "Long."], []),
        Document(5, 0, [], [], deleted=True),
        Document(6, 0, [], [], deleted=True),
    ]


def test_a_real_update_file():
    documents = read(shared("data/pubmed/pubmed21n1298.xml.gz"))
    live = [document for document in documents if not document.deleted]
    assert (len(live), len(documents) - len(live), len({d.pmid for d in live})) == (20_788, 20, 20_783)


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r"), ("utf-16", "\r\n")]
)
def test_medline_text(tmp_path, encoding, end):
    assert read(tmp_path / "a.txt", MEDLINE.replace("\n", end).encode(encoding)) == [
        Document(7, 1998, ["A wrapped title", "Text."], ["Anemia, Sickle Cell", "Poly(A)"]),
        Document(8, 0, ["Bare", ""], []),
    ]


def test_plain_text_has_a_document_on_each_line(tmp_path):
    assert [d.texts for d in read(tmp_path / "a.txt", "<5 mg, daily\n\n \ntwo")] == [
        ["<5 mg, daily"],
        ["two"],
    ]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv.gz", "a.txt", "a.xlsx", "a.parquet", "semicolons.csv"])
def test_a_table_however_it_is_saved(tmp_path, name):
    (tmp_path / "clean.csv").write_text(TABLE)
    frame, path = pd.read_csv(tmp_path / "clean.csv", dtype=str, keep_default_na=False), tmp_path / name
    if name.endswith(("xlsx", "parquet")):
        (frame.to_excel if name.endswith("xlsx") else frame.to_parquet)(path, index=False)
    else:
        frame.to_csv(path, sep={"a.csv": ",", "semicolons.csv": ";"}.get(name, "\t"), index=False)
    assert read(path) == [
        Document(7, 1998, ["Left", "Pain, fever, and more"], ["Aorta", "Anemia, Aplastic"]),
        Document(8, 0, ["Right", "NA"], []),
    ]


def test_columns_are_found_without_a_header(tmp_path):
    documents = read(tmp_path / "a.tsv", "n1\tAorta;Femur\tleft side pain\nn2\tAorta\tmild cough\n")
    assert [(d.texts, d.tags) for d in documents] == [
        (["left side pain"], ["Aorta", "Femur"]),
        (["mild cough"], ["Aorta"]),
    ]


def test_codes_may_be_parted_by_commas_or_spaces(tmp_path):
    (document,) = read(tmp_path / "a.tsv", "note_id\tnote\tcodes\n1\tpain\tD000001, HP:0000002 C0000003\n")
    assert (document.texts, document.tags) == (["pain"], ["D000001", "HP:0000002", "C0000003"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", XML[:600], "a.xml, line .*cut short"),
        ("a.xml.gz", gzip.compress(XML.encode())[:-20], "a.xml.gz is cut short"),
        ("a.xml.gz", b"", "not PubMed XML"),
        ("a.xml", "<DescriptorRecordSet/>", "not PubMed XML"),
        ("a.xml", XML.replace(">7<", ">seven<"), "line 4: 'seven' is not a PMID"),
        ("a.nbib", MEDLINE + "stray\n", "line 14: expected a tag"),
        ("a.txt", b"caf\xe9", "line 1: not UTF-8"),
        ("a.txt", "pain".encode("utf-16-le"), "not PubMed XML, a table or UTF-8"),
        ("a.txt", "pain\nfever".encode("utf-16")[:-1], "not UTF-8"),
        ("a.txt", "x" * (2 << 20), "longer than the limit"),
        ("a.csv", "title,abstract\n", "no documents"),
        ("a.csv", "pmid,title\n1.2E+07,pain\n", "is not a PMID"),
        ("a.csv", "text,codes\npain,9.00001E+17\n", "rounded"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / name, content)


def test_an_outside_entity_is_not_read(tmp_path):
    (tmp_path / "other").write_text("elsewhere")
    declared = f'[<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]'
    with pytest.raises(InputError, match="damaged"):
        read(tmp_path / "a.xml", XML.replace('SYSTEM "absent.dtd"', declared).replace("Two.", "&e;"))


@given(st.sampled_from([("a.xml", XML), ("a.txt", MEDLINE), ("a.csv", TABLE)]), st.data())
def test_a_mangled_file_is_read_or_refused(tmp_path_factory, sample, data):
    name, text = sample
    at, cut = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 30))
    text = text[:at] + data.draw(st.text('<>&",;-\n\t 9٣', max_size=4)) + text[at + cut :]
    with contextlib.suppress(InputError):
        assert all(0 <= d.pmid < 10**9 for d in read(tmp_path_factory.getbasetemp() / name, text))


def test_files_apply_in_numeric_order_and_once(tmp_path):
    for name in "n10.xml", "n9.xml", "n9.xml.md5", "README.txt", ".hidden":
        (tmp_path / name).touch()
    assert [f.name for f in documents.find_files([tmp_path / "n10.xml", tmp_path])] == ["n9.xml", "n10.xml"]


def test_years():
    assert {parse_years(y) for y in ("2010-2015", " 2010 – 2015", (2010, 2015), range(2010, 2016))} == {
        (2010, 2015)
    }
    assert [parse_years(y) for y in (2015, "2010-", (None, 2015))] == [(2015, 2015), (2010, 9999), (1, 2015)]
    for bad in "2015-2010", "", "-", "15", (1, 2, 3), range(2000, 2010, 2):
        with pytest.raises(InputError, match="Years are given"):
            parse_years(bad)
