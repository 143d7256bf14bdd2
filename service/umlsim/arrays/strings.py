"""Whatever a user passes as concepts, as one Arrow column; and the form in which spellings are compared."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from umlsim.arrays.compiled import Array, kernel
from umlsim_common.errors import InputError

TEXT = pa.large_string()
EXACT_FLOATS = 2**53
JOINED_FROM = 1_000
"""Fewer texts may be looked up without loading numba."""


def as_text(concept: object) -> str:
    """A string, a whole number, or a `Concept`. A missing value is the empty string."""
    if isinstance(concept, str):
        return concept
    if concept is None or concept is pd.NA or concept != concept:
        return ""
    if isinstance(concept, float | np.floating):
        if abs(float(concept)) >= EXACT_FLOATS:
            raise InputError(
                f"The id {concept!r} was rounded when it was read as a number. Read ids as text."
            )
        return f"{concept:.0f}" if float(concept).is_integer() else str(concept)
    if isinstance(concept, int | np.integer):
        return str(concept)
    if isinstance(text := getattr(concept, "id", None), str):
        return text
    raise InputError(f"A concept is an id, a code or a term, not a {type(concept).__name__}.")


def as_texts(concepts: Iterable[object]) -> pa.LargeStringArray:
    is_table = hasattr(type(concepts), "columns")
    if isinstance(concepts, str) or is_table or not hasattr(concepts, "__iter__"):
        raise InputError(f"Expected a list of concepts, not a single {type(concepts).__name__}.")
    if not hasattr(concepts, "__len__"):
        concepts = list(concepts)
    texts = None
    with suppress(pa.ArrowException, TypeError, UnicodeError):
        if isinstance(concepts, (list, tuple)):
            texts = _from_strings(concepts)
        elif not pa.types.is_floating((column := _column(concepts)).type):
            texts = column.cast(TEXT)
    if texts is None:
        texts = pa.array([as_text(concept).encode(errors="replace") for concept in concepts], TEXT)
    if isinstance(texts, pa.ChunkedArray):
        texts = texts.chunk(0) if texts.num_chunks == 1 else texts.combine_chunks()
    return texts.fill_null("") if texts.null_count else texts


def _from_strings(strings: Sequence[Any]) -> pa.LargeStringArray:
    """Joining a long list and splitting its bytes takes a third less time than `pa.array`."""
    if len(strings) >= JOINED_FROM and isinstance(strings[0], str):
        with suppress(TypeError):  # some are missing, or are not strings
            data = np.frombuffer("\0".join(strings).encode(), np.uint8)
            offsets = np.empty(len(strings) + 1, np.int64)
            packed = np.empty_like(data)
            if _split_at_zeros(data, offsets, packed):
                buffers = [None, pa.py_buffer(offsets), pa.py_buffer(packed)]
                return pa.Array.from_buffers(TEXT, len(strings), buffers)
    return pa.array(strings, TEXT)


@kernel
def _split_at_zeros(data: Array, offsets: Array, packed: Array) -> bool:
    """Copy the data without its zeros, and note where each text starts. False if a text has a zero."""
    texts = size = np.uint64(0)
    offsets[0] = 0
    for byte in data:
        if byte:
            packed[size] = byte
            size += np.uint64(1)
        else:
            texts += np.uint64(1)
            if texts == len(offsets) - 1:
                return False
            offsets[texts] = size
    offsets[-1] = size
    return True


def _column(concepts: Iterable[object]) -> pa.Array | pa.ChunkedArray:
    return concepts if isinstance(concepts, pa.Array | pa.ChunkedArray) else pa.array(concepts)


def folded(texts: pa.LargeStringArray) -> pa.LargeStringArray:
    """Without case, accents, curly quotes or spare white space."""
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        wide = pc.invert(pc.string_is_ascii(texts))
        plain = pc.utf8_lower(pc.utf8_normalize(texts.filter(wide), "NFKD"))
        for pattern, replacement in (r"[\p{Mn}\p{Cf}]", ""), ("[‘’]", "'"), ("[“”]", '"'), ("[‐-―]", "-"):
            plain = pc.replace_substring_regex(plain, pattern, replacement)
        texts = pc.replace_with_mask(texts, wide, plain)
    words = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(pc.ascii_lower(texts)))
    return pc.binary_join(words, pa.scalar(" ", TEXT))


def joined(*parts: pa.Array | str, separator: str = "") -> pa.LargeStringArray:
    """Columns and constants as text, joined row by row. A null is empty."""
    columns = [pa.scalar(part, TEXT) if isinstance(part, str) else part.cast(TEXT) for part in parts]
    return pc.binary_join_element_wise(*columns, pa.scalar(separator, TEXT), null_handling="replace")


def buffers_of(texts: pa.LargeStringArray) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """Read-only views, in which text `i` is the bytes `data[offsets[i]:offsets[i + 1]]`."""
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets or bytes(8), np.int64)[texts.offset : texts.offset + len(texts) + 1]
    content = np.frombuffer(data or b"", np.uint8)
    bounds.setflags(write=False)
    content.setflags(write=False)
    return bounds, content


def as_numpy(column: pa.Array) -> NDArray[Any]:
    """Arrow's booleans or numbers, for numpy."""
    return np.asarray(column.to_numpy(zero_copy_only=False))


def text_column(texts: pa.Array | pa.ChunkedArray) -> "pd.api.extensions.ExtensionArray":
    """Arrow strings as a pandas column, without a copy."""
    return _STR.__from_arrow__(texts)  # type: ignore[attr-defined,no-any-return]


_STR = pd.StringDtype("pyarrow", np.nan)
