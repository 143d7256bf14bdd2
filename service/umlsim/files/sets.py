"""Reading named sets of concepts, such as patients' or diseases' phenotypes."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa

from umlsim.files.annotations import HEADER_WORDS, annotations_in
from umlsim.files.columns import concepts, pick_columns, refuse, require_columns
from umlsim.files.grid import Known
from umlsim.files.header import words
from umlsim.files.table import read_table

_SET_WORDS = ("set", "group", "patient", "subject", "case", "sample", "disease", "gene", "document")


@dataclass(frozen=True)
class NamedSets:
    members: dict[str, list[str]]
    """Each set's distinct concepts. Sets and concepts keep the file's order."""
    names: dict[str, str]
    """What to show for each set: a disease's name or a gene's symbol, or else the set's own key."""
    left_out: Counter[str]


def read_sets(path: str | Path, known: Known | None) -> dict[str, list[str]]:
    return read_named_sets(path, known).members


def read_named_sets(path: str | Path, known: Known | None) -> NamedSets:
    """Read a table with a row for each set and concept, or an HPO or GO annotation file."""
    table = read_table(path, expect=(*_SET_WORDS, "phenotype", "member", *HEADER_WORDS), known=known)
    if found := annotations_in(table, phenotypes_only=True):
        rows, left_out = found.rows, found.left_out
    else:
        key, concept = (table[name] for name in _columns(table, known))
        refuse(key, (key == "").to_numpy(), "should name a set. Repeat the name in each of its rows.")
        concepts(key)  # rounded keys would merge sets
        concepts(concept)
        rows, left_out = pd.DataFrame({"item": key, "name": key, "concept": concept}), Counter()
    sets = (
        pa.table({name: pa.array(rows[name]) for name in rows.columns})
        .group_by("item", use_threads=False)
        .aggregate([("name", "first"), ("concept", "list")])
        .to_pydict()
    )
    members = dict(zip(sets["item"], sets["concept_list"], strict=True))
    names = dict(zip(sets["item"], sets["name_first"], strict=True))
    keys = rows["item"].unique().tolist()
    return NamedSets(
        {key: list(dict.fromkeys(filter(None, members[key]))) for key in keys},
        {key: names[key] or key for key in keys},
        left_out,
    )


def _columns(table: pd.DataFrame, known: Known | None) -> tuple[str, str]:
    """The column of set names and the column of concepts."""
    require_columns(table, 2)
    names = list(table.columns)
    headed = [name for name in names if not set(_SET_WORDS).isdisjoint(words(name))]
    # Sets can be named for concepts, as diseases are, so in a tie the later column holds the members.
    order = [name for name in (*names[1:], names[0]) if name not in headed[:1]]
    (concept,) = pick_columns(table[order], None, 1, known)
    return next(name for name in (*headed, *names) if name != concept), concept
