"""Reading the counts, probabilities or annotations that information content is made from."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from umlsim.files.annotations import HEADER_WORDS, annotations_in
from umlsim.files.columns import concepts, fault, numbers, pick_columns, refuse, require_columns, sample
from umlsim.files.grid import Known
from umlsim.files.header import is_number, words
from umlsim.files.table import read_titled
from umlsim_cypher.progress import note

_COUNT_WORDS = ("count", "counts", "n", "freq", "frequency", "occurrences")
_TOTAL = r"((grand )?totals?|sum|all|):?"  # pandas calls it "All", which is also the name of HPO's root


@dataclass
class Counts:
    kind: Literal["counts", "probabilities", "annotations"]
    concepts: pa.Array
    """As the file has them: a concept can come more than once."""
    values: NDArray[np.float64] | None = None
    items: pa.Array | None = None
    """The disease or gene of each annotation."""
    left_out: Counter[str] = field(default_factory=Counter)


def read_counts(path: str | Path, known: Known | None) -> Counts:
    """Read a table of counts, an icfrequency or icpropagation file, or an HPO or GO annotation file."""
    table, titles = read_titled(path, expect=(*_COUNT_WORDS, *HEADER_WORDS), known=known)
    if table.empty:
        raise fault(table, "it has a header but no rows.")
    if found := annotations_in(table):
        terms, items = (concepts(found.rows[name]).cast(pa.string()) for name in ("concept", "item"))
        return Counts("annotations", terms, items=items, left_out=found.left_out)

    propagated = any(re.match(r"(?i)SMOOTH\s*:", title) for title in titles)
    concept, count = (table[name] for name in _columns(table, known))
    values = numbers(count, whole=not propagated)
    refuse(count, ~np.isfinite(values) | (values < 0), "should be a finite number, zero or more.")
    is_total = np.zeros(len(table), bool)
    if propagated:
        refuse(count, values > 1 + 1e-9, "is over 1, but the SMOOTH line marks a file of probabilities.")
    else:
        is_total = concept.str.fullmatch(_TOTAL, case=False).to_numpy() & np.isclose(2 * values, values.sum())
    refuse(concept, (concept == "").to_numpy() & ~is_total, "should name a concept.")
    return Counts(
        "probabilities" if propagated else "counts",
        concepts(concept).cast(pa.string()).filter(~is_total),
        values[~is_total],
        left_out=+Counter({"row of totals": int(is_total.sum())}),
    )


def _columns(table: pd.DataFrame, known: Known | None) -> tuple[str, str]:
    """The column of concepts and the column of counts."""
    require_columns(table, 2)
    headed = [name for name in table.columns if not set(_COUNT_WORDS).isdisjoint(words(name))]
    (concept,) = pick_columns(table.drop(columns=headed[:1]), None, 1, known)
    others = [name for name in table.columns if name != concept]
    numeric = [name for name in others if any(map(is_number, sample(table[name])))]
    options = [name for name in numeric if name in headed] or numeric or others[:1]
    if len(options) > 1:
        raise fault(
            table, f"the counts could be in {' or '.join(map(repr, options))}. Name just one 'count'."
        )
    if len(others) > 1:
        note(f"{table.attrs['source']}: concepts from column {concept!r}, counts from {options[0]!r}.")
    return concept, options[0]
