"""The kinds of thing that umlsim stores. Each is one frozen dataclass, and one node in Neo4j's catalog.

A field is a property of the node, in camel case. Fields have defaults because a draft is written before
its numbers are known, and because nodes of earlier versions lack the newer properties.
"""

import json
import re
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, ClassVar, NamedTuple, Self, TypedDict

ROOT_NAME = "(root)"
"""The name of the concept that a taxonomy adds above several top concepts."""

KINDS: dict[str, type["Entry"]] = {}
"""Every subclass of `Entry`, by its `kind`."""


def new_key() -> str:
    return uuid.uuid4().hex[:16]


def _property_name(field_name: str) -> str:
    return re.sub(r"_(\w)", lambda match: match[1].upper(), field_name)


class DeleteStep(NamedTuple):
    """A paged query that deletes part of an entry's data. It takes `$limit` besides these parameters."""

    query: str
    parameters: Mapping[str, Any]
    deletes_nodes: bool = False
    """Nodes carry texts and vectors, so fewer of them fit in one transaction."""


class ChildFields(TypedDict):
    name: str
    vocabulary: str
    load: str
    taxonomy: str
    needs: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One stored thing. Its `key` is never reused, so whatever is cached under it cannot go stale."""

    kind: ClassVar[str]
    label: ClassVar[str]
    """The node's public label."""
    columns: ClassVar[tuple[str, ...]]
    """The fields that its listing shows, between the name and the time of creation."""
    has_global_name: ClassVar[bool] = False
    """Whether its name is unique in the database, and not only in its taxonomy."""
    in_snapshot: ClassVar[bool] = True
    """Whether scores can depend on it, so that a change to it outdates its taxonomy's snapshot."""
    stored_by_name: ClassVar[bool] = False
    """Whether its data is marked with its name instead of its key. A replacement is then written under a
    temporary name, and copied once the old data is gone."""
    has_edges: ClassVar[bool] = False
    """Whether that data includes edges. These need the queries `KIND/starts`, `copy/KIND`, `sweep/KIND`."""
    rename_query: ClassVar[str | None] = None
    """A paged query that gives its data the `$name`. Data that is found by its `$key` needs no copy."""

    name: str
    vocabulary: str
    load: str
    """The key of its vocabulary's entry."""
    taxonomy: str = ""
    needs: Sequence[str] = ()
    """The keys of the entries that it was made from. It is removed with any of them."""
    key: str = field(default_factory=new_key)
    created: str = field(default_factory=lambda: datetime.now(UTC).isoformat())
    stored_as: str | None = None
    """The temporary name on its data, if it has one."""
    erased: bool | None = None
    """Set by umlsim 0.1 on a draft whose data was already deleted, and whose name another entry now uses."""

    def __init_subclass__(cls) -> None:
        KINDS[cls.kind] = cls

    def __str__(self) -> str:
        return f"{self.noun()} {self.name!r}"

    @classmethod
    def noun(cls) -> str:
        """What messages call this kind."""
        return cls.kind

    @classmethod
    def from_node(cls, node: Mapping[str, Any]) -> Self:
        values = {}
        for one in fields(cls):
            value = node.get(_property_name(one.name))
            if value is not None:
                values[one.name] = json.loads(value) if one.default_factory is dict else value
        return cls(**values)

    def node(self) -> dict[str, Any]:
        """The node's properties. Neo4j cannot store a map, so a mapping becomes JSON."""
        node: dict[str, Any] = {"kind": self.kind}
        for one in fields(self):
            value = getattr(self, one.name)
            if isinstance(value, Mapping):
                value = json.dumps(dict(value))
            node[_property_name(one.name)] = list(value) if isinstance(value, tuple) else value
        return node

    def child_fields(self, name: str, *needs: str) -> ChildFields:
        """The common fields of a new entry that is made from this one, and from the keys in `needs`."""
        return {
            "name": name,
            "vocabulary": self.vocabulary,
            "load": self.load,
            "taxonomy": self.taxonomy,
            "needs": (self.key, *needs),
        }

    def listing_row(self) -> dict[str, object]:
        row = {column: getattr(self, column) for column in ("name", *self.columns)}
        joined = {column: ", ".join(cell) for column, cell in row.items() if isinstance(cell, list | tuple)}
        return row | joined | {"created": f"{self.created[:10]} {self.created[11:16]} UTC"}

    @property
    def is_the_users(self) -> bool:
        """Whether a user supplied it or asked to keep it. Removing it with another entry needs consent."""
        return True

    @property
    def is_built_in(self) -> bool:
        """Whether it is part of its taxonomy, and cannot be dropped alone."""
        return False

    @property
    def scope(self) -> str:
        """The taxonomy within which its name is unique; empty for the whole database."""
        return "" if self.has_global_name else self.taxonomy

    @property
    def full_name(self) -> tuple[str, str, str]:
        """No two entries in use share this."""
        return self.kind, self.name, self.scope

    @property
    def stored_name(self) -> str:
        """The name on its edges and properties: its own, or a temporary one while it replaces another."""
        return self.stored_as or self.name

    @property
    def storage_address(self) -> tuple[str, str, str, str]:
        """Identifies data that is stored by name. No two entries or drafts may write to one address."""
        return self.kind, self.stored_name, self.scope, self.load

    @property
    def edge_kind(self) -> str:
        """The `KIND` in the names of the queries for its edges."""
        return self.kind

    @property
    def edge_address(self) -> dict[str, str]:
        """The parameters by which those queries find its edges."""
        return {"load": self.load, "name": self.stored_name}

    @property
    def concept_properties(self) -> list[str]:
        """The keys of the properties that it sets on concepts."""
        return []

    @property
    def delete_steps(self) -> list[DeleteStep]:
        """How to delete the nodes and edges that are marked with its key."""
        return []


def _delete_attached_nodes(load: str, vectors_key: str | None) -> list[DeleteStep]:
    """Delete one set of vectors or, with no key, all definitions and vectors of a vocabulary."""
    parameters = {"load": load, "vectors": vectors_key}
    return [
        DeleteStep("sweep/part_links", parameters),
        DeleteStep("sweep/parts", parameters, deletes_nodes=True),
    ]


_TRAITS_IN_0_1: dict[str, dict[str, Any]] = {
    "umls": {"isMetathesaurus": True},
    "snomed": {"extraGlossItems": ["RO", "LINKNAME"]},
    "mesh": {"extraGlossItems": ["RO"]},
    "obo": {"extraGlossItems": ["RO"], "codesAreXrefs": True},
}
"""umlsim 0.1 stored only the name of a vocabulary's format, which implied these."""


@dataclass(frozen=True, kw_only=True)
class VocabularyEntry(Entry):
    """A loaded release. `umlsim_loader.release.Release` explains the fields that the two share."""

    kind = "vocabulary"
    label = "Vocabulary"
    columns = ("format", "version", "concepts", "relations")

    format: str = ""
    version: str = ""
    files: Sequence[str] = ()
    concepts: int = 0
    relations: int = 0
    numbers: int = 0
    """How many concept numbers there are: one for each concept, and one reserved for `root`."""
    root: str = ""
    """The id of the concept that a taxonomy adds if the release has several top concepts."""
    root_number: int = 0
    relation_kinds: Sequence[str] = ()
    """Each distinct `source|rel|rela` among the relations that are not suppressed."""
    graded_codes: bool = False
    """Whether concepts' `minorCodes` can be trusted. umlsim 0.1 chose them by id order for ontologies."""
    has_tree_numbers: bool = False
    """Whether its concepts have MeSH's `treeNumbers`."""
    source_concepts: Mapping[str, str] = field(default_factory=dict)
    inverse_relas: Mapping[str, str] = field(default_factory=dict)
    type_definitions: Mapping[str, str] = field(default_factory=dict)
    is_metathesaurus: bool = False
    codes_are_xrefs: bool = False
    extra_gloss_items: Sequence[str] = ()
    read_sources: Sequence[str] = ()
    read_languages: Sequence[str] = ()
    read_suppressed: bool | None = None
    """The filters that the release was read with. This one is None where they were not recorded."""
    earlier_versions: Sequence[str] = ()
    """The releases that it was upgraded from, oldest first."""

    @classmethod
    def new(cls, name: str) -> Self:
        key = new_key()
        return cls(name=name, vocabulary=name, load=key, key=key)

    @classmethod
    def from_node(cls, node: Mapping[str, Any]) -> Self:
        return super().from_node({**_TRAITS_IN_0_1.get(node.get("format", ""), {}), **node})

    @property
    def needs_reload_for_tree_numbers(self) -> bool:
        """umlsim 0.1 read MeSH's tree numbers without storing them."""
        return self.format == "mesh" and not self.has_tree_numbers

    def new_taxonomy(self, name: str) -> "TaxonomyEntry":
        return TaxonomyEntry(name=name, vocabulary=self.name, load=self.load, taxonomy=name, needs=[self.key])

    @property
    def delete_steps(self) -> list[DeleteStep]:
        parameters = {"load": self.load}
        return [
            *_delete_attached_nodes(self.load, None),
            DeleteStep("sweep/outgoing", parameters),
            DeleteStep("sweep/incoming", parameters),
            DeleteStep("sweep/vocabulary", parameters, deletes_nodes=True),
            DeleteStep("sweep/retired", parameters),
        ]


@dataclass(frozen=True, kw_only=True)
class TaxonomyEntry(Entry):
    """A hierarchy selected from a vocabulary's relations, stored as IS_A edges and depths."""

    kind = "taxonomy"
    label = "Taxonomy"
    columns = ("vocabulary", "sources", "relations", "relas", "concepts", "edges", "depth", "dropped_edges")
    has_global_name = True
    stored_by_name = True
    has_edges = True

    sources: Sequence[str] = ()
    relations: Sequence[str] = ()
    relas: Sequence[str] = ()
    root: str = ""
    concepts: int = 0
    edges: int = 0
    depth: int = 0
    dropped_edges: Sequence[str] = ()
    """The edges that were left out to break cycles, as `child -> parent`."""
    checksum: str = ""
    """A checksum of the IS_A edges, to detect edits by hand."""
    chosen: bool = False
    """Whether a user made it the default."""
    since: str = ""
    """When a taxonomy of this name was first built. If none is chosen, the oldest is the default."""

    def listing_row(self) -> dict[str, object]:
        return super().listing_row() | {"dropped_edges": len(self.dropped_edges)}

    @property
    def is_the_users(self) -> bool:
        return False

    @property
    def depth_properties(self) -> list[str]:
        return [f"{self.stored_name}.depth", f"{self.stored_name}.mindepth"]

    @property
    def shortcut_properties(self) -> list[str]:
        """These make the saved queries faster. A taxonomy built by umlsim 0.1 lacks them."""
        return [f"{self.stored_name}.ancestors", f"{self.stored_name}.branch"]

    @property
    def concept_properties(self) -> list[str]:
        return self.depth_properties + self.shortcut_properties


@dataclass(frozen=True, kw_only=True)
class IcEntry(Entry):
    """Information content, stored as a property of each concept."""

    kind = "ic"
    label = "InformationContent"
    columns = ("source", "smooth", "concepts")
    stored_by_name = True

    source: str = ""
    smooth: bool | None = None
    concepts: int = 0
    built_in: bool = False

    @classmethod
    def noun(cls) -> str:
        return "IC"

    @property
    def is_the_users(self) -> bool:
        is_from_corpus = len(self.needs) > 1
        return not (self.built_in or is_from_corpus)

    @property
    def is_built_in(self) -> bool:
        return self.built_in

    @property
    def property_key(self) -> str:
        return f"{self.taxonomy}.ic.{self.stored_name}"

    @property
    def concept_properties(self) -> list[str]:
        return [self.property_key]


@dataclass(frozen=True, kw_only=True)
class CorpusEntry(Entry):
    """Counts from documents, stored in a folder named after the key."""

    kind = "corpus"
    label = "Corpus"
    columns = ("documents", "years")

    documents: int = 0
    years: str = ""
    files: int = 0
    window: int = 1
    stem: bool = False


@dataclass(frozen=True, kw_only=True)
class GlossEntry(Entry):
    """Settings that say which text stands for a concept. It has no other data."""

    kind = "gloss"
    label = "Gloss"
    columns = ("sources", "items", "stem")

    items: Sequence[str] = ()
    sources: Sequence[str] = ()
    relas: Sequence[str] = ()
    stem: bool = False
    pipeline: str = ""
    """The text pipeline, as JSON."""


@dataclass(frozen=True, kw_only=True)
class MatrixEntry(Entry):
    """A word co-occurrence matrix of UMLS::Similarity, stored in a folder named after the key."""

    kind = "matrix"
    label = "WordMatrix"
    columns = ("words", "cells")

    words: int = 0
    cells: int = 0


@dataclass(frozen=True, kw_only=True)
class VectorsEntry(Entry):
    """Concept vectors, stored in a folder named after the key, and as nodes under a vector index."""

    kind = "vectors"
    label = "Vectors"
    columns = ("source", "revision", "dimensions", "concepts")

    source: str = ""
    dimensions: int = 0
    concepts: int = 0
    index: str = ""
    """The name of the vector index."""
    learnt: bool = False
    """Whether umlsim trained them, and so can make them again."""
    model: str = ""
    """The name or folder of the neural encoder that made them, if it can be loaded from one."""
    revision: str = ""
    """That model's commit on the hub, or a digest of its folder."""

    @property
    def is_the_users(self) -> bool:
        return not self.learnt

    @property
    def delete_steps(self) -> list[DeleteStep]:
        return _delete_attached_nodes(self.load, self.key)


@dataclass(frozen=True, kw_only=True)
class SetsEntry(Entry):
    """A collection of sets, stored as ConceptSet nodes that are marked with its key."""

    kind = "sets"
    label = "SetCollection"
    columns = ("format", "source", "aspect", "evidence", "sets", "members")
    stored_by_name = True
    rename_query = "sets/rename"

    format: str = ""
    """What it was read from, as in `umlsim.io.annotations.Annotations`."""
    source: str = ""
    aspect: str = ""
    evidence: Sequence[str] = ()
    sets: int = 0
    members: int = 0
    """How many HAS_MEMBER edges it has."""

    @classmethod
    def noun(cls) -> str:
        return "collection"

    @property
    def delete_steps(self) -> list[DeleteStep]:
        return [
            DeleteStep("sweep/set_links", {"key": self.key}),
            DeleteStep("sweep/sets", {"key": self.key}, deletes_nodes=True),
        ]


@dataclass(frozen=True, kw_only=True)
class RunEntry(Entry):
    """Scores stored as SIMILAR_TO edges, or mappings stored as MAPS_TO edges."""

    kind = "run"
    label = "Run"
    columns = ("taxonomy", "version", "options", "edges", "how")
    has_global_name = True
    in_snapshot = False
    stored_by_name = True
    has_edges = True

    measures: Sequence[str] = ()
    options: Sequence[str] = ()
    """Each measure with all its options spelt out."""
    version: str = ""
    """The version of the vocabulary's release."""
    edges: int = 0
    how: str = ""
    """The call that made it, as JSON."""
    umlsim: str = ""
    """The version of umlsim that made it."""
    digest: str = ""
    """A hash of the settings and scores, to recognise a repeated run."""
    earlier_versions: Sequence[str] = ()
    """The releases that it was scored in before, oldest first. Its folder has their scores."""
    sets: str | None = None
    """If its edges join sets and not concepts: the key of the collection that they start from."""
    object_load: str | None = None
    """If its edges are MAPS_TO: the key of the vocabulary that they lead to."""

    @property
    def edge_kind(self) -> str:
        if self.object_load:
            return "mapping"
        return "set_run" if self.sets else self.kind

    @property
    def edge_address(self) -> dict[str, str]:
        return {"key": self.sets, "name": self.stored_name} if self.sets else super().edge_address

    def listing_row(self) -> dict[str, object]:
        how = f"{self.how[:200]}…" if len(self.how) > 200 else self.how
        return super().listing_row() | {"how": how}
