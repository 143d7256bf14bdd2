"""Paging through, copying and deleting an entry's data in the graph, one page per transaction.

An entry that has its own nodes marks them with its key. Other entries store edges or properties on a
vocabulary's concepts, marked with the entry's name. A kind with such edges has the queries `KIND/starts`,
`copy/KIND` and `sweep/KIND`.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from umlsim_cypher import vectors
from umlsim_cypher.entry import Entry, VectorsEntry
from umlsim_cypher.graph import Row, Runner, map_ahead
from umlsim_cypher.writer import Writer

PAGE_ROWS = 10_000
"""Edges, or concepts whose properties change, in one transaction."""
PAGE_NODES = 2_000
"""Nodes deleted in one transaction. Fewer than edges, because nodes carry texts and vectors."""
STARTS_AT_ONCE = 100_000


def read_edges(runner: Runner, query: str, entry: Entry) -> Iterator[list[Row]]:
    """Run a paged query over an entry's edges. Yields the pages of each group of starts, by id."""
    return map_ahead(partial(_edge_pages, runner, query, entry), _starts(runner, entry))


def _change_edges(writer: Writer, query: str, entry: Entry, **parameters: Any) -> None:
    for ids in _starts(writer, entry):
        _edge_pages(writer, query, entry, ids, **parameters)


def _edge_pages(runner: Runner, query: str, entry: Entry, ids: list[str], **parameters: Any) -> list[Row]:
    """The query takes `$ids`, `$after` and `$limit`, and its last page has a null `last`."""
    pages = []
    after = ""
    while after is not None:
        pages.append(
            runner.row(query, ids=ids, after=after, limit=PAGE_ROWS, **entry.edge_address, **parameters)
        )
        after = pages[-1]["last"]
    return pages


def _starts(runner: Runner, entry: Entry) -> Iterator[list[str]]:
    """The ids of the edges' start nodes, in groups with at most about one page of edges each."""
    first = 0
    while first is not None:
        found = runner.row(
            f"{entry.edge_kind}/starts", first=first, size=STARTS_AT_ONCE, **entry.edge_address
        )
        group = np.cumsum(found["edges"]) // max(1, PAGE_ROWS * 4 // 5)
        cuts = [*np.unique(group, return_index=True)[1].tolist(), len(group)]
        for start, end in pairwise(cuts):
            yield found["ids"][start:end]
        first = found["next"]


def copy(writer: Writer, source: Entry, target: Entry) -> None:
    """Write the data of an entry that is stored by name again, under the target's name."""
    if source.has_edges:
        _change_edges(writer, f"copy/{source.edge_kind}", source, to=target.stored_name)
    if keys := source.concept_properties:
        run_all_pages(
            writer, "copy/properties", PAGE_ROWS, load=source.load, keys=keys, to=target.concept_properties
        )


def erase(writer: Writer, draft: Entry) -> None:
    """Delete a draft's data. It may be called again after a failure, and goes on with what is left."""
    if draft.has_edges:
        _change_edges(writer, f"sweep/{draft.edge_kind}", draft)
    if keys := draft.concept_properties:
        run_all_pages(writer, "sweep/properties", PAGE_ROWS, load=draft.load, keys=keys)
    if isinstance(draft, VectorsEntry):
        vectors.drop_index(writer.graph, draft.key)
    for step in draft.delete_steps:
        run_all_pages(writer, step.query, PAGE_NODES if step.deletes_nodes else PAGE_ROWS, **step.parameters)


def delete_node(writer: Writer, draft: Entry) -> None:
    """Delete the node that describes a draft, and any relationships that a user gave it."""
    run_all_pages(writer, "sweep/entry_links", PAGE_ROWS, key=draft.key)
    writer.rows("catalog/delete", key=draft.key)


def run_all_pages(writer: Writer, query: str, limit: int, **parameters: Any) -> None:
    for _ in writer.pages(query, limit=limit, **parameters):
        pass
