"""MeSH descriptor XML, with any supplementary records. The hierarchy is the descriptor graph."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast

import polars as pl
from lxml import etree

from umlsim_common.errors import InputError
from umlsim_common.files import InputFile, xml_records
from umlsim_common.progress import progress
from umlsim_loader.readers.tables import Draft, refuse_filters
from umlsim_loader.release import TREE_NUMBERS, ReadOptions, Release

TITLE = "MeSH XML"

CATEGORIES = {
    "A": "Anatomy",
    "B": "Organisms",
    "C": "Diseases",
    "D": "Chemicals and Drugs",
    "E": "Analytical, Diagnostic and Therapeutic Techniques, and Equipment",
    "F": "Psychiatry and Psychology",
    "G": "Phenomena and Processes",
    "H": "Disciplines and Occupations",
    "I": "Anthropology, Education, Sociology, and Social Phenomena",
    "J": "Technology, Industry, and Agriculture",
    "K": "Humanities",
    "L": "Information Science",
    "M": "Named Groups",
    "N": "Health Care",
    "V": "Publication Characteristics",
    "Z": "Geographicals",
}


def _texts(*paths: str) -> Callable[[etree._Element], list[str]]:
    """The texts at exact paths: a record's cross-references repeat its tags deeper down."""
    find = etree.XPath("|".join(f"{path}/text()" for path in paths), smart_strings=False, regexp=False)
    return lambda record: [" ".join(text.split()) for text in cast(list[str], find(record)) if text.strip()]


_id = _texts("DescriptorUI", "SupplementalRecordUI")
_name = _texts("DescriptorName/String", "SupplementalRecordName/String")
_terms = _texts("ConceptList/Concept/TermList/Term/String")
_definitions = _texts("Note", "ConceptList/Concept[@PreferredConceptYN='Y']/ScopeNote")
_tree_numbers = _texts("TreeNumberList/TreeNumber")
_LINKS = {
    tag: (_texts(f"*/{item}/DescriptorReferredTo/DescriptorUI"), rel, rela)
    for tag, item, rel, rela in [
        ("PharmacologicalActionList", "PharmacologicalAction", "RO", "has_pharmacological_action"),
        ("SeeRelatedList", "SeeRelatedDescriptor", "RO", "see_also"),
        ("HeadingMappedToList", "HeadingMappedTo", "RN", "mapped_to"),
    ]
}
_RECORDS = {"DescriptorRecord": "descriptors", "SupplementalRecord": "supplementary records"}


def recognises(file: InputFile) -> bool:
    return b"<DescriptorRecordSet" in file.head or b"<SupplementalRecordSet" in file.head


def read(files: Sequence[InputFile], options: ReadOptions) -> Release:
    refuse_filters(TITLE, "MSH", options)
    descriptors = [file for file in files if b"<DescriptorRecordSet" in file.head]
    supplements = [file for file in files if file not in descriptors]
    if not descriptors:
        raise InputError(
            f"{files[0]} holds only supplementary records, which have no hierarchy. "
            "Give the descriptors with it, such as desc2026.gz."
        )
    for alike in descriptors, supplements:
        if len(alike) > 1:
            raise InputError(f"Found two releases of MeSH, {alike[0]} and {alike[1]}. Load one at a time.")
    year = re.search(r"(?<!\d)(19|20)\d\d(?!\d)", descriptors[0].name)
    records = _Records(Draft("mesh", "mesh", year[0] if year else "", source="MSH"))
    with progress("Reading MeSH", sum(file.size for file in files)) as advance:
        for file in files:
            for record in xml_records(file, _RECORDS, advance):
                records.add(file, record)
    return records.finish()


class _Records:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.names: list[tuple[str, str]] = []
        self.terms: list[tuple[str, str]] = []
        self.definitions: list[tuple[str, str]] = []
        self.relations: list[tuple[str, str, str, str]] = []
        self.tree_numbers: list[tuple[str, str]] = []

    def add(self, file: InputFile, record: etree._Element) -> None:
        ids = _id(record)
        names = _name(record)
        if not ids or not names:
            raise file.error(cast(int, record.sourceline), f"this {record.tag} has no identifier or no name.")
        id = ids[0]
        self.draft.read[_RECORDS[record.tag]] += 1
        self.names.append((id, names[0]))
        self.terms += [(id, text) for text in _terms(record)]
        self.definitions += [(id, text) for text in _definitions(record)]
        self.tree_numbers += [(id, number) for number in _tree_numbers(record)]
        for links in record.iterchildren(*_LINKS):
            ends, rel, rela = _LINKS[links.tag]
            self.relations += [(id, end.lstrip("*"), rel, rela) for end in ends(record)]

    def finish(self) -> Release:
        codes = [(id, f"MSH:{id}") for id, _ in self.names]
        self._add_hierarchy()
        release = self.draft.finish(
            names=self.names,
            terms=self.terms,
            codes=codes,
            definitions=self.definitions,
            relations=self.relations,
            retired=[],
        )
        tree_numbers = pl.DataFrame(self.tree_numbers, TREE_NUMBERS, orient="row").unique()
        return replace(release, tree_numbers=tree_numbers.lazy())

    def _add_hierarchy(self) -> None:
        """Link each descriptor to the descriptor at each parent tree number, and add the categories."""
        letters = sorted({number[0] for _, number in self.tree_numbers if "." not in number})
        categories = [(f"CAT-{letter}", letter) for letter in letters]
        self.names += [(id, f"{CATEGORIES.get(letter, letter)} (category)") for id, letter in categories]
        holders = {number: id for id, number in self.tree_numbers + categories}
        for id, number in self.tree_numbers:
            if parent := holders.get(number.rpartition(".")[0] or number[0]):
                self.relations.append((id, parent, "CHD", ""))
            else:
                self.draft.left_out["tree numbers whose parent is not in the file"] += 1
        self.tree_numbers += categories
