"""The register of everything umlsim has stored: vocabularies, taxonomies, IC, corpora, runs and the like."""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from umlsim_cypher.errors import NotFound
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

    def __str__(self) -> str:
        return f"{'IC' if self.kind == 'ic' else self.kind} {self.name!r}"


def entries(runner: Runner, *kinds: str) -> list[Entry]:
    """The entries in use, oldest first: of the given kinds, or all."""
    return [Entry.from_node(row["entry"]) for row in runner.rows("catalog/list", kinds=list(kinds or LABELS))]


def pick(among: Iterable[Entry], kind: str, name: str) -> Entry:
    by_name = {entry.name: entry for entry in among if entry.kind == kind}
    if name not in by_name:
        raise NotFound.among("IC" if kind == "ic" else kind, name, by_name)
    return by_name[name]
