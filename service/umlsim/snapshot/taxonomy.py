"""An immutable snapshot of a taxonomy."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from umlsim.snapshot.ancestry import Ancestry, open_ancestry
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim_cypher import catalog
from umlsim_cypher.catalog import E
from umlsim_cypher.entry import Entry, TaxonomyEntry, VocabularyEntry
from umlsim_cypher.graph import Runner


class Snapshot:
    """Nothing in a snapshot changes. When the database does, the client opens another."""

    def __init__(self, runner: Runner, name: str, entries: Sequence[Entry]) -> None:
        self.name = name
        self.entry = catalog.pick(entries, TaxonomyEntry, name)
        self.vocabulary = Vocabulary(runner, catalog.pick(entries, VocabularyEntry, self.entry.vocabulary))
        self.entries = [entry for entry in entries if entry.taxonomy == name and entry.in_snapshot]
        """The taxonomy's own entry, and those of its IC, corpora and the like."""

    @cached_property
    def ancestry(self) -> Ancestry:
        return open_ancestry(self.vocabulary, self.entry)

    def of_kind(self, kind: type[E]) -> list[E]:
        return catalog.of_kind(self.entries, kind)

    def named(self, kind: type[E], name: str) -> E:
        """The entry of this kind and name. Raises `NotFound` if there is none."""
        return catalog.pick(self.entries, kind, name)

    def find(self, kind: type[E], name: str) -> E | None:
        return next((entry for entry in self.of_kind(kind) if entry.name == name), None)

    def provenance(self) -> dict[str, Any]:
        """The taxonomy and release that a result was made from."""
        return {
            "taxonomy": self.name,
            "vocabulary": self.vocabulary.name,
            "version": self.vocabulary.entry.version,
            "load": self.vocabulary.load,
            "measures": [],
        }
