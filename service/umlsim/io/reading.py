"""Reading the pairs and lists that users type or export."""

from functools import partial

import pandas as pd

from umlsim.arrays.strings import text_column
from umlsim.io.absence import refuse_exclusions
from umlsim.io.columns import concepts
from umlsim.io.grid import Known
from umlsim.io.linking import linked_column
from umlsim.io.listed_codes import codes_in
from umlsim.io.roles import Table, assign, concept_role, read_for, read_roles
from umlsim.io.source import TablePath, as_table_file

PAIRS = (concept_role(2),)
LIST = (concept_role(),)


def read_pairs(path: TablePath, known: Known | None) -> tuple[pd.DataFrame, str, str]:
    """The whole table and the names of its two columns of concepts."""
    table = read_roles(path, PAIRS, known)
    for side in table.columns("concept"):
        concepts(side)
    a, b = table.names["concept"]
    return table.frame, a, b


def read_list(path: TablePath, known: Known | None) -> list[str]:
    """The concepts in a file of one to a line or of one line, or in the column of a table that holds them."""
    frame, column = read_coded_table(path, known)
    return [cell for cell in frame[column].tolist() if cell]


def read_code_list(path: TablePath, known: Known | None) -> list[str]:
    """`read_list`, for a list whose codes are all to be included."""
    frame, column = read_coded_table(path, known)
    refuse_exclusions(Table(frame, {"concept": [column]}, frozenset()))
    return [cell for cell in frame[column].tolist() if cell]


def _holds_a_concept(known: Known, cell: str) -> bool:
    return known(cell) or any(map(known, codes_in(cell)))


def read_coded_table(path: TablePath, known: Known | None) -> tuple[pd.DataFrame, str]:
    """The whole table and the name of its column of concepts. One line of concepts becomes a column."""
    file = as_table_file(path)
    known = known and partial(_holds_a_concept, known)
    frame = read_for(file, LIST, known)
    is_one_line = len(frame) == 1 and frame.columns[0] == "1" and not file.columns
    if known and is_one_line and all(map(known, frame.iloc[0])):
        return pd.DataFrame({"concept": frame.iloc[0].tolist()}), "concept"
    table = assign(frame, LIST, known, file.columns or linked_column(frame))
    table.report()
    (column,) = table.names["concept"]
    return table.frame.assign(**{column: text_column(concepts(table.column("concept")))}), column
