"""A taxonomy as it stands at one moment."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from umlsim.snapshot.ancestry import Ancestry, open_ancestry
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim_cypher import catalog
from umlsim_cypher.catalog import Entry
from umlsim_cypher.graph import Runner


class Snapshot:
    """Nothing in a snapshot changes. When the database does, the client opens another."""

    def __init__(self, runner: Runner, name: str, entries: Sequence[Entry]) -> None:
        self.name = name
        self.entry = catalog.pick(entries, "taxonomy", name)
        self.vocabulary = Vocabulary(runner, next(entry for entry in entries if entry.key == self.entry.load))
        self.entries = [entry for entry in entries if entry.taxonomy == name and entry.kind != "run"]
        """The taxonomy's own entry, and those of its IC, corpora and the like."""

    @cached_property
    def ancestry(self) -> Ancestry:
        return open_ancestry(self.vocabulary, self.entry)

    def named(self, kind: str, name: str) -> Entry:
        return catalog.pick(self.entries, kind, name)

    def provenance(self) -> dict[str, Any]:
        """The taxonomy and release that a result was made from."""
        return {
            "taxonomy": self.name,
            "vocabulary": self.vocabulary.name,
            "version": self.vocabulary.entry.details["version"],
            "load": self.vocabulary.load,
            "measures": [],
        }


def ic_property(ic: Entry) -> str:
    return ic.concept_properties[0]
