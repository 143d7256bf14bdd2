"""Reading the catalog: the nodes that describe everything umlsim has stored. `entry.py` has their kinds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar, overload

from umlsim_common.errors import NotFound, StaleData
from umlsim_cypher.entry import KINDS, Entry
from umlsim_cypher.graph import Row, Runner

E = TypeVar("E", bound=Entry)
T = TypeVar("T")


def _parsed(rows: Iterable[Row]) -> list[Entry]:
    """Parse catalog nodes, skipping kinds that only a newer umlsim knows."""
    nodes = [row["entry"] for row in rows]
    return [KINDS[node["kind"]].from_node(node) for node in nodes if node["kind"] in KINDS]


@overload
def entries(runner: Runner, kind: type[E], /) -> list[E]: ...
@overload
def entries(runner: Runner, /, *kinds: type[Entry]) -> list[Entry]: ...
def entries(runner: Runner, /, *kinds: type[Entry]) -> list[E] | list[Entry]:
    """The entries in use, oldest first: of the given kinds, or all."""
    return _parsed(runner.rows("catalog/list", kinds=[one.kind for one in kinds or KINDS.values()]))


def snapshot_kinds() -> list[type[Entry]]:
    """The kinds of entry that scores can depend on."""
    return [kind for kind in KINDS.values() if kind.in_snapshot]


def drafts(runner: Runner) -> list[Entry]:
    """The entries that are being written or wait to be deleted. A draft's name is the one on its data."""
    return _parsed(runner.rows("catalog/drafts"))


def current(runner: Runner, entry: E) -> E:
    """The entry with the name that its data has now. Raises `StaleData` if it is gone."""
    found = runner.row("catalog/alive", key=entry.key)
    if not found["alive"]:
        raise StaleData(f"The {entry} was replaced or dropped while it was being read. Run this again.")
    return replace(entry, stored_as=found["stored"])


def read_consistently(runner: Runner, entry: E, read: Callable[[E], T]) -> T:
    """Read an entry's data in several queries, and retry if a writer renamed the data meanwhile."""
    while True:
        entry = current(runner, entry)
        result = read(entry)
        if current(runner, entry).stored_name == entry.stored_name:
            return result


def dependants(among: Sequence[Entry], entry: Entry) -> list[Entry]:
    """Every entry that depends on this one, directly or transitively."""
    found = {entry.key: entry}
    while more := {
        other.key: other
        for other in among
        if other.key not in found and not found.keys().isdisjoint(other.needs)
    }:
        found |= more
    return list(found.values())[1:]


def of_kind(among: Iterable[Entry], kind: type[E]) -> list[E]:
    return [entry for entry in among if isinstance(entry, kind)]


def pick(among: Iterable[Entry], kind: type[E], name: str) -> E:
    by_name = {entry.name: entry for entry in of_kind(among, kind)}
    if name not in by_name:
        raise NotFound.among(kind.noun(), name, by_name)
    return by_name[name]
