"""Converts an ontology's statements about IRIs to terms. Shared by OWL and OBO Graph JSON."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from umlsim_loader.readers.ontology import Ontology
from umlsim_loader.readers.tables import snake_case

OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
OWL = "http://www.w3.org/2002/07/owl#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
NCIT = "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#"

_SKOS_MAPPINGS = ("relatedMatch", "broadMatch", "narrowMatch", "exactMatch")
ANNOTATIONS = {
    f"{RDFS}label": "name",
    f"{SKOS}prefLabel": "name",
    f"{OBO_IN_OWL}id": "id",
    f"{OBO_IN_OWL}hasExactSynonym": "exact synonym",
    f"{SKOS}altLabel": "exact synonym",
    f"{NCIT}P90": "exact synonym",
    f"{OBO}IAO_0000118": "loose synonym",
    f"{OBO_IN_OWL}hasSynonym": "loose synonym",
    f"{OBO_IN_OWL}hasRelatedSynonym": "loose synonym",
    f"{OBO_IN_OWL}hasBroadSynonym": "loose synonym",
    f"{OBO_IN_OWL}hasNarrowSynonym": "loose synonym",
    f"{OBO}IAO_0000115": "definition",
    f"{OBO_IN_OWL}hasDefinition": "definition",
    f"{SKOS}definition": "definition",
    f"{NCIT}P97": "definition",
    f"{OBO_IN_OWL}hasDbXref": "xref",
    f"{OBO_IN_OWL}hasAlternativeId": "alternative id",
    f"{OBO}IAO_0100001": "replaced by",
    f"{OBO_IN_OWL}consider": "consider",
    f"{OWL}deprecated": "deprecated",
    **{f"{SKOS}{mapping}": mapping for mapping in _SKOS_MAPPINGS},
}
"""The annotation properties that are read, and the role of each."""

_PREFIXED = re.compile(r"([A-Za-z][A-Za-z0-9]*)_([A-Z]{0,2}\d+)")
_PART_OF = re.compile(r"(?:undefined_|obo_rel_)?part_?of")


def _local_name(iri: str) -> str:
    return re.split("[#/]", iri.rstrip("#/"))[-1] or iri


def short_id(iri: str) -> str:
    """`HP:0001250` for an IRI that ends in `HP_0001250`, and else the IRI's last part."""
    local = _local_name(iri)
    if iri == OBO + local:
        prefix, _, number = local.rpartition("_")  # a prefix may have an underscore, as `APOLLO_SV` has
        return f"{prefix}:{number}" if prefix and number.isdecimal() else local.replace("_", ":", 1)
    prefixed = _PREFIXED.fullmatch(local)
    return f"{prefixed[1]}:{prefixed[2]}" if prefixed else local


@dataclass
class Axioms:
    classes: dict[str, None] = field(default_factory=dict)
    """An ordered set of IRIs."""
    values: defaultdict[str, defaultdict[str, list[str]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(list))
    )
    """By role and then by IRI, the values of the annotations."""
    xref_qualifiers: defaultdict[tuple[str, str], str] = field(default_factory=lambda: defaultdict(str))
    links: list[tuple[str, str, str]] = field(default_factory=list)
    """(class, class, `is_a` or a property's IRI)."""

    def with_parent(self) -> set[str]:
        """The classes that have an asserted superclass, other than `owl:Thing`."""
        return {start for start, end, relation in self.links if relation == "is_a" and end != f"{OWL}Thing"}

    def add_to(self, ontology: Ontology) -> None:
        obsolete = {start for start, end, _ in self.links if end == f"{OBO_IN_OWL}ObsoleteClass"}
        obsolete |= {
            iri for iri, said in self.values["deprecated"].items() if said[0].lower() in ("true", "1")
        }
        ids = self._ids(self._own_classes(obsolete, ontology))

        def id_of(reference: str) -> str:
            """A reference is an IRI, or a text such as `HP:0001250` or `HP_0001250`."""
            return ids.get(reference) or short_id(reference)

        def rows(role: str) -> list[tuple[str, str]]:
            return [
                (ids[iri], text) for iri, texts in self.values[role].items() if iri in ids for text in texts
            ]

        for mapping in _SKOS_MAPPINGS:
            for id, xref in rows(mapping):
                ontology.add_mapping(id, xref, mapping)
        for iri, id in ids.items():
            name, *other_names = self.values["name"].get(iri) or [_local_name(iri)]
            ontology.names[id] = name
            ontology.exact_synonyms += [(id, text) for text in other_names]
            for xref in self.values["xref"].get(iri, ()):
                ontology.add_xref(id, xref, self.xref_qualifiers.get((iri, xref), ""))
            if not iri.startswith(OBO) and iri != id:
                ontology.add_iri(id, iri)
        ontology.draft.read["classes"] = len(ids)
        ontology.obsolete |= {ids[iri] for iri in obsolete if iri in ids}
        ontology.exact_synonyms += rows("exact synonym")
        ontology.loose_synonyms += rows("loose synonym")
        ontology.definitions += rows("definition")
        ontology.merged += [(id_of(old), id) for id, old in rows("alternative id")]
        ontology.successors += [(id, id_of(new), True) for id, new in rows("replaced by")]
        ontology.successors += [(id, id_of(new), False) for id, new in rows("consider")]
        relas = {relation: self._rela(relation) for relation in {link[2] for link in self.links}}
        # A class that was left out keeps its IRI, or it could be taken for one with the same short id.
        ontology.links += [
            (ids[start], ids.get(end) or (short_id(end) if end.startswith(OBO) else end), relas[relation])
            for start, end, relation in self.links
            if start in ids and not end.startswith((OWL, OBO_IN_OWL))
        ]

    def _own_classes(self, obsolete: Collection[str], ontology: Ontology) -> list[str]:
        """All but OWL's built-in classes, and other OBO ontologies' terms that are only declared here."""
        described = self.values["name"].keys() | {start for start, _, _ in self.links} | set(obsolete)
        classes = [iri for iri in self.classes if not iri.startswith((OWL, OBO_IN_OWL))]
        own = [iri for iri in classes if iri in described or not iri.startswith(OBO)]
        ontology.draft.left_out["classes that are only declared"] = len(classes) - len(own)
        return own

    def _ids(self, classes: list[str]) -> dict[str, str]:
        """Classes whose short ids would be the same keep their full IRIs."""
        stated = self.values["id"]
        short = {iri: stated[iri][0] if iri in stated else short_id(iri) for iri in classes}
        uses = Counter(short.values())
        return {iri: id if uses[id] == 1 else iri for iri, id in short.items()}

    def _rela(self, relation: str) -> str:
        """A property's name, as OBO would have it."""
        if relation == "is_a":
            return relation
        labels = self.values["name"].get(relation, [])
        name = snake_case(labels[0]) if labels else short_id(relation)
        return "part_of" if _PART_OF.fullmatch(name.lower()) else name
