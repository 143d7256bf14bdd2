"""Adding, replacing and dropping entries atomically: a failure at any point leaves the old data intact.

A new entry is a draft while its data is written, one batch per transaction. If an older entry's data still
uses its name, the new data is written under a temporary name. One small transaction then publishes the drafts
and turns the entries they replace into drafts. `tidying` deletes those, now or under the next writer.
"""

import dataclasses
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

from umlsim_common.errors import ConsentNeeded, InputError, NameInUse, ServerError, StaleData
from umlsim_common.progress import note
from umlsim_common.scratch import sweep_scratch
from umlsim_cypher import additions, catalog, handover, kept
from umlsim_cypher.catalog import E
from umlsim_cypher.entry import Entry, VocabularyEntry
from umlsim_cypher.graph import Graph
from umlsim_cypher.tidying import tidy
from umlsim_cypher.writer import Writer, writing

# Names go into property keys (`hp.ic.seco`) and measure options (`lin:ic=seco`), so they may not contain
# dots or colons. A run's name goes into neither.
NAME = re.compile(r"\w[\w-]{0,99}")
RUN_NAME = re.compile(r"\S[^\x00-\x1f]{0,199}")


def check_name(kind: str, name: str) -> None:
    if kind == "run" and not RUN_NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a run: use one line of 1 to 200 characters.")
    if kind != "run" and not NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot be a name: use up to 100 letters, digits, '_' and '-'.")


def _upgrade_hint(replaced: Entry) -> str:
    if not isinstance(replaced, VocabularyEntry):
        return ""
    return (
        " To move to a new release and keep your work, run "
        f"`umlsim upgrade FILE --vocabulary {replaced.name}` (db.upgrade)."
    )


class Change:
    """What one command adds and removes. Write the data of the added entries through `writer`."""

    def __init__(self, writer: Writer, force: bool) -> None:
        self.writer = writer
        self.existing = catalog.entries(writer)
        self.added: list[Entry] = []
        self.removed: dict[str, Entry] = {}
        self._force = force
        self._harmless: set[str] = set()

    def holder(self, entry: Entry) -> Entry | None:
        """The existing entry with the same name, unless this change removes it."""
        staying = (old for old in self.existing if old.key not in self.removed)
        return next((old for old in staying if old.full_name == entry.full_name), None)

    def check(self, entry: Entry, replace: bool = False) -> None:
        """Refuse now what `add` would refuse, before long work is spent on it."""
        check_name(entry.kind, entry.name)
        if old := self.holder(entry):
            if not replace:
                raise NameInUse.by(old, _upgrade_hint(old))
            self._ask_consent(old, _upgrade_hint(old))

    def add(self, entry: E, replace: bool = False) -> E:
        """Create the entry's draft. Write its data under the `stored_name` of the entry that is returned."""
        self.check(entry, replace)
        if old := self.holder(entry):
            self.remove(old)
        live = {known.key for known in self.existing + self.added} - self.removed.keys()
        if not live.issuperset(entry.needs):
            raise StaleData(f"What the {entry} was made from has since been replaced. Run this again.")
        if entry.stored_by_name:
            entry = self._with_free_address(entry)
        draft = dataclasses.replace(entry, name=entry.stored_name, stored_as=None)
        self.writer.rows("catalog/draft", entry=draft.node())
        self.added.append(entry)
        return entry

    def update(self, entry: Entry) -> None:
        """Publish this version of an added entry: one with the fields that only writing its data gave."""
        position = [added.key for added in self.added].index(entry.key)
        self.added[position] = entry

    def _with_free_address(self, entry: E) -> E:
        taken = {other.storage_address for other in self.existing + catalog.drafts(self.writer)}
        temporary_names = (f"{entry.name}~{number}" for number in count(1))
        while entry.storage_address in taken:
            entry = dataclasses.replace(entry, stored_as=next(temporary_names))
        return entry

    def remove(self, entry: Entry) -> None:
        """Remove an entry and all that was made from it."""
        self._ask_consent(entry)
        self.removed |= {doomed.key: doomed for doomed in [entry, *catalog.dependants(self.existing, entry)]}

    def _ask_consent(self, entry: Entry, hint: str = "") -> None:
        if self._force or entry.key in self._harmless:
            return
        dependants = catalog.dependants(self.existing, entry)
        losses = [f"the {other}" for other in dependants if other.is_the_users]
        losses += additions.survey(self.writer, [entry, *dependants]).losses()
        if losses:
            raise ConsentNeeded(
                f"Removing the {entry} would also delete {', '.join(losses)}. "
                f"Use --force (force=True) to agree.{hint}"
            )
        self._harmless.add(entry.key)  # looking again would read every relationship of a vocabulary

    def _publish(self) -> None:
        kept.publish(self.writer.graph, self.existing, self.added)
        self.writer.begin()
        for old in self.removed.values():
            self.writer.rows("catalog/retire", key=old.key, label=old.label)
        for entry in self.added:
            self.writer.rows("catalog/publish", entry=entry.node(), label=entry.label)
        for old in catalog.of_kind(self.removed.values(), VocabularyEntry):
            handover.start(self.writer, old)
        self.writer.commit()


@contextmanager
def changing(graph: Graph, force: bool = False) -> Iterator[Change]:
    """Make a change that is published atomically when the block succeeds, and discarded if it fails."""
    with writing(graph) as writer:
        sweep_scratch()
        if graph.managed:
            graph.managed.clear_leftovers()
        tidy(writer)
        change = Change(writer, force)
        try:
            yield change
            change._publish()
        except Exception:
            writer.end()
            with suppress(ServerError):  # the next writer does it
                tidy(writer)
            raise
        try:
            tidy(writer)
        except ServerError:
            note("The change is made. Neo4j failed while clearing up after it; the next change does that.")
    renewed = {entry.full_name for entry in change.added}
    gone = [old for old in list(change.removed.values())[1:] if old.full_name not in renewed]
    if gone := [old for old in gone if not old.is_built_in]:
        note(f"Removed with it: {', '.join(map(str, gone))}.")
