"""Reading sets from Neo4j: a stored collection, or a user's own nodes."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.strings import TEXT, as_texts
from umlsim.io.absence import says_yes
from umlsim.io.annotations import TABLE, Annotations, case_counts, checked_frequencies
from umlsim.resources.sets.collection import Collection
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.numbering import CONCEPT
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.lexicon import open_lexicon
from umlsim_common.errors import InputError, StaleData
from umlsim_common.progress import progress
from umlsim_cypher import catalog
from umlsim_cypher.entry import SetsEntry

PAGE_SETS = 1_000
_MEMBER_FIELDS = ("set_of", "texts", "frequency", "cases", "excluded")


def open_stored(snapshot: Snapshot, entry: SetsEntry, known: Collection | None = None) -> Collection:
    """A stored collection. `known` spares reading back what was just written."""

    def fetch() -> dict[str, Any]:
        return _arrays_of(snapshot, known) if known is not None else _read(snapshot, entry)

    return _collection(snapshot, entry, cached_arrays(entry.key, "sets", fetch))


def read_as_edited(snapshot: Snapshot, entry: SetsEntry) -> Collection:
    """A stored collection as the graph has it now, with any members that were added or removed by hand."""
    return _collection(snapshot, entry, _read(snapshot, entry, allow_edits=True))


def _collection(snapshot: Snapshot, entry: SetsEntry, arrays: Mapping[str, Any]) -> Collection:
    return Collection(
        ids=arrays["ids"],
        names=arrays["names"],
        set_of=arrays["set_of"],
        senses=open_lexicon(snapshot.vocabulary).senses(arrays["texts"]),
        frequency=arrays["frequency"],
        cases=arrays["cases"],
        excluded=arrays["excluded"].astype(np.bool_),
        format=entry.format,
        aspect=entry.aspect,
        entry=entry,
    )


def _arrays_of(snapshot: Snapshot, sets: Collection) -> dict[str, Any]:
    codes = sets.senses.codes
    ids = snapshot.vocabulary.ids_of(np.maximum(codes, 0))
    return {
        "ids": sets.ids,
        "names": sets.names,
        "set_of": sets.set_of,
        "texts": pc.if_else(codes >= 0, ids, sets.senses.texts),
        "frequency": sets.frequency,
        "cases": sets.cases,
        "excluded": sets.excluded.astype(np.uint8),
    }


def unlinked_json(sets: Collection) -> list[str | None]:
    """For each set, the members that name no single concept, as its node keeps them."""
    rows = np.flatnonzero(sets.senses.codes < 0)
    members: dict[int, list[Any]] = {}
    for row, text in zip(rows.tolist(), sets.senses.texts.take(rows).to_pylist(), strict=True):
        numbers = [None if np.isnan(value) else value for value in (sets.frequency[row], sets.cases[row])]
        members.setdefault(int(sets.set_of[row]), []).append([text, *numbers, bool(sets.excluded[row])])
    return [json.dumps(members[s], ensure_ascii=False) if s in members else None for s in range(len(sets))]


def _read(snapshot: Snapshot, entry: SetsEntry, allow_edits: bool = False) -> dict[str, Any]:
    vocabulary = snapshot.vocabulary
    columns: dict[str, list[Any]] = {name: [] for name in ("number", "id", "name", "unlinked", "members")}
    with progress(f"Reading the {entry}", entry.sets) as advance:
        for page in vocabulary.runner.pages("sets/read", key=entry.key, load=entry.load, limit=PAGE_SETS):
            page["members"] = [np.array(values, np.float64).reshape(-1, 4) for values in page["members"]]
            for name, column in columns.items():
                column += page[name]
            advance(len(page["id"]))
    catalog.current(vocabulary.runner, entry)
    sizes = [len(members) for members in columns["members"]]
    if len(sizes) != entry.sets or (sum(sizes) != entry.members and not allow_edits):
        raise StaleData(f"The {entry} was changed by hand. Add it again with --replace (replace=True).")

    values = np.concatenate([np.zeros((0, 4)), *columns["members"]])
    values[values < 0] = np.nan
    concepts = values[:, 0].astype(CONCEPT)
    linked = (np.repeat(columns["number"], sizes), vocabulary.ids_of(concepts).to_pandas(), *values.T[1:])
    members = pd.DataFrame(dict(zip(_MEMBER_FIELDS, linked, strict=True))).iloc[np.argsort(concepts)]
    unlinked = [
        (number, *member)
        for number, text in zip(columns["number"], columns["unlinked"], strict=True)
        for member in json.loads(text)
    ]
    members = pd.concat([members, pd.DataFrame(unlinked, columns=list(_MEMBER_FIELDS))])
    members = members.sort_values("set_of", kind="stable")
    order = np.argsort(columns["number"])
    return {
        "ids": pa.array(columns["id"], TEXT).take(order),
        "names": pa.array(columns["name"], TEXT).take(order),
        "set_of": members["set_of"].to_numpy(np.int64),
        "texts": as_texts(members["texts"].tolist()),
        "frequency": members["frequency"].to_numpy(np.float64),
        "cases": members["cases"].to_numpy(np.float64),
        "excluded": members["excluded"].to_numpy(np.uint8),
    }


@dataclass(frozen=True)
class OwnNodes:
    """A user's nodes of one label, as sets of the concepts that they are linked to."""

    label: str
    relationship: str
    id_property: str = "id"

    def __str__(self) -> str:
        return f"(:{self.label})-[:{self.relationship}]-(:Concept)"

    def read(self, snapshot: Snapshot) -> Annotations:
        vocabulary = snapshot.vocabulary
        wanted = {"label": self.label, "relationship": self.relationship, "id": self.id_property}
        with progress(f"Reading {self}", None):
            nodes = vocabulary.runner.rows("sets/own_nodes", load=vocabulary.load, **wanted)
        if not any(node["members"] for node in nodes):
            raise InputError(f"Nothing matches {self} with a concept of {vocabulary.name}.")
        ids = [node["id"] for node in nodes]
        if not all(ids) or len(set(ids)) < len(ids):
            raise InputError(
                f"Each {self.label} node needs a value of its own in the property {self.id_property!r}. "
                "Name another property with --id-property (id_property=)."
            )
        rows = [
            (node["id"], node["name"], *member)
            for node in nodes
            for member in node["members"] or [(None, None, None)]
        ]
        table = pd.DataFrame(rows, columns=["id", "name", "member", "frequency", "excluded"], dtype="str")
        table = table.fillna("")
        return Annotations.of(
            TABLE,
            table["id"],
            table["member"],
            name=table["name"],
            frequency=checked_frequencies(table["frequency"]),
            cases=case_counts(table["frequency"]),
            excluded=says_yes(table["excluded"]),
        )
