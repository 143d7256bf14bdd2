"""Finding what a user added to umlsim's nodes: relationships, labels and properties."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import tee
from typing import Any, NamedTuple

from umlsim_common.progress import progress
from umlsim_cypher import catalog, storage
from umlsim_cypher.entry import Entry, RunEntry, SetsEntry, TaxonomyEntry, VectorsEntry, VocabularyEntry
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
    "UMLSIM_BECOMES": {"from", "to", "skipped", "labels", "keys"},
}


class Place(NamedTuple):
    """What one of umlsim's nodes stands for."""

    kind: str
    """`concept`, `definition`, `embedding`, `set` or `entry`."""
    id: str
    """The id of its concept or set."""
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
    """The same, but one between two of the surveyed nodes is counted only at its start."""
    labels: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)


@dataclass
class Survey:
    additions: list[Addition] = field(default_factory=list)
    annotated_edges: Counter[str] = field(default_factory=Counter)
    """How many of umlsim's own edges have a property of the user's, by type."""
    lookalikes: int = 0
    """RELATED_TO edges beyond the release's count: a user's, but indistinguishable from the release's."""
    unshared_types: list[str] = field(default_factory=list)
    """The types of which umlsim has edges here and the user has none. A later search may skip them."""

    def losses(self) -> list[str]:
        """In words, what deleting the surveyed nodes would lose."""
        of_concepts = [one for one in self.additions if one.place.is_of_concept]
        others = [one for one in self.additions if not one.place.is_of_concept]
        counts = {
            "{:,} of your own relationships to the nodes that describe it": _count_links(others),
            "{:,} of your own relationships to its concepts": _count_links(of_concepts) + self.lookalikes,
            "your own labels or properties on {:,} of its concepts": _count_marked(of_concepts),
            "your own labels or properties on {:,} of its sets": _count_marked(others),
            "your own properties on {:,} of its relationships": self.annotated_edges.total(),
        }
        return [loss.format(count) for loss, count in counts.items() if count]


def _count_links(found: Sequence[Addition]) -> int:
    return sum(one.links_once.total() for one in found)


def _count_marked(found: Sequence[Addition]) -> int:
    """A note on an entry's own node is about that entry, and goes with it unasked."""
    return len({one.place.id for one in found if (one.labels or one.keys) and one.place.kind != "entry"})


def node_pages(runner: Runner, entries: Sequence[Entry]) -> Iterator[dict[str, Place]]:
    """Every node of these entries, by element id."""
    keys = [entry.key for entry in entries]
    yield _places(runner.row("additions/entry_nodes", keys=keys))
    for load in {entry.load for entry in entries if isinstance(entry, VocabularyEntry | VectorsEntry)}:
        for page in runner.pages("additions/concept_nodes", load=load, keys=keys, limit=storage.PAGE_NODES):
            yield _places(page)
    for collection in catalog.of_kind(entries, SetsEntry):
        for page in runner.pages("additions/set_nodes", key=collection.key, limit=storage.PAGE_NODES):
            yield _places(page)


def _places(page: Row) -> dict[str, Place]:
    return {node: Place(*place) for node, *place in page["nodes"]}


def survey(runner: Runner, entries: Sequence[Entry], skipped: Sequence[str] | None = None) -> Survey:
    """What a user added to the nodes of an entry and its dependants, and to umlsim's edges there.

    A quick second look passes the first one's `unshared_types` as `skipped`, and finds only `additions`.
    """
    known = catalog.entries(runner) + catalog.drafts(runner)
    standard = _standard_labels_and_keys(known)
    options: Row = {
        "auditing": skipped is None,
        "skipped": list(skipped or ()),
        "listing": False,
        "limit": NO_LIMIT,
        "keys": [entry.key for entry in entries],
    }
    vocabularies = catalog.of_kind(entries, VocabularyEntry)
    pages, same_pages = tee(node_pages(runner, entries))
    batches = ({"nodes": list(places)} for places in same_pages)
    links = runner.each("additions/links", batches, **options, **_own_edge_values(known))
    found = Survey()
    ours: Counter[str] = Counter()
    with progress("Finding your own links", sum(one.concepts for one in vocabularies) or None) as advance:
        for places, page in zip(pages, links, strict=True):
            additions = {node: Addition(node, place) for node, place in places.items()}
            for row in runner.rows("additions/labels_and_keys", nodes=list(places), standard=standard):
                additions[row["node"]].labels = row["labels"]
                additions[row["node"]].keys = row["keys"]
            for group in page["groups"]:
                if group["node"]:
                    additions[group["node"]].links[group["type"]] = group["links"]
                    additions[group["node"]].links_once[group["type"]] = group["once"]
                    continue
                ours[group["type"]] += group["links"]
                if set(group["keys"]) - _EDGE_KEYS.get(group["type"], set()):
                    found.annotated_edges[group["type"]] += group["links"]
            found.additions += [one for one in additions.values() if one.links or one.labels or one.keys]
            advance(sum(place.kind == "concept" for place in places.values()))
    found.lookalikes = max(0, ours["RELATED_TO"] - sum(one.relations for one in vocabularies))
    found.unshared_types = sorted(ours.keys() - {kind for one in found.additions for kind in one.links})
    return found


def links_at(runner: Runner, nodes: list[str], skipped: list[str], limit: int) -> list[str]:
    """The element ids of the user's relationships at these nodes. One may come once for each end."""
    marks = _own_edge_values(catalog.entries(runner) + catalog.drafts(runner))
    options = {"auditing": False, "skipped": skipped, "listing": True, "limit": limit, "keys": []}
    groups = runner.row("additions/links", nodes=nodes, **options, **marks)["groups"]
    return [link for group in groups for link in group["listed"]]


def property_values(runner: Runner, additions: Sequence[Addition]) -> list[dict[str, Any]]:
    """The user's properties of each node."""
    nodes = [{"node": one.node, "keys": one.keys} for one in additions]
    values = runner.row("additions/values", nodes=nodes)["values"]
    return [dict(zip(one.keys, own, strict=True)) for one, own in zip(additions, values, strict=True)]


def _own_edge_values(known: Sequence[Entry]) -> Row:
    """The property values that distinguish umlsim's own edges from a user's edges of the same type."""
    return {
        "runs": [run.stored_name for run in catalog.of_kind(known, RunEntry)],
        "taxonomies": [taxonomy.stored_name for taxonomy in catalog.of_kind(known, TaxonomyEntry)],
        "collections": {sets.key: sets.load for sets in catalog.of_kind(known, SetsEntry)},
        "sources": {
            vocabulary.load: sorted({kind.partition("|")[0] for kind in vocabulary.relation_kinds})
            for vocabulary in catalog.of_kind(known, VocabularyEntry)
        },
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
