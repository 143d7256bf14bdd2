"""Finding what a user added to umlsim's nodes: relationships, labels and properties."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from umlsim_common.progress import progress
from umlsim_cypher import catalog, storage
from umlsim_cypher.entry import Entry, RunEntry, SetsEntry, TaxonomyEntry, VocabularyEntry
from umlsim_cypher.graph import Row, Runner

NO_LIMIT = 1 << 62

_CONCEPT_KEYS = (
    *("id", "number", "load", "vocabulary", "name", "synonyms", "termSources"),
    *("semanticTypes", "codes", "minorCodes", "treeNumbers"),
)
_SET_KEYS = ("key", "collection", "taxonomy", "number", "id", "name", "unlinked")
_EDGE_KEYS = {
    "SIMILAR_TO": {"run", "measure", "score", "previous", "lcs", "rank"},
    "HAS_MEMBER": {"frequency", "cases", "excluded"},
    "MAPS_TO": {"run", "predicate", "confidence", "justification", "comment"},
    "IS_A": {"taxonomy"},
    "RELATED_TO": {"rel", "rela", "source", "suppressed"},
    "UMLSIM_BECOMES": {"from", "to", "labels", "keys"},
}


class Place(NamedTuple):
    """What one of umlsim's nodes stands for."""

    kind: str
    """`concept`, `definition`, `embedding`, `set` or `entry`."""
    id: str
    """Of its concept or set."""
    detail: str
    """A definition's text, or the key of the entry."""

    @property
    def is_of_concept(self) -> bool:
        return self.kind in ("concept", "definition", "embedding")

    @property
    def is_of_entry(self) -> bool:
        return self.kind not in ("concept", "definition")


@dataclass
class Addition:
    """What a user added to one node."""

    node: str
    """Its element id."""
    place: Place
    links: Counter[str] = field(default_factory=Counter)
    """The relationships, by type."""
    links_once: Counter[str] = field(default_factory=Counter)
    """The same, but one between two concepts is counted only at its start."""
    labels: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)


@dataclass
class Survey:
    additions: list[Addition] = field(default_factory=list)
    annotated_edges: Counter[str] = field(default_factory=Counter)
    """How many of umlsim's own edges have a property of the user's, by type."""
    lookalikes: int = 0
    """RELATED_TO edges beyond the release's count. They cannot be told from the release's."""


def node_pages(
    runner: Runner, vocabulary: VocabularyEntry, entries: Sequence[Entry]
) -> Iterator[dict[str, Place]]:
    """Every node of a vocabulary and of these entries, by element id."""
    entry_page = runner.row("additions/entry_nodes", keys=[entry.key for entry in entries])
    yield _places(entry_page)
    for page in runner.pages("additions/concept_nodes", load=vocabulary.load, limit=storage.PAGE_NODES):
        yield _places(page)
    for collection in catalog.of_kind(entries, SetsEntry):
        for page in runner.pages("additions/set_nodes", key=collection.key, limit=storage.PAGE_NODES):
            yield _places(page)


def _places(page: Row) -> dict[str, Place]:
    return {node: Place(*place) for node, *place in page["nodes"]}


def survey(runner: Runner, vocabulary: VocabularyEntry, entries: Sequence[Entry], auditing: bool) -> Survey:
    """What a user added to a vocabulary and to these entries.

    With `auditing`, which takes longer, umlsim's own edges are checked for edits too.
    """
    known = catalog.entries(runner) + catalog.drafts(runner)
    standard = _standard_labels_and_keys(known)
    options = _edge_marks(vocabulary, known) | {"auditing": auditing, "listing": False, "limit": NO_LIMIT}
    found = Survey()
    relations = 0
    with progress("Finding your own links", vocabulary.concepts) as advance:
        for places in node_pages(runner, vocabulary, entries):
            additions = {node: Addition(node, place) for node, place in places.items()}
            for row in runner.rows("additions/labels_and_keys", nodes=list(places), standard=standard):
                additions[row["node"]].labels = row["labels"]
                additions[row["node"]].keys = row["keys"]
            for row in runner.rows("additions/links", nodes=list(places), **options):
                if row["node"]:
                    additions[row["node"]].links[row["type"]] = row["links"]
                    additions[row["node"]].links_once[row["type"]] = row["once"]
                    continue
                if row["type"] == "RELATED_TO":
                    relations += row["links"]
                if set(row["keys"]) - _EDGE_KEYS.get(row["type"], set()):
                    found.annotated_edges[row["type"]] += row["links"]
            found.additions += [one for one in additions.values() if one.links or one.labels or one.keys]
            advance(sum(place.kind == "concept" for place in places.values()))
    found.lookalikes = max(0, relations - vocabulary.relations)
    return found


def links_at(runner: Runner, vocabulary: VocabularyEntry, nodes: list[str], limit: int) -> list[str]:
    """The element ids of the user's relationships at these nodes. One may come once for each end."""
    marks = _edge_marks(vocabulary, catalog.entries(runner) + catalog.drafts(runner))
    rows = runner.rows("additions/links", nodes=nodes, auditing=False, listing=True, limit=limit, **marks)
    return [link for row in rows for link in row["listed"]]


def property_values(runner: Runner, additions: Sequence[Addition]) -> list[dict[str, Any]]:
    """The user's properties of each node."""
    nodes = [{"node": one.node, "keys": one.keys} for one in additions]
    values = runner.row("additions/values", nodes=nodes)["values"]
    return [dict(zip(one.keys, own, strict=True)) for one, own in zip(additions, values, strict=True)]


def _edge_marks(vocabulary: VocabularyEntry, known: Sequence[Entry]) -> Row:
    """The values by which umlsim's own edges are told from a user's of the same type."""
    return {
        "load": vocabulary.load,
        "runs": [run.stored_name for run in catalog.of_kind(known, RunEntry)],
        "taxonomies": [taxonomy.stored_name for taxonomy in catalog.of_kind(known, TaxonomyEntry)],
        "sources": sorted({kind.partition("|")[0] for kind in vocabulary.relation_kinds}),
    }


def _standard_labels_and_keys(known: Sequence[Entry]) -> Row:
    """The public label and the properties that umlsim gives a node, by its private label or its kind."""
    of_entries = [key for entry in known for key in entry.concept_properties]
    return {
        "UmlsimConcept": {"label": "Concept", "keys": [*_CONCEPT_KEYS, *of_entries]},
        "UmlsimDefinition": {"label": "Definition", "keys": ["text", "source", "place"]},
        "UmlsimEmbedding": {"label": "Embedding", "keys": ["key", "vector"]},
        "UmlsimSet": {"label": "ConceptSet", "keys": list(_SET_KEYS)},
        "UmlsimEntry": None,
        **{entry.kind: {"label": entry.label, "keys": list(entry.node())} for entry in known},
    }
