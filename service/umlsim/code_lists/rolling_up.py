"""The categories that codes fall under."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from umlsim.code_lists.queries import in_branch, rows_by_id
from umlsim.scoring.engine import Engine
from umlsim.scoring.naming import Code
from umlsim.scoring.notes import report
from umlsim_common.errors import InputError
from umlsim_cypher.graph import Row


class RolledUpRow(NamedTuple):
    """A row of the result."""

    concept: str
    id: str | None
    name: str | None
    category_id: str | None
    category_name: str | None
    note: str


def roll_up(
    engine: Engine, cells: Sequence[Sequence[Code]], categories: Sequence[Code], depth: int | None
) -> pd.DataFrame:
    """A row for each code and category, or one that says why there is none. The index is the cell's place."""
    codes = [code for cell in cells for code in cell]
    by_id: dict[str | None, list[Code]] = {}
    for category in categories:
        if category.id is None:
            raise InputError(f"The category {category.note}." if category.text else "A category is blank.")
        if not category.in_taxonomy:
            raise InputError(f"The category {category.text!r} is outside the {engine.snapshot.entry}.")
        by_id.setdefault(category.id, []).append(category)
    order = {category_id: place for place, category_id in enumerate(by_id)}

    found = rows_by_id(engine, "roll_up", "id", codes, categories=list(by_id), depth=depth)
    rows_of = {}
    for code in dict.fromkeys(codes):
        above = [
            row for row in found[code.id] if _shares_a_branch(row, code, by_id.get(row["category_id"], []))
        ]
        above.sort(key=lambda row: order.get(row["category_id"], 0))
        rows_of[code] = _rows(engine, code, above, depth)

    rows = [row for code in codes for row in rows_of[code]]
    places = np.repeat(np.arange(len(cells)), [sum(len(rows_of[code]) for code in cell) for cell in cells])
    frame = pd.DataFrame(rows, index=places, columns=list(RolledUpRow._fields)).astype("str")
    notes = [code.note for code in [*categories, *rows_of] if code.note]
    report(notes)
    frame.attrs.update(engine.provenance([]), notes=notes)
    return frame


def _shares_a_branch(row: Row, code: Code, categories: Sequence[Code]) -> bool:
    """A code or a category that is given as a tree number stands for that branch alone."""
    numbers = row["treeNumbers"]
    if numbers is None:
        return True
    if code.tree_number:
        numbers = [number for number in numbers if number == code.tree_number]
    branches = [category.tree_number for category in categories] or [None]
    return any(in_branch(numbers, branch) if branch else numbers for branch in branches)


def _rows(engine: Engine, code: Code, above: Sequence[Row], depth: int | None) -> list[RolledUpRow]:
    def rolled(category_id: str | None, category_name: str | None, remark: str = "") -> RolledUpRow:
        note = "; ".join(filter(None, [code.note, remark]))
        return RolledUpRow(code.text, code.id, code.name, category_id, category_name, note)

    if above:
        return [rolled(row["category_id"], row["category_name"]) for row in above]
    if code.id is None:
        return [rolled(None, None)]
    if depth is not None and code.in_taxonomy:
        return [rolled(code.id, code.name, f"{code.id} is above depth {depth}, and stands for itself")]
    if code.in_taxonomy:
        return [rolled(None, None, f"{code.id} is under none of the categories")]
    wanted = "none of the categories" if depth is None else f"nothing at depth {depth}"
    return [rolled(None, None, f"{code.id} is outside the {engine.snapshot.entry}, and under {wanted}")]
