"""A taxonomy as it stands at one moment, with all that measures read."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from umlsim.compiled import Scores
from umlsim.lookup.lexicon import Lexicon
from umlsim.measures.information import GO_ASPECTS, zero_at_aspects
from umlsim.measures.registry import build_scorer
from umlsim.snapshot.ancestry import Ancestry, open_ancestry
from umlsim.snapshot.cache import cache_folder, cached_arrays, evict_other_versions
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim_cypher import catalog, kept
from umlsim_cypher.catalog import Entry
from umlsim_cypher.errors import StaleData
from umlsim_cypher.graph import Graph, Runner

if TYPE_CHECKING:
    from umlsim.measures.scorer import Scorer

SCORERS_KEPT = 64


class View:
    """Nothing in a view changes. When the database does, the client opens another."""

    def __init__(self, runner: Runner, name: str, entries: Sequence[Entry]) -> None:
        self.runner, self.name = runner, name
        self.entry = catalog.pick(entries, "taxonomy", name)
        self.vocabulary = Vocabulary(runner, next(entry for entry in entries if entry.key == self.entry.load))
        self.entries = [entry for entry in entries if entry.taxonomy == name and entry.kind != "run"]
        """The taxonomy's own entry, and those of its IC, corpora and the like."""
        self._scorers: dict[str, Scorer] = {}

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.vocabulary)

    @cached_property
    def ancestry(self) -> Ancestry:
        return open_ancestry(self.vocabulary, self.entry)

    def is_current(self) -> bool:
        """Whether the database still has these entries, with their data under the same names."""
        found = self.runner.row("catalog/keys", taxonomy=self.name)["stored"]
        return dict(found) == {entry.key: entry.stored_name for entry in self.entries}

    def named(self, kind: str, name: str) -> Entry:
        return catalog.pick(self.entries, kind, name)

    def ic(self, entry: Entry, known: Scores | None = None) -> Scores:
        """The information content of each node. `known` spares reading back what was just written."""

        def read(stored: Entry) -> Scores:
            values = np.full(len(self.vocabulary), np.nan)
            for part in self.vocabulary.scan("snapshot/property", "Reading IC", key=ic_property(stored)):
                values[part["number"]] = part["value"]
            return values[self.ancestry.concept]

        def fetch() -> dict[str, Scores]:
            return {"ic": catalog.read_whole(self.runner, entry, read) if known is None else known}

        # Applied on reading, since 0.1.0 stored an IC for GO's aspects.
        stored = cached_arrays(entry.key, "ic", fetch)["ic"]
        return zero_at_aspects(stored, self.ancestry, self.lexicon.numbers(GO_ASPECTS))

    def scorer(self, measure: str) -> "Scorer":
        """The scorer of a measure with its options, as in `lin:ic=seco`."""
        if not (scorer := isinstance(measure, str) and self._scorers.get(measure)):
            if len(self._scorers) >= SCORERS_KEPT:
                self._scorers.clear()
            scorer = self._scorers[measure] = build_scorer(self, measure)
        return scorer

    def provenance(self, measures: Sequence[str]) -> dict[str, Any]:
        """What a result was made from."""
        return {
            "taxonomy": self.name,
            "vocabulary": self.vocabulary.name,
            "version": self.vocabulary.entry.details["version"],
            "load": self.vocabulary.load,
            "measures": [self.scorer(measure).spelled_out for measure in measures],
        }


def ic_property(ic: Entry) -> str:
    return ic.concept_properties[0]


def check_edges(graph: Graph, taxonomy: Entry) -> None:
    """Refuse a taxonomy whose IS_A edges were edited. They are summed only if anything was written since."""
    bookmark, checked = graph.bookmark(), cache_folder(taxonomy.key) / "checked"
    with suppress(FileNotFoundError):
        if checked.read_text(encoding="utf-8") == bookmark:
            return
    # Something was written, perhaps by a colleague, whose change cannot reach this home's snapshots.
    kept.delete_outdated_snapshots(graph)
    evict_other_versions()

    def checksum(stored: Entry) -> str:
        return str(graph.row("taxonomy/checksum", load=stored.load, taxonomy=stored.stored_name)["checksum"])

    if catalog.read_whole(graph, taxonomy, checksum) != taxonomy.details["checksum"]:
        raise StaleData(
            f"The IS_A edges of the {taxonomy} were changed by hand. "
            f"Rebuild it: umlsim taxonomy add {taxonomy.name} --replace"
        )
    checked.parent.mkdir(parents=True, exist_ok=True)
    checked.write_text(bookmark, encoding="utf-8")
