"""OWL as RDF/XML or Turtle: asserted subclasses and simple restrictions. Nothing is inferred or imported."""

from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import Literal, NamedNode, Quad

from umlsim_common.files import InputFile
from umlsim_common.progress import progress
from umlsim_loader.readers import rdf
from umlsim_loader.readers.axioms import ANNOTATIONS, OBO_IN_OWL, OWL, RDFS, Axioms
from umlsim_loader.readers.ontology import Ontology, sole_file
from umlsim_loader.readers.rdf import RDF
from umlsim_loader.readers.tables import refuse_filters
from umlsim_loader.release import ReadOptions, Release

TITLE = "OWL (RDF/XML or Turtle)"

TYPE = f"{RDF}type"
SUBCLASS_OF = f"{RDFS}subClassOf"
EQUIVALENT_CLASS = f"{OWL}equivalentClass"
XREF_SOURCE = f"{OBO_IN_OWL}source"
BLANK = "_:"
_CLASSES = {f"{OWL}Class", f"{RDFS}Class"}
_MANY_VALUED = (SUBCLASS_OF, EQUIVALENT_CLASS, XREF_SOURCE)
_SINGLE_VALUED = {
    *(f"{OWL}{name}" for name in ("onProperty", "someValuesFrom", "intersectionOf", "imports")),
    *(f"{OWL}{name}" for name in ("annotatedSource", "annotatedTarget", "versionIRI", "versionInfo")),
    f"{RDF}first",
    f"{RDF}rest",
}
_TEXT_ROLES = ("exact synonym", "loose synonym", "definition", "xref")


def recognises(file: InputFile) -> bool:
    return rdf.is_xml(file) or rdf.is_turtle(file)


def read(files: Sequence[InputFile], options: ReadOptions) -> Release:
    file = sole_file(files)
    with progress("Reading OWL", file.size) as advance:
        graph = _Graph(rdf.triples(file, advance))
    version = graph.value(graph.iri, f"{OWL}versionInfo") or graph.value(graph.iri, f"{OWL}versionIRI")
    ontology = Ontology("owl", graph.iri if graph.iri.startswith("http") else file.name, version)
    refuse_filters("OWL", ontology.draft.source, options)
    left_out = ontology.draft.left_out
    left_out["imports (never fetched)"] = graph.imports
    left_out["superclasses that are not a class or a simple restriction"] = graph.add_links()
    graph.resolve_labelled_nodes()
    graph.add_xref_qualifiers()
    graph.axioms.add_to(ontology)
    if not rdf.is_xml(file):
        ontology.check_complete(file)
    return ontology.finish()


class _Graph:
    """The triples that matter. A node is its IRI, or `_:` and a blank node's label."""

    def __init__(self, triples: Iterable[Quad]) -> None:
        self.axioms = Axioms()
        self.iri = ""
        self.imports = 0
        self._single: dict[tuple[str, str], str] = {}
        self._many: dict[str, list[tuple[str, str]]] = {predicate: [] for predicate in _MANY_VALUED}
        foreign: list[tuple[str, str, str]] = []
        for triple in triples:
            predicate = triple.predicate.value
            role = ANNOTATIONS.get(predicate)
            if not (role or predicate == TYPE or predicate in _SINGLE_VALUED or predicate in self._many):
                continue
            subject = _node(triple.subject)
            term = triple.object
            value = _node(term)
            if not value:
                continue
            if not role:
                self._add_structure(subject, predicate, value)
            elif isinstance(term, Literal) and not (term.language or "en").startswith("en"):
                foreign.append((role, subject, value))
            else:
                self.axioms.values[role][subject].append(value)
        for role, subject, value in foreign:  # last, so that an English label is the name
            self.axioms.values[role][subject].append(value)

    def _add_structure(self, subject: str, predicate: str, value: str) -> None:
        if predicate in self._many:
            self._many[predicate].append((subject, value))
        elif predicate == f"{OWL}imports":
            self.imports += 1
        elif predicate != TYPE:
            self._single[subject, predicate] = value
        elif value in _CLASSES and not subject.startswith(BLANK):
            self.axioms.classes[subject] = None
        elif value == f"{OWL}DeprecatedClass":
            self.axioms.values["deprecated"][subject].append("true")
        elif value == f"{OWL}Ontology":
            self.iri = self.iri or subject

    def value(self, subject: str, predicate: str) -> str:
        return self._single.get((subject, predicate), "")

    def add_links(self) -> int:
        """Turn superclass expressions into links. Returns how many had no such form."""
        skipped = 0
        for start, expression in self._many[SUBCLASS_OF]:
            if not start.startswith(BLANK):
                self.axioms.classes[start] = None
                links = list(self._links_of(start, expression))
                self.axioms.links += links
                skipped += not links
        superclasses = [end for _, end, relation in self.axioms.links if relation == "is_a"]
        # A superclass need not be declared as a class.
        self.axioms.classes |= {end: None for end in superclasses if end in self.axioms.values["name"]}
        # A class that is only defined, as in NCIt, would otherwise have no place in the hierarchy.
        with_parent = self.axioms.with_parent()
        for start, expression in self._many[EQUIVALENT_CLASS]:
            if start not in with_parent and expression.startswith(BLANK):
                self.axioms.links += self._links_of(start, expression)
        return skipped

    def _links_of(self, start: str, expression: str) -> Iterator[tuple[str, str, str]]:
        """The links in a class expression: a named class, `property some class`, or their intersection."""
        pending = [expression]
        seen = set()
        while pending:
            node = pending.pop()
            if node in seen or node in ("", f"{RDF}nil"):
                continue
            seen.add(node)
            relation = self.value(node, f"{OWL}onProperty")
            filler = self.value(node, f"{OWL}someValuesFrom")
            if not node.startswith(BLANK):
                yield start, node, "is_a"
            elif relation and filler and not any(part.startswith(BLANK) for part in (relation, filler)):
                yield start, filler, relation
            else:
                pending += [
                    self.value(node, p) for p in (f"{OWL}intersectionOf", f"{RDF}first", f"{RDF}rest")
                ]

    def resolve_labelled_nodes(self) -> None:
        """Older files give a synonym or a definition as a node, whose label is the text."""
        labels = self.axioms.values["name"]
        for role in _TEXT_ROLES:
            for values in self.axioms.values[role].values():
                resolved = (labels[value][0] if value in labels else value for value in values)
                values[:] = [text for text in resolved if not text.startswith(BLANK)]

    def add_xref_qualifiers(self) -> None:
        """Mondo grades a cross-reference in an axiom about it."""
        for axiom, source in self._many[XREF_SOURCE]:
            annotated = self.value(axiom, f"{OWL}annotatedSource"), self.value(axiom, f"{OWL}annotatedTarget")
            self.axioms.xref_qualifiers[annotated] += f" {source}"


def _node(term: object) -> str:
    return term.value.strip() if isinstance(term, NamedNode | Literal) else str(term)
