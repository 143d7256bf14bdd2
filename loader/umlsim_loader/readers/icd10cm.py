"""ICD-10-CM's tabular list in XML: chapters, blocks, categories and their codes, with 7th characters."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import cast

from lxml import etree

from umlsim_common.errors import InputError
from umlsim_common.files import InputFile, xml_records
from umlsim_common.progress import progress
from umlsim_loader.readers.ontology import unclaimed
from umlsim_loader.readers.tables import Draft, refuse_filters
from umlsim_loader.release import ReadOptions, Release

TITLE = "ICD-10-CM XML"
SOURCE = "ICD10CM"

_RANGE_AT_END = re.compile(r" ?\(([A-Z]\w\w(?: ?- ?[A-Z]\w\w)?)\)$")
_OPTIONAL_WORDS = re.compile(r" ?(?:\([^()]*\)|\[[^\[\]]*\])")
"""By the list's conventions, parentheses hold words that may be left out, and square brackets a synonym."""
_DETAIL = "(?:class|degree|depth|level|organism|part|side|site|stage|trimester|type)"
_UNSPECIFIED = re.compile(rf"(?:, (?:unspecified(?: {_DETAIL})?|{_DETAIL} (?:unspecified|not specified)))+$")
"""A diagnosis with no more detail takes the unspecified code. "Unspecified knee" stays: it names a site."""
_EITHER = re.compile(r"([\w-]+) and ([\w-]+)")
"""In a title, "and" means "and/or": hyponatremia alone is coded as "Hypo-osmolality and hyponatremia"."""
_CODE = re.compile(r"\b[A-Z]\d\d\b")
_NO_LATER_ENCOUNTER = re.compile(r"S06\.\w\w[78][DS]")
"""The list says only in a note that these codes, for a death, take neither of the 7th characters D and S."""


def recognises(file: InputFile) -> bool:
    return "<ICD10CM.tabular" in file.opening


def read(files: Sequence[InputFile], options: ReadOptions) -> Release:
    refuse_filters(TITLE, SOURCE, options)
    if len(files) > 1:
        raise InputError(f"Found two releases of ICD-10-CM, {files[0]} and {files[1]}. Load one at a time.")
    tabular = _TabularList(files[0])
    with progress("Reading ICD-10-CM", files[0].size) as advance:
        for record in xml_records(files[0], ["version", "chapter"], advance):
            if record.tag == "version":
                tabular.draft.version = _text(record)
            else:
                tabular.add_chapter(record)
    return tabular.finish()


def _text(element: etree._Element | None) -> str:
    return "" if element is None else " ".join("".join(map(str, element.itertext())).split())


def _short_forms(term: str) -> list[str]:
    """The term as people write it, by the list's conventions."""
    essential = _OPTIONAL_WORDS.sub("", term).strip()
    bare = _UNSPECIFIED.sub("", essential)
    return [essential, bare, bare.replace("Malignant neoplasm of ", "Cancer of ")]


def _range_id(text: str) -> str:
    """A block of one category is `T14-T14`, as in the UMLS, since `T14` is the category."""
    first, _, last = text.replace(" ", "").partition("-")
    return f"{first}-{last or first}"


def _contains(outer: str, inner: str) -> bool:
    return outer != inner and outer[:3] <= inner[:3] and inner[-3:] <= outer[-3:]


class _TabularList:
    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.draft = Draft("icd10cm", "icd10cm", "", SOURCE, extra_gloss_items=("LINKNAME",))
        self.names: list[tuple[str, str]] = []
        self.inclusion_terms: list[tuple[str, str]] = []
        self.short_forms: list[tuple[str, str]] = []
        self.relations: list[tuple[str, str, str, str]] = []

    def add_chapter(self, chapter: etree._Element) -> None:
        title = self._required(chapter, "desc")
        span = _RANGE_AT_END.search(title)
        chapter_id = _range_id(span[1]) if span else f"Chapter {self._required(chapter, 'name')}"
        self._add("chapters", chapter_id, _RANGE_AT_END.sub("", title), None)
        # Blocks such as V00-X58, which have no codes but span the blocks that follow.
        headings: list[str] = []
        for section in chapter.iterchildren("section"):
            if not section.get("id", "").strip():
                raise self._error(section, "this section has no id.")
            block_id = _range_id(section.get("id", ""))
            parent = next((id for id in reversed(headings) if _contains(id, block_id)), chapter_id)
            self._add("blocks", block_id, _RANGE_AT_END.sub("", self._required(section, "desc")), parent)
            if section.find("diag") is None:
                headings.append(block_id)
            for category in section.iterchildren("diag"):
                self._add_code(category, block_id, [])

    def _add_code(self, diag: etree._Element, parent: str, inherited: list[etree._Element]) -> None:
        """`inherited` are the 7th characters that the nearest code above defines."""
        code = self._required(diag, "name")
        name = self._required(diag, "desc")
        self._add("codes", code, name, parent)
        included = [_text(note) for note in diag.iterfind("inclusionTerm/note")]
        # Some of these notes are no terms, but rules: "any condition classifiable to I70.31-".
        included += [text for text in map(_text, diag.iterfind("includes/note")) if not _CODE.search(text)]
        self.inclusion_terms += [(code, text) for text in included]
        self.short_forms += [(code, form) for text in (name, *included) for form in _short_forms(text)]
        extensions = diag.findall("sevenChrDef/extension") or inherited
        children = diag.findall("diag")
        for child in children:
            self._add_code(child, code, extensions)
        if children:
            return
        if either := _EITHER.fullmatch(name):
            self.short_forms += [(code, word) for word in either.groups()]
        padded = f"{code[:3]}.{code[4:]:X<3}"  # X is the placeholder up to the 6th character
        for extension in extensions:
            extended = padded + extension.get("char", "")
            if not _NO_LATER_ENCOUNTER.fullmatch(extended):
                self._add("codes with a 7th character", extended, f"{name}, {_text(extension)}", code)

    def _add(self, what: str, id: str, name: str, parent: str | None) -> None:
        self.draft.read[what] += 1
        self.names.append((id, name or id))
        if parent and parent != id:
            self.relations.append((id, parent, "CHD", ""))

    def _required(self, element: etree._Element, tag: str) -> str:
        if not (text := _text(element.find(tag))):
            raise self._error(element, f"this {element.tag} has no {tag}.")
        return text

    def _error(self, element: etree._Element, problem: str) -> InputError:
        return self.file.error(cast(int, element.sourceline), problem)

    def finish(self) -> Release:
        terms = unclaimed(self.inclusion_terms, self.names, self.draft.left_out)
        return self.draft.finish(
            names=self.names,
            terms=terms + unclaimed(self.short_forms, self.names + terms, Counter()),
            codes=[(id, f"{SOURCE}:{id}") for id, _ in self.names],
            definitions=[],
            relations=self.relations,
            retired=[],
        )
