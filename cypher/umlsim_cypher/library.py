"""The `.cypher` files. Those at the top of `queries/` are for users; the rest are umlsim's own."""

from functools import cache
from pathlib import Path

QUERIES = Path(__file__).parent / "queries"


@cache
def query(name: str) -> str:
    """The text of a query, named by its path without the suffix, as in `lcs` or `load/concepts`."""
    return (QUERIES / f"{name}.cypher").read_text(encoding="utf-8")
