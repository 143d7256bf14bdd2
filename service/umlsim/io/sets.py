"""Reading named sets of concepts, such as patients' or diseases' phenotypes."""

import re

import pandas as pd

from umlsim.io.absence import EXCLUDED, PRESENT, read_marks
from umlsim.io.annotations import (
    OWN_ID,
    PERSON,
    TABLE,
    Annotations,
    annotations_in,
    case_counts,
    checked_frequencies,
)
from umlsim.io.columns import concepts, fault, listed, option_of, refuse, sample, text_frame
from umlsim.io.grid import Known
from umlsim.io.linking import linked_signs
from umlsim.io.phenopackets import phenopacket_files, read_phenopackets
from umlsim.io.roles import CONCEPT_HEADER, Column, Role, Table, assign, concept_role, named_columns, read_for
from umlsim.io.source import ColumnChoice, TablePath, as_table_file
from umlsim_common.errors import InputWarning
from umlsim_common.progress import warn


def _could_name_sets(column: Column) -> bool:
    is_index = column.is_unnamed and column.numbers_the_rows and len(column.table.columns) > 2
    return bool(column.cells) and not is_index


def _is_id_of_sets(column: Column) -> bool:
    """An `id` that never repeats could be the row's, and a `study_id` beside a patient's the study's."""
    if not column.says(OWN_ID) or column.concept_share > 0.5:
        return False
    if any(Column(column.table, name, None).says(PERSON) for name in column.table.columns):
        return column.says("^id$") and not column.values.is_unique
    return not (column.values.is_unique and column.is_numeric)


def _one_grouping(found: list[Column]) -> list[Column]:
    """A patient's id and name partition the rows identically, so either gives the same sets."""
    groups = [pd.factorize(column.values)[0] for column in found]
    return found[:1] if all((group == groups[0]).all() for group in groups) else found


SET = Role(
    "set",
    f"set|group|{PERSON}|disease|disorder|gene|document|pmid",
    never="age|sex|gender|date|year|onset|frequency|count|n|qualifier|evidence|status",
    fits=_could_name_sets,
    also_heads=_is_id_of_sets,
    clues=[lambda found: [c for c in found if not c.says(CONCEPT_HEADER)], _one_grouping],
)
MARKS = (EXCLUDED, PRESENT, Role("frequency", "^frequency$", optional=True))
SETS = (SET, concept_role(header=CONCEPT_HEADER), *MARKS)


class StoredName(str):
    """The name of a stored collection, or of a set in one. It is never taken for a path."""


def read_annotations(path: TablePath, known: Known | None) -> Annotations:
    """Every row of an annotation file, of phenopackets, or of a table with a row for each set and concept."""
    file = as_table_file(path)
    if not file.columns and (packets := phenopacket_files(path)):
        return read_phenopackets(packets)
    return _annotations_of(read_for(file, SETS, known), known, file.columns)


def frame_annotations(frame: pd.DataFrame, known: Known | None) -> Annotations:
    return _annotations_of(text_frame(frame), known, None)


def _annotations_of(frame: pd.DataFrame, known: Known | None, columns: ColumnChoice | None) -> Annotations:
    if frame.empty:
        raise fault(frame, "it has a header but no rows.")
    if not columns:
        frame = _mentions_as_links(frame)
        if found := annotations_in(frame):
            return found
    if linked := linked_signs(frame):
        frame, ids = linked
        columns = {"concept": [ids]} | named_columns(frame, SETS, columns)
        if "excluded" in columns:  # the user's column adds to the negations, and does not replace them
            negated = "link_negated" if "link_negated" in frame else "negated"
            columns["excluded"] = list(dict.fromkeys([*columns["excluded"], negated]))
    if known and not columns:
        _check_not_wide(frame, known)
    table = assign(frame, SETS, known, columns)
    if known and table.column("set").is_unique and "concept" not in table.chosen:
        _check_one_to_a_row(table, known)
    if "set" not in table.chosen:
        _check_set_column(table, known)
    return own_annotations(table)


def _mentions_as_links(frame: pd.DataFrame) -> pd.DataFrame:
    """`annotate`'s result in the form of `link`'s. A column of patients takes the place of `document`."""
    if not {"document", "start", "end", "id", "negated"} <= set(frame.columns):
        return frame
    has_people = any(_names_people(Column(frame, name, None)) for name in frame.columns)
    unused = ["start", "end", "text", *(["document"] if has_people else [])]
    missing_flags = {flag: "false" for flag in ("family", "uncertain") if flag not in frame}
    return frame.drop(columns=unused, errors="ignore").assign(**missing_flags)


def _names_people(column: Column) -> bool:
    return column.says(PERSON) and SET.heads(column)


def own_annotations(table: Table) -> Annotations:
    """From a user's table that has the roles of `SETS`."""
    key = table.column("set")
    member = table.column("concept")
    refuse(key, (key == "").to_numpy(), "should name a set. Repeat the name in each of its rows.")
    concepts(key)  # rounded keys would merge sets
    concepts(member)
    stated = table.column("frequency") if table.names["frequency"] else pd.Series("", key.index, "str")
    advice = f"To ignore the column, give {option_of(key, 'columns')} frequency=."
    frequency = checked_frequencies(stated, advice)
    absent, unknown = read_marks(table)
    table.report()
    if count := unknown.sum():
        warn(
            str(fault(key, f"left out the rows that are neither present nor absent: {count:,}.")),
            InputWarning,
        )
    return Annotations.of(
        TABLE, key, member.mask(unknown, ""), frequency=frequency, cases=case_counts(stated), excluded=absent
    )


def _check_not_wide(frame: pd.DataFrame, known: Known) -> None:
    """Refuse a table with a column for each concept, whose cells say only yes or no."""
    headed = [name for name in frame.columns if not name.isdecimal() and known(name)]
    if len(headed) > 1 and not any(Column(frame, name, known).concept_share > 0.5 for name in frame.columns):
        raise fault(
            frame,
            f"its headers {listed(headed[:3])} are concepts. Give a row for each set and concept instead, "
            "with a column `present` for the cells. pandas' `melt` does that.",
        )


def _check_set_column(table: Table, known: Known | None) -> None:
    """Refuse a column that would split one set into many, or merge several people into one."""
    key = Column(table.frame, table.names["set"][0], known)
    otherwise = f"If it is right, give {option_of(table.frame, 'columns')} set={key.name}."
    if len(key.values) > 1 and not SET.heads(key) and key.values.is_unique and key.concept_share > 0.8:
        raise fault(
            key.values,
            f"the column {key.name!r} names concepts, so each row would be a set of its own. "
            f"Add a column that names the set, such as `patient`. {otherwise}",
        )
    for name in table.others if key.says(f"{PERSON}|{OWN_ID}") else ():
        column = Column(table.frame, name, None)
        if column.says("^(family|pedigree|kindred)( id| no| number)?$"):
            stated = column.values[~column.values.str.fullmatch("(?i)|true|false|yes|no")]
            families = stated.groupby(key.values).unique()
            shared = families[families.map(len) > 1]
            if len(shared):
                raise fault(
                    key.values,
                    f"{shared.index[0]!r} is in the families {listed(shared.iloc[0])}. "
                    f"Give each person a name of their own in the column {key.name!r}. {otherwise}",
                )


def _check_one_to_a_row(table: Table, known: Known) -> None:
    """If each set has only one row, refuse further members in other columns or in the same cell."""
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
    """Whether another column only labels or describes the members, and so holds no further member."""
    is_described = Column(table.frame, name, None).says(f"name|label|{SET.never}|{EXCLUDED.header}")
    return is_described and name not in table.names["concept"]


def _parts(cell: str) -> list[str]:
    return [part.strip(" []'\"") for part in re.split("[,;|\t]", cell)]
