"""PubMed XML: baseline files, update files and search results."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from lxml import etree

from umlsim.io.documents.document import PMID, YEAR, Document
from umlsim_common.errors import InputError
from umlsim_common.files import InputFile, xml_records

# Paths are exact: PMID and AbstractText also occur in comments and in translations.
_PATHS = {
    "PubmedArticle": (
        "string(MedlineCitation/PMID)",
        "string(MedlineCitation/Article/Journal/JournalIssue/PubDate/*[self::Year or self::MedlineDate])",
        "string(MedlineCitation/Article/ArticleTitle)",
        "MedlineCitation/Article/Abstract/AbstractText",
    ),
    "PubmedBookArticle": (
        "string(BookDocument/PMID)",
        "string(BookDocument/Book/PubDate/Year)",
        "string(BookDocument/ArticleTitle | BookDocument[not(ArticleTitle)]/Book/BookTitle)",
        "BookDocument/Abstract/AbstractText",
    ),
}
_TAGS = (
    "MedlineCitation/MeshHeadingList/MeshHeading/DescriptorName/@UI"
    " | MedlineCitation/SupplMeshList/SupplMeshName/@UI"
    " | MedlineCitation/ChemicalList/Chemical/NameOfSubstance/@UI"
)
_is_pmid = re.compile(PMID).fullmatch
_find_year = re.compile(YEAR).search


def recognises(file: InputFile) -> bool:
    named_so = file.name.lower().endswith(".xml")
    return named_so or bool(re.match(rb"\s*<(\?xml|!DOCTYPE|Pubmed|html)", file.head, re.IGNORECASE))


def read(file: InputFile) -> Iterator[Document]:
    if not re.search(rb"<Pubmed(Book)?Article", file.head):
        raise InputError(f"{file} is not PubMed XML: it has no PubmedArticleSet.")
    compile: Any = partial(etree.XPath, smart_strings=False, regexp=False)
    paths = {tag: [compile(path) for path in own] for tag, own in _PATHS.items()}
    tags = compile(_TAGS)

    def checked(pmid: str, record: Any) -> int:
        if not _is_pmid(pmid.strip()):
            raise file.error(record.sourceline, f"{pmid[:40]!r} is not a PMID.")
        return int(pmid)

    for record in xml_records(file, [*paths, "DeleteCitation", "DeleteDocument"]):
        if record.tag not in paths:
            for gone in record.iterchildren("PMID"):
                yield Document(checked(gone.text or "", gone), 0, [], [], deleted=True)
            continue
        pmid, date, title, sections = (path(record) for path in paths[record.tag])
        year = _find_year(date)
        abstract = " ".join(
            ["".join(section.itertext()) if len(section) else section.text or "" for section in sections]
        )
        codes = [f"MSH:{code}" for code in tags(record)]
        yield Document(checked(pmid, record), int(year[1]) if year else 0, [title, abstract], codes)
