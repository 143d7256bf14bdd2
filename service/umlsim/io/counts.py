"""Reading the counts, probabilities or annotations that information content is made from."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from umlsim.io.absence import read_marks
from umlsim.io.annotations import Annotations, annotations_in
from umlsim.io.columns import concepts, fault, numbers, option_of, refuse
from umlsim.io.grid import Known
from umlsim.io.roles import Column, Role, Table, assign, concept_role, read_for, undecided
from umlsim.io.sets import MARKS, SET, own_annotations
from umlsim.io.source import TablePath, as_table_file

_TOTAL = r"((grand |sub ?)?totals?|sum|all|overall|):?"  # pandas calls it "All", as HPO does its root


def _could_be_counts(column: Column) -> bool:
    """Counts differ in size. Ids, years and dates have the same number of digits, or leading zeros."""
    if not column.is_numeric or column.numbers_the_rows:
        return False
    if not all(cell.isdecimal() for cell in column.cells):
        return not all(re.fullmatch(r"\d+\.\d\d?\.\d{2}(\d\d)?", cell) for cell in column.cells)
    lengths = {len(cell) for cell in column.cells}
    are_alike = len(column.cells) > 1 and len(lengths) == 1 and min(lengths) >= 4
    return not are_alike and not any(re.match(r"0\d", cell) for cell in column.cells)


COUNT = Role(
    "count",
    "counts?|n|freq|frequency|occurrences",
    never="ids?|identifier|mrn|entrez|taxon|date|year|time|age|row|index|rank|^no$|code|zip",
    fits=_could_be_counts,
    optional=True,
)
COUNTS = (concept_role(), COUNT, replace(SET, fits=lambda column: False, optional=True), *MARKS)


@dataclass
class Counts:
    kind: Literal["counts", "probabilities", "annotations"]
    concepts: pa.Array
    """As the file has them: a concept can come more than once."""
    values: NDArray[np.float64] | None = None
    items: pa.Array | None = None
    """The disease, gene or patient of each annotation."""
    left_out: Counter[str] = field(default_factory=Counter)


def read_counts(path: TablePath, known: Known | None) -> Counts:
    """Read a table of counts or of sets, an icfrequency or icpropagation file, or an annotation file."""
    file = as_table_file(path)
    frame = read_for(file, COUNTS, known)
    if frame.empty:
        raise fault(frame, "it has a header but no rows.")
    if not file.columns and (found := annotations_in(frame)):
        return _annotated(found)
    is_perl_format = frame.attrs["separator"] == "<>" and frame.shape[1] == 2
    choice = file.columns or ("1,2" if is_perl_format else None)
    table = assign(frame, COUNTS, known, choice)
    if table.names["set"] and ("set" in table.chosen or not table.names["count"]):
        _check_not_tallied(table)
        return _annotated(own_annotations(table))
    if not table.names["count"] or not _is_surely_counts(table):
        raise undecided(frame, COUNT, [], "To count the patients or genes of each concept, give set=COLUMN.")
    table.report()
    counts = _counted(table.column("concept"), table.column("count").mask(absent := _absent_rows(table), "0"))
    counts.left_out += Counter({"marked as absent": int(absent.sum())})
    return counts


def _check_not_tallied(table: Table) -> None:
    """pandas' `groupby().count()` leaves the counts under a header such as `patient_id`."""
    key = Column(table.frame, table.names["set"][0], None)
    is_one_row_each = len(table.frame) > 1 and table.column("concept").is_unique
    if "set" not in table.chosen and is_one_row_each and _could_be_counts(key):
        raise fault(
            table.frame,
            f"each concept has one row, so the column {key.name!r} may hold counts and not ids. "
            f"Give {option_of(table.frame, 'columns')} count={key.name} or set={key.name}.",
        )


def _absent_rows(table: Table) -> "pd.Series[bool]":
    """Only flags mark them. Beside counts, a column `absent` of numbers holds other counts."""
    flags = {
        role: [name for name in table.names[role] if not Column(table.frame, name, None).is_numeric]
        for role in ("excluded", "present")
    }
    return read_marks(
        replace(table, names=table.names | flags, chosen=table.chosen | {"concept", *flags})
    ).absent


def _is_surely_counts(table: Table) -> bool:
    """Without a header that says so, numbers are counts only if no concept repeats and there are no sets."""
    if "count" in table.chosen or COUNT.heads(Column(table.frame, table.names["count"][0], None)):
        return True
    return table.column("concept").is_unique and not table.names["set"]


def _annotated(found: Annotations) -> Counts:
    kept, left_out = found.present()
    kept &= found.member != ""
    terms, items = (concepts(column[kept]).cast(pa.string()) for column in (found.member, found.set_id))
    return Counts("annotations", terms, items=items, left_out=left_out)


def _counted(concept: "pd.Series[str]", count: "pd.Series[str]") -> Counts:
    propagated = any(re.match(r"(?i)SMOOTH\s*:", title) for title in count.attrs["titles"])
    values = numbers(count, whole=not propagated)
    refuse(count, ~np.isfinite(values) | (values < 0), "should be a finite number, zero or more.")
    is_total = concept.str.fullmatch(_TOTAL, case=False).to_numpy() & (not propagated)
    if propagated:
        refuse(count, values > 1 + 1e-9, "is over 1, but the SMOOTH line marks a file of probabilities.")
    else:  # A total need not be the sum (patients have several signs), but no row may exceed it.
        is_total &= values >= values[~is_total].max(initial=0)
        is_total &= (concept != "").to_numpy() | np.isclose(2 * values, values.sum())
    refuse(concept, (concept == "").to_numpy() & ~is_total, "should name a concept.")
    return Counts(
        "probabilities" if propagated else "counts",
        concepts(concept).cast(pa.string()).filter(~is_total),
        values[~is_total],
        left_out=+Counter({"row of totals": int(is_total.sum())}),
    )
