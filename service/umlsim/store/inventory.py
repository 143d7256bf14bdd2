"""Listing and dropping what the database holds."""

import pandas as pd

from umlsim_common.errors import InputError, NotFound
from umlsim_cypher import catalog
from umlsim_cypher.change import changing
from umlsim_cypher.graph import Graph

LISTED = {
    "vocabulary": ["format", "version", "concepts", "relations"],
    "taxonomy": ["vocabulary", "sources", "relations", "relas", "concepts", "edges", "depth", "droppedEdges"],
    "ic": ["source", "smooth", "concepts"],
    "corpus": ["documents", "years"],
    "gloss": ["sources", "items", "stem"],
    "matrix": ["words", "cells"],
    "vectors": ["source", "dimensions", "concepts"],
    "run": ["taxonomy", "version", "options", "edges", "how"],
}
"""The columns of each kind's listing, between its name and when it was made."""


def check_registered(kind: str) -> None:
    """Refuse what is not a kind of thing that is registered with a taxonomy."""
    if kind not in LISTED:
        raise NotFound.among("kind", kind, ["ic", "corpus", "gloss", "matrix", "vectors"])


def listing(graph: Graph, kind: str, taxonomy: str | None = None) -> pd.DataFrame:
    def cell(column: str, value: object) -> object:
        if column == "how" and len(text := str(value)) > 200:  # the node has all the candidates
            return f"{text[:200]}…"
        if not isinstance(value, list):
            return value
        return len(value) if column == "droppedEdges" else ", ".join(map(str, value))

    columns = ["name", *LISTED[kind], "created"]
    nodes = [entry.node() for entry in catalog.entries(graph, kind) if taxonomy in (None, entry.taxonomy)]
    frame = pd.DataFrame(
        [[cell(column, node.get(column)) for column in columns] for node in nodes], columns=columns
    )
    frame["created"] = [f"{node['created'][:10]} {node['created'][11:16]} UTC" for node in nodes]
    return frame.rename(columns={"droppedEdges": "dropped_edges"})


def default_taxonomy(graph: Graph) -> str | None:
    """The one that was chosen, or else the first one built."""
    taxonomies = catalog.entries(graph, "taxonomy")
    return (
        min(taxonomies, key=lambda t: (not t.details["chosen"], t.details["since"])).name
        if taxonomies
        else None
    )


def drop(graph: Graph, kind: str, name: str, taxonomy: str | None = None, force: bool = False) -> None:
    with changing(graph, force) as change:
        entry = catalog.pick((e for e in change.existing if taxonomy in (None, e.taxonomy)), kind, name)
        if entry.details.get("builtIn"):
            raise InputError(f"The {entry} is part of its taxonomy, and cannot be dropped alone.")
        change.remove(entry)
