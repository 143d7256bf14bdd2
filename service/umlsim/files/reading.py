"""Reading the pairs and lists that users type or export."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from umlsim.files.columns import concepts, pick_columns
from umlsim.files.grid import Known
from umlsim.files.table import read_table
from umlsim_cypher.progress import note


def read_pairs(
    path: str | Path, columns: Sequence[str] | None, known: Known | None
) -> tuple[pd.DataFrame, str, str]:
    """The whole table and the names of its two columns of concepts, which are found if not given."""
    table = read_table(path, expect=("first", "second", "left", "right", *(columns or ())), known=known)
    a, b = pick_columns(table, columns, 2, known)
    concepts(table[a])
    concepts(table[b])
    return table, a, b


def read_list(path: str | Path, known: Known | None) -> list[str]:
    """The concepts in a file of one to a line or of one line, or in the column of a table that holds them."""
    table = read_table(path, expect=("concepts", "terms", "cuis", "ids", "codes"), known=known)
    if known and len(table) == 1 and table.columns[0] == "1" and all(map(known, table.iloc[0])):
        return table.iloc[0].tolist()
    (name,) = pick_columns(table, None, 1, known)
    if len(table.columns) > 1:
        note(f"{table.attrs['source']}: concepts from column {name!r}, one of {len(table.columns):,}.")
    return [cell for cell in concepts(table[name]).to_pylist() if cell]
