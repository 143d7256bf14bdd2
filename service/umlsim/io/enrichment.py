"""Reading a list of concepts to cluster, with the p-values of an enrichment analysis if it has them."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from umlsim.io.columns import concepts, numbers
from umlsim.io.grid import Known
from umlsim.io.reading import LIST
from umlsim.io.roles import Column, Role, concept_role, read_for, read_roles
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError

P_VALUE = Role("p", "p|pval|pvalue|padj|fdr|q|qval|qvalue", never="log|log10", optional=True)
ENRICHED = (concept_role(), P_VALUE)
_LABELLED_ID = re.compile(r"^(?:([A-Z]+:\d+)~.+|.+ \(([A-Z]+:\d+)\))$")
"""`GO:0008219~cell death` or `cell death (GO:0008219)`, as enrichment tools write a term."""
_ID_ALONE = r"\1\2"
LIST_BYTES = 2_000_000
"""A longer file has too many concepts to cluster, and so holds sets."""


def read_enriched(file: TableFile, known: Known) -> tuple[list[str], list[float] | None]:
    """The concepts, and their p-values."""
    table = read_roles(file, ENRICHED, partial(_knows_labelled, known))
    texts = [_LABELLED_ID.sub(_ID_ALONE, cell) for cell in concepts(table.column("concept")).to_pylist()]
    rows = [row for row, text in enumerate(texts) if text and text.casefold() != "total"]
    p_values = numbers(table.column("p"))[rows].tolist() if table.names["p"] else None
    return [texts[row] for row in rows], p_values


def _knows_labelled(known: Known, cell: str) -> bool:
    return known(_LABELLED_ID.sub(_ID_ALONE, cell))


def is_list_of_concepts(file: TableFile, known: Known) -> bool:
    """Whether it cannot be a table of sets: it has only concepts, or a p-value for each distinct one."""
    if file.columns or not Path(file).is_file() or Path(file).stat().st_size > LIST_BYTES:
        return False
    with suppress(InputError):
        frame = read_for(file, LIST, known)
        columns = [Column(frame, name, partial(_knows_labelled, known)) for name in frame.columns]
        of_concepts = [column for column in columns if column.concept_share > 0.5]
        if len(columns) == 1:
            return bool(of_concepts)
        has_p_values = any(P_VALUE.heads(column) and column.is_numeric for column in columns)
        return has_p_values and any(column.values.is_unique for column in of_concepts)
    return False
