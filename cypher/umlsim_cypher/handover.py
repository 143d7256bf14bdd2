"""Moving a user's relationships, labels and properties from the nodes of an old release to the new one's.

Before an upgrade takes effect, an UMLSIM_BECOMES edge is written from each such node to its successor.
The moving starts in the transaction that puts the new release in use. If there is more than fits there, it
goes on a page to a transaction, now or under the next writer. A page deletes what it creates anew, so each
thing exists exactly once at every moment. The old release is not deleted until no such edge is left.
"""

from collections.abc import Sequence
from typing import TypedDict

from umlsim_cypher import additions, bulk, storage
from umlsim_cypher.entry import VocabularyEntry
from umlsim_cypher.writer import Writer

PAGES_AT_THE_SWITCH = 4
"""How much moves in the transaction that puts the new release in use, in pages of `storage.PAGE_ROWS`."""


class Move(TypedDict):
    old: str
    new: str
    """Both are element ids."""
    labels: list[str]
    keys: list[str]


def prepare(
    writer: Writer, old: VocabularyEntry, new: VocabularyEntry, moves: Sequence[Move], skipped: list[str]
) -> None:
    """`skipped` are the types of relationship of which the user has none."""
    size = storage.PAGE_ROWS
    batches = ({"moves": moves[first : first + size]} for first in range(0, len(moves), size))
    marks = {"from": old.load, "to": new.load, "skipped": skipped}
    bulk.write(writer, "handover/prepare", batches, "Preparing your links", len(moves), serial=True, **marks)


def start(writer: Writer, old: VocabularyEntry) -> None:
    """Move as much as one transaction may hold."""
    room = PAGES_AT_THE_SWITCH * storage.PAGE_ROWS
    while room > 0 and (moved := _move_page(writer, old)):
        room -= moved


def finish(writer: Writer, draft: VocabularyEntry) -> None:
    """Make a vocabulary safe to delete: move all that was to leave it, and cancel all that was to come."""
    while _move_page(writer, draft):
        pass
    for _ in writer.pages("handover/cancel", load=draft.load, limit=storage.PAGE_ROWS):
        pass


def _move_page(writer: Writer, old: VocabularyEntry) -> int:
    """Returns how many relationships and nodes it dealt with."""
    pending = writer.row("handover/pending", load=old.load, limit=storage.PAGE_NODES)
    nodes = pending["nodes"]
    if not nodes:
        return 0
    links = additions.links_at(writer, old, nodes, pending["skipped"], storage.PAGE_ROWS)
    writer.rows("handover/links", load=old.load, links=list(dict.fromkeys(links)))
    if len(links) == storage.PAGE_ROWS:  # these nodes may have more
        return len(links)
    writer.rows("handover/finish", load=old.load, nodes=nodes)
    return len(links) + len(nodes)
