"""Moving a user's relationships, labels and properties from the nodes of an old release to the new one's.

Before an upgrade is published, an UMLSIM_BECOMES edge is written from each such node to its successor. The
move starts in the publishing transaction. Whatever does not fit there is moved one page per transaction, now
or under the next writer. Each page deletes the originals and creates their copies in the same transaction, so
nothing is ever missing or duplicated. The old release is deleted only when no such edge is left.
"""

from collections.abc import Sequence
from typing import TypedDict

from umlsim_cypher import additions, bulk, storage
from umlsim_cypher.entry import VocabularyEntry
from umlsim_cypher.writer import Writer

PAGES_AT_THE_SWITCH = 2
"""How much the publishing transaction moves, in pages of `storage.PAGE_ROWS`."""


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
    """Make a vocabulary safe to delete: finish the pending moves out of it, and cancel those into it."""
    while _move_page(writer, draft):
        pass
    storage.run_all_pages(writer, "handover/cancel", storage.PAGE_ROWS, load=draft.load)


def _move_page(writer: Writer, old: VocabularyEntry) -> int:
    """Returns how many relationships and nodes it dealt with."""
    pending = writer.row("handover/pending", load=old.load, limit=storage.PAGE_NODES)
    nodes = pending["nodes"]
    if not nodes:
        return 0
    links = additions.links_at(writer, nodes, pending["skipped"], storage.PAGE_ROWS)
    writer.rows("handover/links", load=old.load, links=list(dict.fromkeys(links)))
    if len(links) == storage.PAGE_ROWS:  # these nodes may have more
        return len(links)
    writer.rows("handover/finish", load=old.load, nodes=nodes)
    return len(links) + len(nodes)
