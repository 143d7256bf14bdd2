"""The register of everything umlsim has stored: vocabularies, taxonomies, IC, corpora, runs and the like."""

import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, TypeVar

from umlsim_common.errors import NotFound, StaleData
from umlsim_cypher.graph import Row, Runner

LABELS = {
    "vocabulary": "Vocabulary",
    "taxonomy": "Taxonomy",
    "ic": "InformationContent",
    "corpus": "Corpus",
    "gloss": "Gloss",
    "matrix": "WordMatrix",
    "vectors": "Vectors",
    "run": "Run",
}
"""The public label of each kind of entry."""
ROOT_NAME = "(root)"
"""The name of the concept that a taxonomy adds above several top concepts."""

T = TypeVar("T")


def new_key() -> str:
    return uuid.uuid4().hex[:16]


@dataclass
class Entry:
    """One stored thing. Its `key` is never used again, so whatever is cached under it cannot go stale."""

    kind: str
    name: str
    vocabulary: str
    load: str
    taxonomy: str = ""
    needs: Sequence[str] = ()
    """The keys of the entries that this one was made from, and cannot outlive."""
    details: dict[str, Any] = field(default_factory=dict)
    """Further properties of its node: numbers, text, and lists of either."""
    key: str = field(default_factory=new_key)
    created: str = field(default_factory=lambda: datetime.now(UTC).isoformat())

    @classmethod
    def from_node(cls, properties: Row) -> "Entry":
        details = dict(properties)
        own = {name: details.pop(name) for name in cls.__dataclass_fields__ if name != "details"}
        return cls(**own, details=details)

    def node(self) -> Row:
        own = {name: value for name, value in vars(self).items() if name != "details"}
        return self.details | own | {"needs": list(self.needs)}

    def child(self, kind: str, name: str, needs: Iterable[str] = (), **details: Any) -> "Entry":
        """A new entry made from this vocabulary or taxonomy, and from the entries keyed in `needs`."""
        taxonomy = name if kind == "taxonomy" else self.taxonomy
        return Entry(kind, name, self.vocabulary, self.load, taxonomy, [self.key, *needs], details)

    @property
    def slot(self) -> tuple[str, str, str]:
        """What no two entries share. Most names belong to a taxonomy; a few kinds' are the database's."""
        return self.kind, self.name, "" if self.kind in ("taxonomy", "run") else self.taxonomy

    @property
    def stored_name(self) -> str:
        """The name on its edges and properties: its own, or a temporary one until a replacement is tidied."""
        return str(self.details.get("storedAs", self.name))

    def stored_as(self, name: str) -> "Entry":
        """This entry with its data under that name."""
        return replace(self, details=self.details | {"storedAs": name})

    @property
    def place(self) -> tuple[str, str, str, str]:
        """Where data that is stored by name lies. No two entries or drafts may write to one place."""
        return self.kind, self.stored_name, self.slot[2], self.load

    @property
    def concept_properties(self) -> list[str]:
        """The keys of the properties that it sets on concepts."""
        if self.kind == "taxonomy":
            return [f"{self.stored_name}.depth", f"{self.stored_name}.mindepth"]
        return [f"{self.taxonomy}.ic.{self.stored_name}"] if self.kind == "ic" else []

    def __str__(self) -> str:
        return f"{'IC' if self.kind == 'ic' else self.kind} {self.name!r}"


def entries(runner: Runner, *kinds: str) -> list[Entry]:
    """The entries in use, oldest first: of the given kinds, or all."""
    return [Entry.from_node(row["entry"]) for row in runner.rows("catalog/list", kinds=list(kinds or LABELS))]


def drafts(runner: Runner) -> list[Entry]:
    """What is being written, or waits to be deleted. A draft's name is the one on its data."""
    return [Entry.from_node(row["entry"]) for row in runner.rows("catalog/drafts")]


def current(runner: Runner, entry: Entry) -> Entry:
    """The entry with the name that its data has now. One that is gone raises `StaleData`."""
    found = runner.row("catalog/alive", key=entry.key)
    if not found["alive"]:
        raise StaleData(f"The {entry} was replaced or dropped while it was being read. Run this again.")
    return entry.stored_as(found["stored"])


def read_whole(runner: Runner, entry: Entry, read: Callable[[Entry], T]) -> T:
    """Read an entry's data in several queries, and again if a writer moved it meanwhile."""
    while True:
        entry = current(runner, entry)
        result = read(entry)
        if current(runner, entry).stored_name == entry.stored_name:
            return result


def pick(among: Iterable[Entry], kind: str, name: str) -> Entry:
    by_name = {entry.name: entry for entry in among if entry.kind == kind}
    if name not in by_name:
        raise NotFound.among("IC" if kind == "ic" else kind, name, by_name)
    return by_name[name]
