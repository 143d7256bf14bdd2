"""Reading named sets of concepts, such as patients' or diseases' phenotypes."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from umlsim.io.absence import EXCLUDED, PRESENT, absent_rows
from umlsim.io.annotations import Annotations, annotations_in, frequencies
from umlsim.io.columns import concepts, fault, refuse, sample
from umlsim.io.grid import Known
from umlsim.io.roles import CONCEPT_HEADER, Column, Role, Table, assign, concept_role, read_for
from umlsim.io.source import TablePath, as_table_file


def _could_name_sets(column: Column) -> bool:
    is_index = column.is_unnamed and column.numbers_the_rows and len(column.table.columns) > 2
    return bool(column.cells) and not is_index


def _is_repeating_id(column: Column) -> bool:
    """An `id` that never repeats could be the row's."""
    return column.says("^id$") and not column.values.is_unique


def _one_grouping(found: list[Column]) -> list[Column]:
    """A patient's id and name part the rows in the same way, so either gives the same sets."""
    groups = [pd.factorize(column.values)[0] for column in found]
    return found[:1] if all((group == groups[0]).all() for group in groups) else found


SET = Role(
    "set",
    "set|group|patient|subject|individual|person|participant|proband|mrn|case|sample|disease|disorder|gene"
    "|document|pmid",
    never="age|sex|gender|date|year|onset|frequency|count|n|qualifier|evidence|status",
    fits=_could_name_sets,
    also_heads=_is_repeating_id,
    clues=[lambda found: [c for c in found if not c.says(CONCEPT_HEADER)], _one_grouping],
)
MARKS = (EXCLUDED, PRESENT, Role("frequency", "^frequency$", optional=True))
SETS = (SET, concept_role(header=CONCEPT_HEADER), *MARKS)


@dataclass(frozen=True)
class NamedSets:
    members: dict[str, list[str]]
    """Each set's distinct concepts. Sets and concepts keep the file's order."""
    names: dict[str, str]
    """What to show for each set: a disease's name or a gene's symbol, or else the set's own key."""
    left_out: Counter[str]


def read_annotations(path: TablePath, known: Known | None) -> Annotations:
    """Every row of an annotation file, or of a table with a row for each set and concept."""
    file = as_table_file(path)
    frame = read_for(file, SETS, known)
    if frame.empty:
        raise fault(frame, "it has a header but no rows.")
    if not file.columns and (found := annotations_in(frame)):
        return found
    table = assign(frame, SETS, known, file.columns)
    if known and table.column("set").is_unique and "concept" not in table.chosen:
        _check_one_to_a_row(table, known)
    return own_annotations(table)


def own_annotations(table: Table) -> Annotations:
    """From a user's table that has the roles of `SETS`."""
    key, member = table.column("set"), table.column("concept")
    refuse(key, (key == "").to_numpy(), "should name a set. Repeat the name in each of its rows.")
    concepts(key)  # rounded keys would merge sets
    concepts(member)
    empty = pd.Series("", key.index, "str")
    frequency = frequencies(table.column("frequency") if table.names["frequency"] else empty)
    absent = absent_rows(table)
    table.report()
    return Annotations("table", key, empty, member, frequency, absent, aspect=empty, evidence=empty)


def read_sets(path: TablePath, known: Known | None) -> dict[str, list[str]]:
    return read_named_sets(path, known).members


def read_named_sets(
    path: TablePath, known: Known | None, not_phenotypes: Callable[[list[str]], Collection[str]] | None = None
) -> NamedSets:
    """The members that are present. Of HPO's files, only the phenotypes.

    Its gene files give no aspect, so `not_phenotypes` picks out the other terms from a list of ids.
    """
    found = read_annotations(path, known)
    kept, left_out = found.present()
    if found.format.startswith("HPO"):
        unstated = found.aspect == ""
        others = not_phenotypes(found.member[unstated].unique().tolist()) if not_phenotypes else ()
        is_other = found.member.isin(others).where(unstated, found.aspect != "P")
        left_out += Counter({"not a phenotype": int((kept & is_other).sum())})
        kept &= ~is_other
    sets = (
        pa.table({"id": found.set_id[kept], "name": found.name[kept], "member": found.member[kept]})
        .group_by("id", use_threads=False)
        .aggregate([("name", "first"), ("member", "list")])
        .to_pydict()
    )
    members = dict(zip(sets["id"], sets["member_list"], strict=True))
    names = dict(zip(sets["id"], sets["name_first"], strict=True))
    # A patient whose signs are all absent stays, with no score, rather than vanish from the results.
    keys = (found.set_id if found.format == "table" else found.set_id[kept]).unique().tolist()
    return NamedSets(
        {key: list(dict.fromkeys(filter(None, members.get(key, [])))) for key in keys},
        {key: names.get(key) or key for key in keys},
        left_out,
    )


def _check_one_to_a_row(table: Table, known: Known) -> None:
    """Where each set has one row, its other members may stand beside the first, or in the same cell."""
    key = table.column("set")
    beside = [name for name in table.frame.columns if name != key.name and not _is_label(table, name)]
    for name, *cells in zip(sample(key), *(sample(table.frame[name]) for name in beside), strict=True):
        parts = [part for part in _parts(name)[1:] if re.search(r"\d{4}", part)]  # `p1,HP:0001250` and `;`
        parts += [part for cell in cells for part in ([cell] if known(cell) else _parts(cell))]
        # An age can be a code by chance.
        found = [part for part in dict.fromkeys(parts) if not re.fullmatch(r"\d{0,4}", part) and known(part)]
        if len(found) > 1:
            raise fault(
                key,
                f"{found[0][:60]!r} and {found[1][:60]!r} are in one row. "
                "Give a row for each set and concept, in two columns.",
            )


def _is_label(table: Table, name: str) -> bool:
    """Whether a column beside the members names or describes them, and so holds no further member."""
    is_described = Column(table.frame, name, None).says(f"name|label|{SET.never}|{EXCLUDED.header}")
    return is_described and name not in table.names["concept"]


def _parts(cell: str) -> list[str]:
    return [part.strip(" []'\"") for part in re.split("[,;|\t]", cell)]
