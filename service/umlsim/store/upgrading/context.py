"""The two sides of an upgrade, as the rule for each kind of entry sees them.

A rule is a function of the `Source` and an entry. It only reads: it reports what the entry would lose, and
returns the `Step` that writes the new entry into the `Target`. A dry run calls the rules and takes no step.
"""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array
from umlsim.scoring.engine import Engine
from umlsim.snapshot.numbering import ConceptArray
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.store.upgrading.report import LOST, Report, ReportLine
from umlsim.store.upgrading.successors import Successors
from umlsim.text.senses import UNKNOWN
from umlsim_cypher.catalog import E, pick
from umlsim_cypher.change import Change
from umlsim_cypher.entry import Entry, VocabularyEntry, new_key
from umlsim_cypher.graph import Graph
from umlsim_loader.release import Release


class CannotCarry(Exception):
    """Raised by a rule for an entry that would be lost whole. The message says what to do."""


@dataclass
class Source:
    """The database before the upgrade."""

    graph: Graph
    entries: Sequence[Entry]
    vocabulary: Vocabulary
    successors: Successors
    report: Report
    release: Release
    """The new one, as it was read."""

    def snapshot(self, taxonomy: str) -> Snapshot:
        return Snapshot(self.graph, taxonomy, self.entries)

    def report_lost_concepts(self, entry: Entry, what: str, concepts: Array) -> None:
        """Report those of the entry's concepts that have no successor. Each comes once for each of `what`."""
        known = concepts[concepts >= 0]
        lost, counts = np.unique(known[self.successors.is_lost[known]], return_counts=True)
        for number, count in zip(lost.tolist(), counts.tolist(), strict=True):
            self._report_loss(entry, what, number, count, self.successors.why_lost(number))

    def carried_texts(self, entry: Entry, what: str, texts: pa.Array | list[str]) -> pa.Array:
        """The texts as the new release is to read them. Reports each concept that they will not name."""
        rewritten, concepts = self.successors.rewrite(texts)
        self.report_lost_concepts(entry, what, concepts)
        ambiguous = rewritten.filter(concepts < UNKNOWN).value_counts()
        if len(ambiguous):
            for row, number in self.successors.lost_senses(ambiguous.field("values"), self.release):
                text, count = ambiguous[row].as_py().values()
                note = f"{text!r} names several concepts, and will no longer name this one. Give ids instead"
                self._report_loss(entry, what, number, count, note)
        return rewritten

    def report_conflicts(self, entry: Entry, what: str, concepts: Array, why: str) -> None:
        """Report what these concepts lose by being merged with others."""
        for number, count in zip(
            *map(np.ndarray.tolist, np.unique(concepts, return_counts=True)), strict=True
        ):
            note = f"concepts were merged into {self.successors.ids[number].as_py()}, {why}"
            self._report_loss(entry, what, number, count, note)

    def _report_loss(self, entry: Entry, what: str, concept: int, count: int, note: str) -> None:
        concept_id = self.vocabulary.ids[concept].as_py()
        self.report.add(ReportLine(f"{what} of {entry.noun()}", entry.name, LOST, count, concept_id, note))


@dataclass
class Target:
    """The change that writes the new release."""

    source: Source
    change: Change
    vocabulary: VocabularyEntry

    @cached_property
    def numbers(self) -> ConceptArray:
        """Each old concept's new number, or -1."""
        return self.source.successors.numbers_in(Vocabulary(self.change.writer, self.vocabulary))

    def _entries(self) -> list[Entry]:
        staying = [entry for entry in self.change.existing if entry.key not in self.change.removed]
        return staying + self.change.added

    def engine(self, taxonomy: str) -> Engine:
        """The taxonomy with all that has been carried so far."""
        return Engine(Snapshot(self.change.writer, taxonomy, self._entries()))

    def open_vocabulary(self, name: str) -> Vocabulary:
        """The new release, or another vocabulary."""
        return Vocabulary(self.change.writer, pick(self._entries(), VocabularyEntry, name))

    def new_keys(self) -> dict[str, str]:
        """The key of each entry that has been carried so far, by its old key."""
        added = {entry.full_name: entry.key for entry in self.change.added}
        return {
            key: added[old.full_name] for key, old in self.change.removed.items() if old.full_name in added
        }

    def renewed(self, entry: E) -> E:
        """A new entry like this one, made from the new versions of what it was made from."""
        new_keys = self.new_keys()
        return dataclasses.replace(
            entry,
            key=new_key(),
            load=new_keys.get(entry.load, entry.load),
            needs=[new_keys.get(key, key) for key in entry.needs],
            created=datetime.now(UTC).isoformat(),
            stored_as=None,
        )


@dataclass(frozen=True)
class Step:
    action: str
    """For the report, such as `carried` or `remade`."""
    write: Callable[[Target], object]
    amount: int | None = None
    note: str | None = None
