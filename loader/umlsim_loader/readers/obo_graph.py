"""OBO Graph JSON, as OBO ontologies publish it beside their OBO and OWL files."""

from collections.abc import Sequence
from typing import Literal

import webencodings
from pydantic import BaseModel, Field, ValidationError

from umlsim_common.errors import InputError
from umlsim_common.files import MB, InputFile, whole_contents
from umlsim_common.progress import progress
from umlsim_loader.readers.axioms import ANNOTATIONS, OBO_IN_OWL, Axioms
from umlsim_loader.readers.ontology import Ontology, sole_file
from umlsim_loader.readers.tables import refuse_filters
from umlsim_loader.release import ReadOptions, Release

TITLE = "OBO Graph JSON"
MAX_BYTES = 512 * MB
"""JSON is parsed whole, which takes several times its size in memory."""


class _Qualifier(BaseModel):
    val: str = ""


class _Qualifiers(BaseModel):
    values: list[_Qualifier] = Field(default=[], alias="basicPropertyValues")


class _Value(BaseModel):
    pred: str = ""
    val: str = ""
    meta: _Qualifiers | None = None


class _Meta(BaseModel):
    version: str = ""
    deprecated: bool = False
    definition: _Value | None = None
    synonyms: list[_Value] = []
    xrefs: list[_Value] = []
    values: list[_Value] = Field(default=[], alias="basicPropertyValues")


class _Node(BaseModel):
    id: str = Field(min_length=1)
    lbl: str | None = None
    type: Literal["CLASS", "PROPERTY", "INDIVIDUAL"] | None = None
    meta: _Meta | None = None


class _Edge(BaseModel):
    sub: str
    pred: str
    obj: str


class _Restriction(BaseModel):
    relation: str = Field(alias="propertyId")
    filler: str = Field(alias="fillerId")


class _LogicalDefinition(BaseModel):
    defined: str = Field(alias="definedClassId")
    genera: list[str] = Field(default=[], alias="genusIds")
    restrictions: list[_Restriction | None] = []

    def links(self) -> list[tuple[str, str, str]]:
        differentiae = [(self.defined, one.filler, one.relation) for one in self.restrictions if one]
        return [(self.defined, genus, "is_a") for genus in self.genera] + differentiae


class _OboGraph(BaseModel):
    id: str = ""
    meta: _Meta | None = None
    nodes: list[_Node] = []
    edges: list[_Edge] = []
    definitions: list[_LogicalDefinition] = Field(default=[], alias="logicalDefinitionAxioms")


class _Document(BaseModel):
    graphs: list[_OboGraph] = Field(min_length=1)


def recognises(file: InputFile) -> bool:
    return file.opening.lstrip().startswith("{") and '"graphs"' in file.opening


def read(files: Sequence[InputFile], options: ReadOptions) -> Release:
    file = sole_file(files)
    with progress("Reading OBO Graph JSON", None):
        graphs = _parse(file).graphs
    main = graphs[0]  # any others are what it imports
    ontology = Ontology("json", main.id or file.name, main.meta.version if main.meta else "")
    refuse_filters(TITLE, ontology.draft.source, options)
    axioms = Axioms()
    axioms.links = [(edge.sub, edge.obj, edge.pred) for graph in graphs for edge in graph.edges]
    with_parent = axioms.with_parent()
    for definition in (one for graph in graphs for one in graph.definitions):
        if definition.defined not in with_parent:
            axioms.links += definition.links()
    nodes = [node for graph in graphs for node in graph.nodes]
    # Where types are stated, a node with none is often an undeclared property, a subset or an author.
    has_types = any(node.type == "CLASS" for node in nodes)
    in_hierarchy = {iri for start, end, kind in axioms.links if kind == "is_a" for iri in (start, end)}
    for node in nodes:
        if node.type == "CLASS" or (not node.type and (not has_types or node.id in in_hierarchy)):
            axioms.classes[node.id] = None
        _add_annotations(axioms, node)
    axioms.add_to(ontology)
    return ontology.finish()


def _parse(file: InputFile) -> _Document:
    [(_, content)] = whole_contents([file], MAX_BYTES)
    try:
        return _Document.model_validate_json(webencodings.decode(content, "utf-8", "strict")[0])
    except UnicodeDecodeError as error:
        raise file.error(content.count(b"\n", 0, error.start) + 1, "not UTF-8. Save it as UTF-8.") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        where = f", at {place[1:]}:" if place else " is cut short or damaged."
        raise InputError(f"{file}{where} {first['msg']}.") from error


def _add_annotations(axioms: Axioms, node: _Node) -> None:
    meta = node.meta or _Meta()
    annotations = [
        ("name", node.lbl or ""),
        ("definition", meta.definition.val if meta.definition else ""),
        ("deprecated", "true" if meta.deprecated else ""),
        *((ANNOTATIONS.get(OBO_IN_OWL + one.pred, "loose synonym"), one.val) for one in meta.synonyms),
        *(("xref", one.val) for one in meta.xrefs),
        *((ANNOTATIONS[one.pred], one.val) for one in meta.values if one.pred in ANNOTATIONS),
    ]
    for role, text in annotations:
        if text.strip():
            axioms.values[role][node.id].append(text.strip())
    for xref in meta.xrefs:
        if xref.meta:
            axioms.xref_qualifiers[node.id, xref.val] = " ".join(one.val for one in xref.meta.values)
