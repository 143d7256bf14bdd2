"""What OBO, OWL and OBO Graph JSON have in common: one model of terms, and one way to make it a release."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum

from umlsim_common.errors import InputError
from umlsim_common.files import InputFile
from umlsim_loader.readers.tables import Draft
from umlsim_loader.release import Release

MANY_BROKEN_LINKS = 10
"""A file with this many links to missing terms of its own is incomplete. Fewer are taken as typos."""

_RELAS = {"is_a": "isa", "OBO_REL:is_a": "isa", "BFO:0000050": "part_of", "OBO_REL:part_of": "part_of"}
_SOURCES = {"UMLS_CUI": "UMLS", "MESH": "MSH", "SCTID": "SNOMEDCT_US"}
_SNOMED = re.compile(r"SNOMED_?CT(_US)?[_\d]*")
# Mondo grades a cross-reference in its own words, and other ontologies in those of SKOS.
_EQUIVALENT = re.compile(r"\b(?:equivalentTo|equivalentObsolete|exactMatch)\b")
_LOOSE = re.compile(
    r"\b(?:(?:broad|narrow|related)Match|relatedTo|subClassOf|superClassOf|directSiblingOf|otherHierarchy"
    r"|mondoIs(?:Broader|Narrower)ThanSource|includedEntryInOMIM)\b"
)


class _Grade(IntEnum):
    """How closely a cross-reference matches its term's meaning."""

    LOOSE = 0
    UNSTATED = 1
    EQUIVALENT = 2


def sole_file(files: Sequence[InputFile]) -> InputFile:
    if len(files) > 1:
        raise InputError(f"Found two ontologies, {files[0]} and {files[1]}. Load one at a time.")
    return files[0]


def _code_of(xref: str) -> str | None:
    """A cross-reference as `SOURCE:CODE` with the source's usual prefix, or None if it is no code."""
    source, _, code = xref.partition(":")
    if not source or not code or '"' in source or code.startswith(("//", '"')) or "://" in code:
        return None
    source = source.upper()
    return f"{'SNOMEDCT_US' if _SNOMED.fullmatch(source) else _SOURCES.get(source, source)}:{code}"


class Ontology:
    """A reader adds rows to these lists, and then calls `finish`."""

    def __init__(self, format: str, identifier: str, version: str) -> None:
        """`identifier` is the ontology's own name or address, or else its file's name."""
        # `go/subsets/goslim` is a part of `go`, but an address ends in its ontology.
        stem = identifier.rstrip("/#").split("/")[-1 if "://" in identifier else 0].split(".")[0]
        name = re.sub(r"[^a-z0-9_-]+", "_", stem.lower()).strip("_") or format
        date = re.search(r"\d{4}-\d\d-\d\d", version)
        self.draft = Draft(format, name, date[0] if date else version, name.upper(), codes_are_xrefs=True)
        self.names: dict[str, str] = {}
        self.obsolete: set[str] = set()
        self.relas: dict[str, str] = {}
        """The name of each relation that is known by an id."""
        self.exact_synonyms: list[tuple[str, str]] = []
        self.loose_synonyms: list[tuple[str, str]] = []
        self._codes: list[tuple[str, str, _Grade]] = []
        self._mapped: dict[tuple[str, str | None], str] = {}
        self.definitions: list[tuple[str, str]] = []
        self.links: list[tuple[str, str, str]] = []
        """(start, end, relation), where the relation may be `is_a`."""
        self.merged: list[tuple[str, str]] = []
        """(alternative id, id)."""
        self.successors: list[tuple[str, str, bool]] = []
        """(obsolete id, successor, whether it replaces the id or is only to be considered)."""

    def add_mapping(self, id: str, xref: str, skos_property: str) -> None:
        """A statement such as `exactMatch`. It grades a cross-reference that is added after it."""
        self._mapped[id, _code_of(xref)] = skos_property

    def add_xref(self, id: str, xref: str, qualifiers: str) -> None:
        """`qualifiers` is any text about the cross-reference, in which a grade may be stated."""
        if code := _code_of(xref):
            self._codes.append((id, code, _grade(f"{qualifiers} {self._mapped.get((id, code), '')}")))
        else:
            self.draft.left_out["cross-references that are not codes"] += 1

    def add_iri(self, id: str, iri: str) -> None:
        """Let a term be found by its full IRI."""
        self._codes.append((id, iri, _Grade.EQUIVALENT))

    def check_complete(self, file: InputFile) -> None:
        """Detect truncation in a format with no end marker, by the number of links to missing terms."""
        prefixes = Counter(id.partition(":")[0] for id in self.names)
        if not prefixes:
            return
        own_prefix = prefixes.most_common(1)[0][0] + ":"
        known = self.names.keys() | {old for old, _ in self.merged}
        targets = [end for _, end, _ in self.links if end.startswith(own_prefix)]
        missing = [end for end in targets if end not in known]
        # In a small file, a tenth of the links is many.
        if len(missing) >= min(MANY_BROKEN_LINKS, max(3, len(targets) / 10)):
            raise InputError(
                f"{file} is cut short or incomplete: {len(missing):,} links lead to terms that it lacks, "
                f"such as {missing[0][:40]}. Download the whole ontology again."
            )

    def finish(self) -> Release:
        left_out = self.draft.left_out
        obsolete = self.obsolete
        left_out["obsolete terms (kept as retired ids)"] = len(obsolete)

        def of_live(rows: list[tuple[str, str]]) -> list[tuple[str, str]]:
            return [row for row in rows if row[0] not in obsolete]

        names = of_live([(id, name or id) for id, name in self.names.items()])
        exact = of_live(self.exact_synonyms)
        loose = unclaimed(of_live(self.loose_synonyms), names + exact, left_out)
        relas = self.relas | _RELAS
        named_links = ((start, end, relas.get(kind, kind)) for start, end, kind in self.links)
        # An `alt_id` takes precedence over the obsolete term's own `replaced_by`.
        merged = {old for old, id in self.merged if id not in obsolete}
        main_codes, minor_codes = _split_codes([row for row in self._codes if row[0] not in obsolete])
        return self.draft.finish(
            names=names,
            terms=exact + loose,
            codes=main_codes,
            minor_codes=minor_codes,
            definitions=of_live(self.definitions),
            relations=[(a, b, "CHD" if rela == "isa" else "RO", rela) for a, b, rela in named_links],
            retired=[
                *((id, None, False) for id in obsolete),
                *((old, id, True) for old, id in self.merged),
                *((id, to, same and id not in merged) for id, to, same in self.successors if id in obsolete),
            ],
        )


def _grade(qualifiers: str) -> _Grade:
    if _EQUIVALENT.search(qualifiers):
        return _Grade.EQUIVALENT
    return _Grade.LOOSE if _LOOSE.search(qualifiers) else _Grade.UNSTATED


def _split_codes(rows: list[tuple[str, str, _Grade]]) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """Split the rows into main and minor. A code's best-graded rows are main, unless they are loose."""
    best: dict[str, _Grade] = {}
    for _, code, grade in rows:
        best[code] = max(grade, best.get(code, _Grade.UNSTATED))
    main = {(id, code) for id, code, grade in rows if grade == best[code]}
    return list(main), [(id, code) for id, code, _ in rows if (id, code) not in main]


def unclaimed(
    loose: list[tuple[str, str]], exact: list[tuple[str, str]], left_out: Counter[str]
) -> list[tuple[str, str]]:
    """Broad, narrow and related synonyms, less those that would make another term's own name ambiguous."""
    owned = {(id, text.casefold()) for id, text in exact}
    taken = {text for _, text in owned}
    kept = [
        (id, text) for id, text in loose if text.casefold() not in taken or (id, text.casefold()) in owned
    ]
    left_out["inexact synonyms that name another term exactly"] = len(loose) - len(kept)
    return kept
