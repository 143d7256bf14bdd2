"""Telling apart the forms in which a caller gives documents: texts, keyed texts, or files."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from umlsim.arrays.frames import is_table
from umlsim.arrays.strings import as_texts
from umlsim.io.source import TablePath
from umlsim_common.errors import InputError, LimitExceeded
from umlsim_common.locations import expanded

MAX_DOCUMENT_BYTES = 16 << 20
_FILE_NAME = re.compile(r"\S+\.(?:txt|xml|nbib|csv|tsv|xlsx|parquet|jsonl?|zip|gz|bz2|xz)", re.IGNORECASE)
_LONGEST_PATH = 1000


class KeyedTexts(NamedTuple):
    keys: "pd.Index[Any]"
    texts: pa.LargeStringArray


def given_documents(given: Any) -> KeyedTexts | list[TablePath]:
    """The texts with their keys, or else the paths. The values of a mapping or Series are never paths."""
    if is_table(given) and not isinstance(given, os.PathLike):
        raise InputError("Give one column of the table, as in frame.set_index('id')['text'].")
    if isinstance(given, pd.Series):
        return _keyed(given.index.to_flat_index(), given)
    if isinstance(given, Mapping):
        return _keyed(pd.Index(list(given), tupleize_cols=False), list(given.values()))
    if isinstance(given, bytes) or not isinstance(given, str | os.PathLike | Iterable):
        raise InputError(f"Documents are texts or paths, not {type(given).__name__}.")
    items = [given] if isinstance(given, str | os.PathLike) else list(given)
    if items and all(map(_is_path, items)):
        return items
    if any(isinstance(item, os.PathLike) for item in items):
        raise InputError("Give either texts or paths, not some of each.")
    return _keyed(pd.RangeIndex(len(items)), items)


def _keyed(keys: "pd.Index[Any]", given: Iterable[object]) -> KeyedTexts:
    texts = as_texts(given)
    sizes = pa.compute.binary_length(texts).to_numpy()
    if len(sizes) and sizes.max() > MAX_DOCUMENT_BYTES:
        raise LimitExceeded(
            f"The document {keys[sizes.argmax()]} is over the limit of {MAX_DOCUMENT_BYTES >> 20} MB. "
            "Divide it."
        )
    return KeyedTexts(keys, texts)


def _is_path(item: object) -> bool:
    """A string is a path if it looks like a file's name, or if it has a slash or suffix and exists."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if len(item) > _LONGEST_PATH or "\n" in item:
        return False
    could_be_path = re.search(r"[/\\]|\w\.\w+$", item) and re.search(r"\w", item)
    return bool(_FILE_NAME.fullmatch(item) or (could_be_path and os.path.exists(expanded(item))))  # noqa: PTH110
