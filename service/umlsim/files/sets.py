"""Reading named sets of concepts, such as patients' or diseases' phenotypes."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa

from umlsim.files.annotations import HEADER_WORDS, NEGATED, annotations_in, negated
from umlsim.files.columns import (
    concepts,
    fault,
    pick_columns,
    refuse,
    require_columns,
    sample,
)
from umlsim.files.grid import Known
from umlsim.files.header import words
from umlsim.files.table import read_table
from umlsim_cypher.progress import note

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
    if table.empty:
        raise fault(table, "it has a header but no rows.")
    if found := annotations_in(table, phenotypes_only=True):
        rows, left_out = found.rows, found.left_out
    else:
        key, concept = (table[name] for name in _columns(table, known))
        refuse(key, (key == "").to_numpy(), "should name a set. Repeat the name in each of its rows.")
        concepts(key)  # rounded keys would merge sets
        concepts(concept)
        if known and key.is_unique:
            _check_one_to_a_row(table, key, known)
        if len(table.columns) > 2:
            note(f"{table.attrs['source']}: sets from column {key.name!r}, concepts from {concept.name!r}.")
        absent = negated(table)
        rows = pd.DataFrame({"item": key, "name": key, "concept": concept})[~absent]
        left_out = +Counter({NEGATED: int(absent.sum())})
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
    # pandas and R number the rows in a column with no name.
    if (
        len(names) > 2
        and names[0] == "1"
        and names[1] != "2"
        and table["1"].is_unique
        and not table[names[1]].is_unique
    ):
        del names[0]
    headed = [name for name in names if not set(_SET_WORDS).isdisjoint(words(name))]
    # Sets can be named for concepts, as diseases are, so in a tie the later column holds the members.
    order = [name for name in (*names[1:], names[0]) if name not in headed[:1]]
    (concept,) = pick_columns(table[order], None, 1, known)
    return next(name for name in (*headed, *names) if name != concept), concept


def _check_one_to_a_row(table: pd.DataFrame, key: "pd.Series[str]", known: Known) -> None:
    """Where each set has one row, its other members may stand beside the first, or in the same cell."""
    beside = (sample(table[name]) for name in table.columns if name != key.name)
    for name, *cells in zip(sample(key), *beside, strict=True):
        parts = [part for part in _parts(name)[1:] if re.search(r"\d{4}", part)]  # `p1,HP:0001250` and `;`
        parts += [part for cell in cells for part in ([cell] if known(cell) else _parts(cell))]
        # An age can be a code by chance.
        found = [part for part in dict.fromkeys(parts) if not re.fullmatch(r"\d{0,4}", part) and known(part)]
        if len(found) > 1:
            raise fault(
                table,
                f"{found[0][:60]!r} and {found[1][:60]!r} are in one row. "
                "Give a row for each set and concept, in two columns.",
            )


def _parts(cell: str) -> list[str]:
    return [part.strip(" []'\"") for part in re.split("[,;|\t]", cell)]
