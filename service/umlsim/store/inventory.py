"""Listing and dropping what the database holds."""

import pandas as pd

from umlsim_common.errors import InputError, NotFound
from umlsim_cypher import catalog
from umlsim_cypher.change import changing
from umlsim_cypher.entry import KINDS, TaxonomyEntry, VocabularyEntry
from umlsim_cypher.graph import Graph


def check_registered(kind: str) -> None:
    """Refuse an unknown kind, and offer those that are registered with a taxonomy."""
    if kind not in KINDS:
        offered = [
            name for name, one in KINDS.items() if not one.has_global_name and one is not VocabularyEntry
        ]
        raise NotFound.among("kind", kind, offered)


def listing(graph: Graph, kind: str, taxonomy: str | None = None) -> pd.DataFrame:
    entries = catalog.entries(graph, KINDS[kind])
    rows = [entry.listing_row() for entry in entries if taxonomy in (None, entry.taxonomy)]
    return pd.DataFrame(rows, columns=["name", *KINDS[kind].columns, "created"])


def default_taxonomy(graph: Graph) -> str | None:
    """The one that was chosen, or else the first one built."""
    taxonomies = catalog.entries(graph, TaxonomyEntry)
    return min(taxonomies, key=lambda one: (not one.chosen, one.since)).name if taxonomies else None


def drop(graph: Graph, kind: str, name: str, taxonomy: str | None = None, force: bool = False) -> None:
    with changing(graph, force) as change:
        entry = catalog.pick(
            (e for e in change.existing if taxonomy in (None, e.taxonomy)), KINDS[kind], name
        )
        if entry.is_built_in:
            raise InputError(f"The {entry} is part of its taxonomy, and cannot be dropped alone.")
        change.remove(entry)
