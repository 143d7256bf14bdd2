"""Reading a list of concepts to cluster, with the p-values of an enrichment analysis if it has them."""

from contextlib import suppress
from pathlib import Path

from umlsim.io.columns import concepts, numbers
from umlsim.io.grid import Known
from umlsim.io.reading import LIST
from umlsim.io.roles import Column, Role, concept_role, read_for, read_roles
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError

P_VALUE = Role("p", "p|pval|pvalue|padj|fdr|q|qval|qvalue", never="log|log10", optional=True)
ENRICHED = (concept_role(), P_VALUE)
LIST_BYTES = 2_000_000
"""A longer file has too many concepts to cluster, and so holds sets."""


def read_enriched(file: TableFile, known: Known) -> tuple[list[str], list[float] | None]:
    """The concepts, and their p-values."""
    table = read_roles(file, ENRICHED, known)
    texts = concepts(table.column("concept")).to_pylist()
    return texts, numbers(table.column("p")).tolist() if table.names["p"] else None


def is_plain_list(file: TableFile, known: Known) -> bool:
    """Whether it has one column, mostly of concepts, and so cannot be a table of sets."""
    if file.columns or not Path(file).is_file() or Path(file).stat().st_size > LIST_BYTES:
        return False
    with suppress(InputError):
        frame = read_for(file, LIST, known)
        return frame.shape[1] == 1 and Column(frame, frame.columns[0], known).concept_share > 0.5
    return False
