"""What every reader of documents yields."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa

from umlsim.arrays.strings import TEXT

SCHEMA = pa.schema(
    {"pmid": pa.uint32(), "year": pa.int16(), "texts": pa.list_(TEXT), "tags": pa.list_(TEXT)}
    | {"deleted": pa.bool_(), "key": TEXT}
)
PMID = r"[0-9]{1,9}"
YEAR = r"(?:^|[^0-9])(?P<year>(?:1[5-9]|20)[0-9]{2})"
PART_DOCUMENTS = 50_000
PART_CHARACTERS = 40_000_000


class Document(NamedTuple):
    pmid: int
    """0 if it has none. A later document with the same one replaces it."""
    year: int
    """0 if it is not known."""
    texts: list[str]
    """No bigram or mention spans two of these texts."""
    tags: list[str]
    """Ids, codes or terms."""
    deleted: bool = False
    key: str = ""
    """The id that a table gives it, if any."""


def in_tables(documents: Iterable[Document]) -> Iterator[pa.Table]:
    """Tables of `SCHEMA`, each small enough to count in memory."""
    held: list[Document] = []
    characters = 0
    for document in documents:
        held.append(document)
        characters += sum(map(len, document.texts)) + sum(map(len, document.tags))
        if len(held) >= PART_DOCUMENTS or characters >= PART_CHARACTERS:
            yield pa.table(list(zip(*held, strict=True)), schema=SCHEMA)
            held = []
            characters = 0
    if held:
        yield pa.table(list(zip(*held, strict=True)), schema=SCHEMA)
