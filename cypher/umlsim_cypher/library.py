"""The `.cypher` files. Those at the top of `queries/` are for users; the rest are umlsim's own."""

from functools import cache
from pathlib import Path

from umlsim_common.errors import NotFound

QUERIES = Path(__file__).parent / "queries"


@cache
def query(name: str) -> str:
    """The text of a query, named by its path without the suffix, as in `lcs` or `load/concepts`."""
    file = QUERIES / f"{name}.cypher"
    if not file.is_file():
        raise NotFound.among("query", name, [saved.stem for saved in QUERIES.glob("*.cypher")])
    return file.read_text(encoding="utf-8")
