"""One load of a vocabulary as columns, with a row per concept in the order of ids."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.strings import TEXT
from umlsim.snapshot.cache import cached_table
from umlsim.snapshot.numbering import CodeArray
from umlsim_common.errors import StaleData
from umlsim_common.progress import progress
from umlsim_cypher.entry import ROOT_NAME, Entry, VocabularyEntry
from umlsim_cypher.graph import Row, Runner

T = TypeVar("T")
TEXTS = pa.list_(TEXT)
CONCEPTS = pa.schema(
    {"id": TEXT, "name": TEXT}
    | dict.fromkeys(["synonyms", "term_sources", "semantic_types", "codes", "minor_codes"], TEXTS)
)
DEFINITIONS = pa.schema({"concept": pa.int32(), "text": TEXT, "source": TEXT})
RELATIONS = pa.schema(
    {"start": pa.int32(), "end": pa.int32()}
    | dict.fromkeys(["rel", "rela", "source"], pa.string())
    | {"suppressed": pa.bool_()}
)
RETIRED = pa.schema({"id": TEXT, "successor": TEXT, "exact": pa.bool_()})
TREE_NUMBERS = pa.schema({"concept": pa.int32(), "tree_number": TEXT})
RANGE_CONCEPTS = 5_000
PAGE_CONCEPTS = 20_000


def _table(columns: Row, schema: pa.Schema) -> pa.Table:
    return pa.table({name: columns[name] for name in schema.names}, schema)


class Vocabulary:
    """Each table is fetched from Neo4j when first needed, and mapped from disk after that."""

    def __init__(self, runner: Runner, entry: VocabularyEntry) -> None:
        self.runner = runner
        self.entry = entry
        self.name = entry.name
        self.load = entry.load
        self._derived: dict[object, Any] = {}

    def derived(self, make: Callable[["Vocabulary"], T]) -> T:
        """What `make` builds from this vocabulary, such as an index. It is built once."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return cast(T, self._derived[make])

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def concepts(self) -> pa.Table:
        """The columns of `CONCEPTS`, in chunks. `term_sources` lines up with the name and synonyms."""
        pages = (
            _table(page, CONCEPTS)
            for page in self.runner.pages("snapshot/concepts", load=self.load, limit=PAGE_CONCEPTS)
        )
        return cached_table(self.load, "concepts", lambda: self._with_root(pages))

    def keep_concepts(self, written: Iterable[pa.Table]) -> None:
        """Cache the concepts that a load writes, which spares reading them back. Columns are properties."""

        def pages() -> Iterator[pa.Table]:
            for table in written:
                minor_codes = table["minorCodes"].cast(TEXTS).fill_null(pa.scalar([], TEXTS))
                columns = table.select(["id", "name", "synonyms", "termSources", "semanticTypes", "codes"])
                whole = pa.table([*columns.columns, minor_codes], CONCEPTS.names).cast(CONCEPTS)
                for first in range(0, len(whole), PAGE_CONCEPTS):
                    yield whole.slice(first, PAGE_CONCEPTS)

        cached_table(self.load, "concepts", lambda: self._with_root(pages()))

    @cached_property
    def _names(self) -> pa.Table:
        return cached_table(self.load, "names", lambda: self.concepts.select(["id", "name"]).combine_chunks())

    @cached_property
    def ids(self) -> pa.Array:
        return self._names["id"].chunk(0)

    @cached_property
    def names(self) -> pa.Array:
        return self._names["name"].chunk(0)

    def terms(self) -> Iterator[pa.Table]:
        """Every name and synonym, in parts: `concept`, `text`, and `sources` joined by `|`."""
        first = 0
        for part in self.concepts.to_batches():
            counts = pc.list_value_length(part["synonyms"]).to_numpy() + 1
            concept = np.repeat(np.arange(first, first + len(part), dtype=np.int32), counts)
            owners = np.concatenate([np.arange(len(part)), pc.list_parent_indices(part["synonyms"])])
            texts = pa.concat_arrays([part["name"], part["synonyms"].flatten()])
            sources = part["term_sources"].flatten()
            if len(sources) != len(texts):  # synonyms edited by hand have no known source
                sources = pa.repeat(pa.scalar("", TEXT), len(texts))
            yield pa.table(
                {"concept": concept, "text": texts.take(owners.argsort(kind="stable")), "sources": sources}
            )
            first += len(part)

    @cached_property
    def definitions(self) -> pa.Table:
        """The columns of `DEFINITIONS`, by concept and then in the release's order."""
        return self._by_ranges("definitions", DEFINITIONS)

    @cached_property
    def tree_numbers(self) -> pa.Table:
        """The columns of `TREE_NUMBERS`. Only MeSH has any."""
        if not self.entry.has_tree_numbers:
            return TREE_NUMBERS.empty_table()
        return self._by_ranges("tree_numbers", TREE_NUMBERS)

    def relations(self, *rels: str) -> pa.Table:
        """The columns of `RELATIONS`, for stored RELs: CHD and RN lead from child to parent."""
        return self._by_ranges("relations", RELATIONS, rels=list(rels))

    @cached_property
    def retired(self) -> pa.Table:
        """The columns of `RETIRED`. A deleted id has an empty successor."""

        def fetch() -> pa.Table:
            chunks = (_table(row, RETIRED) for row in self.runner.rows("snapshot/retired", load=self.load))
            table = pa.concat_tables([RETIRED.empty_table(), *chunks]).combine_chunks()
            self.require(self.entry)
            return table

        return cached_table(self.load, "retired", fetch)

    @property
    def type_definitions(self) -> dict[str, str]:
        return dict(self.entry.type_definitions)

    def ids_of(self, numbers: CodeArray) -> pa.Array:
        """Null where a number is no concept's."""
        return self.ids.take(self._places(numbers))

    def names_of(self, numbers: CodeArray) -> pa.Array:
        return self.names.take(self._places(numbers))

    def ids_and_names_of(self, numbers: CodeArray) -> tuple[pa.Array, pa.Array]:
        places = self._places(numbers)
        return self.ids.take(places), self.names.take(places)

    def _places(self, numbers: CodeArray) -> pa.Array:
        beyond = (numbers < 0) | (numbers >= len(self))
        return pa.array(numbers, mask=beyond if np.count_nonzero(beyond) else None)

    def scan(self, query: str, label: str, **parameters: Any) -> Iterator[Row]:
        """Run a query that takes `$first` and `$last` over all the concepts, in order."""
        ids = self.ids
        starts = range(0, len(self), RANGE_CONCEPTS)
        ranges = (
            {"first": ids[i].as_py(), "last": ids[min(i + RANGE_CONCEPTS, len(ids)) - 1].as_py()}
            for i in starts
        )
        with progress(label, len(starts)) as advance:
            for row in self.runner.each(query, ranges, load=self.load, **parameters):
                yield row
                advance(1)

    def _by_ranges(self, query: str, schema: pa.Schema, **parameters: list[str]) -> pa.Table:
        def fetch() -> Iterator[pa.Table]:
            for row in self.scan(f"snapshot/{query}", f"Reading {query.replace('_', ' ')}", **parameters):
                yield _table(row, schema)
            self.require(self.entry)

        return cached_table(self.load, "-".join([query, *sorted(chain(*parameters.values()))]), fetch)

    def require(self, entry: Entry) -> None:
        """Raise if the entry was dropped during a read, so that partial data is not cached."""
        if not self.runner.row("catalog/alive", key=entry.key)["alive"]:
            raise StaleData(f"The {entry} was replaced or dropped while it was being read. Run this again.")

    def _with_root(self, pages: Iterable[pa.Table]) -> Iterator[pa.Table]:
        count = 0
        # The root's number is reserved, so it needs a row even if no taxonomy has created its node.
        empty: Row = {name: [[]] for name in CONCEPTS.names}
        root = _table(
            empty | {"id": [self.entry.root], "name": [ROOT_NAME], "term_sources": [[""]]}, CONCEPTS
        )
        place = self.entry.root_number
        with progress("Reading concepts", self.entry.concepts) as advance:
            for part in pages:
                if 0 <= (at := place - count) < len(part) and part["id"][at].as_py() != self.entry.root:
                    part = pa.concat_tables([part[:at], root, part[at:]]).combine_chunks()
                count += len(part)
                advance(len(part))
                yield part
        if count == place:
            count += 1
            yield root
        if count != self.entry.numbers:
            raise StaleData(
                f"Concepts of the {self.entry} were added or deleted by hand. Load it again with --replace."
            )
