"""A user's vectors: word2vec text or binary, GloVe text, or a table of a key and then numbers."""

import re
from collections.abc import Iterator
from contextlib import closing

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array
from umlsim.arrays.strings import TEXT, as_numpy, as_texts
from umlsim.io.columns import numbers
from umlsim.io.roles import Column, Role, named_columns, read_for
from umlsim.io.source import TableFile, TablePath, as_table_file
from umlsim_common.errors import InputError, LimitExceeded
from umlsim_common.files import Advance, InputFile, line_blocks
from umlsim_common.locations import expanded
from umlsim_common.progress import progress
from umlsim_cypher.vectors import MAX_DIMENSIONS

MAX_VALUES = 1 << 30
LONGEST_KEY = 10_000
_NUMBER = r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|(?i:nan|inf))"
_START = rb"(?:\xef\xbb\xbf)?\s*+"
_HEADER = re.compile(_START + rb"(\d{1,18})[ \t]+(\d{1,18})[ \t]*(?:\r\n?|\n)")
_SPACED_ROW = re.compile(_START + rf"\S+((?: +{_NUMBER})+) *(?:[\r\n]|\Z)".encode())
_TEXT_ROW = re.compile(rb"\s*+[^\r\n\0]+[ \t][!-~]+[ \t]+[!-~]+[ \t]*(?:[\r\n]|\Z)")

_ROLES = (Role("key", "id|cui|word|term|concept|key"), Role("value", "", repeats=True))

Part = tuple[pa.Array, Array]


def read_vectors(path: TablePath) -> Part:
    """The keys, and a float32 row for each."""
    file = InputFile(expanded(path))
    stated = None
    if file.path.exists() and not file.path.is_file():
        raise InputError(f"{file} is read more than once, so it must be an ordinary file.")
    with closing(file.chunks()) as chunks:  # a row of thousands of numbers is longer than `file.head`
        head = next(chunks, b"")
    with progress("Reading vectors", file.size) as advance:
        if as_table_file(path) != TableFile(as_table_file(path).path):  # it has a table's options
            parts = _table(file, path)
        elif header := _HEADER.match(head):
            stated = int(header[1])
            dimensions = int(header[2])
            _check_size(file, stated, dimensions)
            is_text = _TEXT_ROW.match(head, header.end()) or _SPACED_ROW.match(head, header.end())
            above = len(header[0].splitlines())
            parts = _text(file, dimensions, above, advance) if is_text else _binary(file, header, advance)
        elif row := _SPACED_ROW.match(head):
            parts = _text(file, len(row[1].split()), 0, advance)
        else:
            parts = _table(file, path)
        kept = []
        count = 0
        for keys, values in parts:
            _check_size(file, count := count + len(keys), values.shape[1])
            if (bad := ~np.isfinite(values).all(axis=1)).any():
                key = keys[int(bad.argmax())].as_py()
                raise InputError(f"{file}: the vector of {key[:100]!r} has a missing or infinite number.")
            kept.append((keys, values))
    if stated not in (None, count):
        raise InputError(f"{file} says that it has {stated:,} vectors, and has {count:,}. Is it cut short?")
    if not count:
        raise InputError(f"{file} holds no vectors.")
    return pa.concat_arrays([keys for keys, _ in kept]), np.concatenate([values for _, values in kept])


def _check_size(file: InputFile, count: int, dimensions: int) -> None:
    if dimensions < 2:
        raise InputError(f"{file} has no vectors: each needs a word or an id, and then two or more numbers.")
    if dimensions > MAX_DIMENSIONS:
        raise LimitExceeded(f"{file} has {dimensions:,} dimensions, and the limit is {MAX_DIMENSIONS:,}.")
    if count * dimensions > MAX_VALUES:
        raise LimitExceeded(f"{file} is past the limit of {MAX_VALUES:,} numbers. Keep the commonest words.")


def _text(file: InputFile, dimensions: int, header_lines: int, advance: Advance) -> Iterator[Part]:
    for first, block in line_blocks(file, advance, 1 << 24):
        lines = pc.ascii_trim_whitespace(pa.array(block.decode(errors="replace").split("\n"), TEXT))
        places = np.flatnonzero(as_numpy(pc.not_equal(lines, "")))
        places = places[first + places > header_lines]
        cells = pc.ascii_split_whitespace(lines.take(places), max_splits=dimensions, reverse=True)
        keys = pc.list_element(cells, 0)
        values = pc.list_slice(cells, 1).flatten()
        wrong = as_numpy(pc.list_value_length(cells)) != dimensions + 1
        wrong |= as_numpy(pc.match_substring_regex(keys, r"\s[-+]?\d*\.\d+\S*$"))
        if wrong.any():
            raise file.error(first + places[wrong.argmax()], f"expected a word and {dimensions} numbers.")
        try:
            yield keys, as_numpy(values.cast(pa.float32())).reshape(-1, dimensions)
        except pa.ArrowInvalid:
            at = int(as_numpy(pc.match_substring_regex(values, f"^{_NUMBER}$")).argmin())
            problem = f"{values[at].as_py()[:40]!r} is not a number."
            raise file.error(first + places[at // dimensions], problem) from None


def _binary(file: InputFile, header: re.Match[bytes], advance: Advance) -> Iterator[Part]:
    dimensions = int(header[2])
    data = b""
    at = header.end()
    count = 0
    not_float32 = InputError(
        f"{file} does not hold {dimensions} float32 numbers after each key, as binary word2vec does. "
        "If they are float64, save them as float32 or as text."
    )
    for chunk in file.chunks(advance, 1 << 24):
        data = data + chunk
        keys = []
        rows = []
        while (space := data.find(b" ", at)) >= 0 and (end := space + 1 + 4 * dimensions) <= len(data):
            keys.append(data[at:space].decode(errors="replace").strip())
            rows.append(data[space + 1 : end])
            at = end
        data = data[at:]
        at = 0
        count += len(keys)
        texts = pa.array(keys, TEXT)
        # Where the numbers are wider than float32, the rest of each vector is read as the next key.
        garbled = np.count_nonzero(as_numpy(pc.match_substring_regex(texts, r"[\x00-\x08\x{FFFD}]")))
        if 2 * garbled > len(keys):
            raise not_float32
        yield texts, np.frombuffer(b"".join(rows), "<f4").reshape(-1, dimensions)
        if len(data) > LONGEST_KEY + 4 * dimensions:
            raise not_float32
    if count >= int(header[1]) and data.strip():
        raise not_float32


def _table(file: InputFile, path: TablePath) -> Iterator[Part]:
    """The key is in the first column and the numbers are in all others, unless the user names them.

    In Parquet, pandas adds an unnamed index as a last column. It is the key if it is text, and no dimension.
    """
    source = as_table_file(path)
    table = read_for(source, _ROLES, None)
    named = named_columns(table, _ROLES, source.columns)
    index = [name for name in table.columns if name.startswith("__index_level_")]
    labels = [name for name in index if not Column(table, name, None).is_numeric]
    key = named.get("key", labels[:1] or [table.columns[0]])
    others = [name for name in table.columns if name not in (*key, *index)]
    table = table[key + named.get("value", others)]
    _check_size(file, len(table), len(table.columns) - 1)
    values = np.empty((len(table), len(table.columns) - 1), np.float32)
    with np.errstate(over="ignore"):
        for place, name in enumerate(table.columns[1:]):
            values[:, place] = numbers(table[name])
    # Columns that are headed 0, 1, 2 ... look like a row of data.
    numbered = int(
        len(table) > 1 and table.columns[0] == "1" and (values[0] == np.arange(values.shape[1])).all()
    )
    yield as_texts(table.iloc[numbered:, 0]), values[numbered:]
