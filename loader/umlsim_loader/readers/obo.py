"""OBO 1.2 and 1.4. Only the tags that are needed are parsed, so a fault in another costs nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from umlsim_common.errors import InputError
from umlsim_common.files import Advance, InputFile, text_lines
from umlsim_common.progress import progress
from umlsim_loader.readers.tables import Draft, refuse_filters, snake_case
from umlsim_loader.release import ReadOptions, Release

TITLE = "OBO"

MANY_BROKEN_LINKS = 10
"""A file with this many links to missing terms of its own is incomplete. Fewer pass for editors' slips."""

_SIGNATURE = re.compile(rb"(?:\A|[\r\n])[ \t]*(?:format-version:|\[Term\])", re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"\s*(\w*)')
_UNCOMMENTED = re.compile(r'(?:="(?:[^"\\]++|\\.)*+"|[^\\\s=]++|=|\\.?|\s++(?!!))*+')
_QUALIFIERS = re.compile(r'\s\{[^\s={}]++\s*+=(?:[^"{}\\]++|"(?:[^"\\]|\\.)*+")*+\}\Z')
_WORD = re.compile(r"(?:[^\\\s!{]++|\\.)++")
_CONDITION = re.compile(r"[{,]\s*+gci_(?:relation|filler)\s*=")
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}

_SYNONYM_TAGS = ("synonym", "exact_synonym", "narrow_synonym", "broad_synonym", "related_synonym")
_OLD_TAGS = {"xref_analog": "xref", "xref_unk": "xref", "use_term": "consider"}
_NEEDED = {
    *("ontology", "data-version", "id", "name", "def", "xref", "is_a", "relationship"),
    *("is_obsolete", "alt_id", "replaced_by", "consider", "property_value", *_SYNONYM_TAGS, *_OLD_TAGS),
}
_RELAS = {"is_a": "isa", "OBO_REL:is_a": "isa", "BFO:0000050": "part_of", "OBO_REL:part_of": "part_of"}
_SOURCES = {"UMLS_CUI": "UMLS", "MESH": "MSH", "SCTID": "SNOMEDCT_US"}
_SNOMED = re.compile(r"SNOMED_?CT(_US)?[_\d]*")
# Mondo grades a cross-reference in its own words, and other ontologies in those of SKOS.
_EQUIVALENT = re.compile(r"\b(?:equivalentTo|equivalentObsolete|exactMatch)\b")
_LOOSE = re.compile(
    r"\b(?:(?:broad|narrow|related)Match|relatedTo|subClassOf|superClassOf|directSiblingOf|otherHierarchy"
    r"|mondoIs(?:Broader|Narrower)ThanSource|includedEntryInOMIM)\b"
)
_MAPPING = re.compile(r'(\S*Match)\s+"?([^\s"]+)')


class _Grade(IntEnum):
    """How nearly a cross-reference means the same as its term."""

    LOOSE = 0
    UNSTATED = 1
    EQUIVALENT = 2


@dataclass
class _Stanza:
    file: InputFile
    kind: str
    line: int
    tags: dict[str, list[tuple[int, str]]] = field(default_factory=dict)

    def text(self, tag: str) -> str:
        """The first value, less its qualifiers and comment."""
        for _, value in self.tags.get(tag, ()):
            if "!" in value and (match := _UNCOMMENTED.match(f" {value}")):
                value = match[0]
            return _unescape(_QUALIFIERS.sub("", value)).strip()
        return ""

    def words(self, tag: str, count: int = 1) -> Iterator[tuple[list[str], str]]:
        """The identifiers that open each value, and the whole value."""
        for line, value in self.tags.get(tag, ()):
            words = [_WORD.match(word) for word in value.split(None, count)[:count]]
            found = [_unescape(word[0]) for word in words if word]
            if len(found) < count:
                raise self.file.error(line, f"`{tag}` lacks an identifier. Is the file cut short?")
            yield found, value

    def ids(self, tag: str) -> list[str]:
        return [words[0] for words, _ in self.words(tag)]

    def quoted(self, tag: str) -> Iterator[tuple[str, str]]:
        """Each quoted text, and the word after it."""
        for line, value in self.tags.get(tag, ()):
            if not (match := _QUOTED.match(value)):
                raise self.file.error(line, f"`{tag}` needs a text in double quotes. Is the file cut short?")
            yield _unescape(match[1]).strip(), match[2]


def recognises(file: InputFile) -> bool:
    return bool(_SIGNATURE.search(file.head)) and not file.head.lstrip().startswith(b"<")


def read(files: Sequence[InputFile], options: ReadOptions) -> Release:
    if len(files) > 1:
        raise InputError(f"Found two ontologies, {files[0]} and {files[1]}. Load one at a time.")
    with progress("Reading OBO", files[0].size) as advance:
        stanzas = _stanzas(files[0], advance)
        ontology = _Ontology(_draft(next(stanzas)))
        refuse_filters(TITLE, ontology.draft.source, options)
        for stanza in stanzas:
            ontology.add(stanza)
    _check_complete(files[0], ontology)
    return ontology.finish()


def _draft(header: _Stanza) -> Draft:
    ontology = (header.text("ontology") or header.file.name).rstrip("/")
    # `go/subsets/goslim` is a part of `go`, but an address ends in its ontology.
    stem = ontology.split("/")[-1 if "://" in ontology else 0].split(".")[0]
    name = re.sub(r"[^a-z0-9_-]+", "_", stem.lower()).strip("_") or "obo"
    version = header.text("data-version")
    date = re.search(r"\d{4}-\d\d-\d\d", version)
    return Draft("obo", name, date[0] if date else version, source=name.upper(), codes_are_xrefs=True)


def _stanzas(file: InputFile, advance: Advance) -> Iterator[_Stanza]:
    """The header, then each stanza."""
    stanza = _Stanza(file, "header", 1)
    for number, line in text_lines(file, advance, cut_after=b"owl-axioms:"):
        tag, colon, value = line.partition(":")
        tag = tag.strip().lower()
        if tag in _NEEDED and colon:
            stanza.tags.setdefault(_OLD_TAGS.get(tag, tag), []).append((number, value.strip()))
        elif tag.startswith("[") and "]" in tag:
            yield stanza
            stanza = _Stanza(file, tag[1 : tag.index("]")].strip(), number)
        elif tag and not colon and not tag.startswith("!") and stanza.kind != "header":
            raise file.error(number, f"expected `tag: value`, not {line[:40]!r}. Is the file cut short?")
    yield stanza


class _Ontology:
    """The rows of the stanzas so far. Stanzas with one id are parts of one term."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.names: dict[str, str] = {}
        self.obsolete: set[str] = set()
        self.relas: dict[str, str] = {}
        self.exact_synonyms: list[tuple[str, str]] = []
        self.loose_synonyms: list[tuple[str, str]] = []
        self.codes: list[tuple[str, str, _Grade]] = []
        self.definitions: list[tuple[str, str]] = []
        self.links: list[tuple[str, str, str]] = []
        self.merged: list[tuple[str, str]] = []
        self.successors: list[tuple[str, str, bool]] = []

    def add(self, stanza: _Stanza) -> None:
        if stanza.kind == "typedef":
            if ":" in (id := stanza.text("id")):
                self.relas[id] = snake_case(stanza.text("name")) or id
        elif stanza.kind == "term":
            self._add_term(stanza)
        else:
            self.draft.left_out["stanzas that are not terms"] += 1

    def _add_term(self, term: _Stanza) -> None:
        ids = term.ids("id")
        if not ids:
            raise term.file.error(term.line, "this term has no `id`. Is the file cut short?")
        if len(set(ids)) > 1:
            raise term.file.error(term.tags["id"][1][0], "a second `id`. Is a [Term] line missing?")
        id = ids[0]
        left_out = self.draft.left_out
        self.draft.read["terms"] += 1
        self.names[id] = self.names.get(id) or term.text("name")
        if term.text("is_obsolete").lower() == "true":
            self.obsolete.add(id)
        self.merged += [(other, id) for other in term.ids("alt_id")]
        self.successors += [(id, other, True) for other in term.ids("replaced_by")]
        self.successors += [(id, other, False) for other in term.ids("consider")]
        self.definitions += [(id, text) for text, _ in term.quoted("def")]
        for tag in _SYNONYM_TAGS:
            for text, scope in term.quoted(tag) if tag in term.tags else ():
                exact = scope.upper() == "EXACT" or tag == "exact_synonym"
                (self.exact_synonyms if exact else self.loose_synonyms).append((id, text))
        mappings = _mappings(term)
        for _, value in term.tags.get("xref", ()):
            if code := _code(value):
                qualifiers = value.partition("{")[2]
                self.codes.append((id, code, _grade(f"{qualifiers} {mappings.get(code, '')}")))
            else:
                left_out["cross-references that are not codes"] += 1
        parents = [(["is_a", *words], value) for words, value in term.words("is_a")]
        for (kind, end), value in [*parents, *term.words("relationship", 2)]:
            if _CONDITION.search(value):
                left_out["relations that hold only under a condition"] += 1
            else:
                self.links.append((id, end, kind))

    def finish(self) -> Release:
        left_out = self.draft.left_out
        obsolete = self.obsolete
        left_out["obsolete terms (kept as retired ids)"] = len(obsolete)

        def of_live(rows: list[tuple[str, str]]) -> list[tuple[str, str]]:
            return [row for row in rows if row[0] not in obsolete]

        names = of_live([(id, name or id) for id, name in self.names.items()])
        exact = of_live(self.exact_synonyms)
        loose = _unclaimed(of_live(self.loose_synonyms), names + exact, left_out)
        relas = self.relas | _RELAS
        named_links = ((start, end, relas.get(kind, kind)) for start, end, kind in self.links)
        # An alternative id says where a term went, and outranks its `replaced_by`.
        merged = {old for old, id in self.merged if id not in obsolete}
        main_codes, minor_codes = _split_codes([row for row in self.codes if row[0] not in obsolete])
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


def _check_complete(file: InputFile, ontology: _Ontology) -> None:
    """OBO has no end mark, so a cut shows only in links to terms that never come."""
    prefixes = Counter(id.partition(":")[0] for id in ontology.names)
    if not prefixes:
        return
    own_prefix = prefixes.most_common(1)[0][0] + ":"
    known = ontology.names.keys() | {old for old, _ in ontology.merged}
    targets = [end for _, end, _ in ontology.links if end.startswith(own_prefix)]
    missing = [end for end in targets if end not in known]
    # In a small file, a tenth of the links is many.
    if len(missing) >= min(MANY_BROKEN_LINKS, max(3, len(targets) / 10)):
        raise InputError(
            f"{file} is cut short or incomplete: {len(missing):,} links lead to terms that it lacks, such as "
            f"{missing[0][:40]}. Download the whole ontology again."
        )


def _mappings(term: _Stanza) -> dict[str | None, str]:
    """The SKOS property of each code in lines such as `property_value: exactMatch "MESH:D003560"`."""
    matches = (_MAPPING.match(value) for _, value in term.tags.get("property_value", ()))
    return {_code(match[2]): match[1] for match in matches if match}


def _grade(qualifiers: str) -> _Grade:
    if _EQUIVALENT.search(qualifiers):
        return _Grade.EQUIVALENT
    return _Grade.LOOSE if _LOOSE.search(qualifiers) else _Grade.UNSTATED


def _split_codes(rows: list[tuple[str, str, _Grade]]) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The main and the minor (id, code). Main are those of the code's best grade, unless that is loose."""
    best: dict[str, _Grade] = {}
    for _, code, grade in rows:
        best[code] = max(grade, best.get(code, _Grade.UNSTATED))
    main = {(id, code) for id, code, grade in rows if grade == best[code]}
    return list(main), [(id, code) for id, code, _ in rows if (id, code) not in main]


def _unclaimed(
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


def _code(xref: str) -> str | None:
    word = _WORD.match(xref)
    source, _, code = _unescape(word[0] if word else "").partition(":")
    if not source or not code or '"' in source or code.startswith(("//", '"')) or "://" in code:
        return None
    source = source.upper()
    return f"{'SNOMEDCT_US' if _SNOMED.fullmatch(source) else _SOURCES.get(source, source)}:{code}"


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text) if "\\" in text else text
