"""OBO 1.2 and 1.4. Only the needed tags are parsed, so errors in other tags are ignored."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from umlsim_common.files import Advance, InputFile, text_lines
from umlsim_common.progress import progress
from umlsim_loader.readers.ontology import Ontology, sole_file
from umlsim_loader.readers.tables import refuse_filters, snake_case
from umlsim_loader.release import ReadOptions, Release

TITLE = "OBO"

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
    *("ontology", "data-version", "id", "name", "def", "xref", "is_a", "relationship", "intersection_of"),
    *("is_obsolete", "alt_id", "replaced_by", "consider", "property_value", *_SYNONYM_TAGS, *_OLD_TAGS),
}
_MAPPING = re.compile(r'(\S*Match)\s+"?([^\s"]+)')
"""As in `property_value: exactMatch "MESH:D003560"`."""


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
    file = sole_file(files)
    with progress("Reading OBO", file.size) as advance:
        stanzas = _stanzas(file, advance)
        header = next(stanzas)
        ontology = Ontology("obo", header.text("ontology") or file.name, header.text("data-version"))
        refuse_filters(TITLE, ontology.draft.source, options)
        for stanza in stanzas:
            _add(ontology, stanza)
    ontology.check_complete(file)
    return ontology.finish()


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


def _add(ontology: Ontology, stanza: _Stanza) -> None:
    if stanza.kind == "typedef":
        if ":" in (id := stanza.text("id")):
            ontology.relas[id] = snake_case(stanza.text("name")) or id
    elif stanza.kind == "term":
        _add_term(ontology, stanza)
    else:
        ontology.draft.left_out["stanzas that are not terms"] += 1


def _add_term(ontology: Ontology, term: _Stanza) -> None:
    ids = term.ids("id")
    if not ids:
        raise term.file.error(term.line, "this term has no `id`. Is the file cut short?")
    if len(set(ids)) > 1:
        raise term.file.error(term.tags["id"][1][0], "a second `id`. Is a [Term] line missing?")
    id = ids[0]
    left_out = ontology.draft.left_out
    ontology.draft.read["terms"] += 1
    ontology.names[id] = ontology.names.get(id) or term.text("name")
    if term.text("is_obsolete").lower() == "true":
        ontology.obsolete.add(id)
    ontology.merged += [(other, id) for other in term.ids("alt_id")]
    ontology.successors += [(id, other, True) for other in term.ids("replaced_by")]
    ontology.successors += [(id, other, False) for other in term.ids("consider")]
    ontology.definitions += [(id, text) for text, _ in term.quoted("def")]
    for tag in _SYNONYM_TAGS:
        for text, scope in term.quoted(tag) if tag in term.tags else ():
            exact = scope.upper() == "EXACT" or tag == "exact_synonym"
            (ontology.exact_synonyms if exact else ontology.loose_synonyms).append((id, text))
    for _, value in term.tags.get("property_value", ()):
        if mapping := _MAPPING.match(value):
            ontology.add_mapping(id, _first_word(mapping[2]), mapping[1])
    for _, value in term.tags.get("xref", ()):
        ontology.add_xref(id, _first_word(value), value.partition("{")[2])
    parents = [(["is_a", *words], value) for words, value in term.words("is_a")]
    for (kind, end), value in [*(parents or _defining_links(term)), *term.words("relationship", 2)]:
        if _CONDITION.search(value):
            left_out["relations that hold only under a condition"] += 1
        else:
            ontology.links.append((id, end, kind))


def _defining_links(term: _Stanza) -> Iterator[tuple[list[str], str]]:
    """Its logical definition: a genus such as `GO:1`, and differentiae such as `part_of GO:2`."""
    for _, value in term.tags.get("intersection_of", ()):
        if words := [_unescape(word) for word in _WORD.findall(re.split(r"\s[!{]", value)[0])]:
            yield ["is_a", *words[:2]][-2:], value


def _first_word(value: str) -> str:
    word = _WORD.match(value)
    return _unescape(word[0]) if word else ""


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text) if "\\" in text else text
