"""UMLS::Similarity's word matrix and its index."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from umlsim.arrays.compiled import Array
from umlsim.arrays.strings import TEXT
from umlsim_common.errors import InputError
from umlsim_common.files import MB, InputFile, line_blocks, text_lines
from umlsim_common.progress import progress

MAX_ROW = 64 * MB
MAX_VALUE = 1e100


def read_matrix(matrix: InputFile, index: InputFile) -> "tuple[pa.Array, csr_array[np.float64]]":
    """The words, and a square matrix over them. Rows are matched by id: byte offsets depend on line ends."""
    words, lengths = _read_index(index)
    ids = np.array(sorted(words), np.float64)
    rows: dict[int, tuple[Array, Array]] = {}
    with progress("Reading the matrix", matrix.size) as advance:
        for first, block in line_blocks(matrix, advance, 8 * MB, MAX_ROW):
            for line, text in enumerate(block.split(b"\n"), first):
                if not text.strip():
                    continue
                row, columns, values = _read_row(matrix, line, text)
                places = np.minimum(np.searchsorted(ids, columns), len(ids) - 1)
                unknown = columns[ids[places] != columns] if row in words else [row]
                if len(unknown):
                    raise matrix.error(line, f"the word id {unknown[0]:.15g} is not in {index}.")
                if row in rows:
                    raise matrix.error(line, f"the word id {row} has a second row.")
                if not block.endswith(b"\n") and len(text) < lengths.get(row, 0) - len(b" \r\n"):
                    raise matrix.error(line, "the file is cut short.")
                rows[row] = places.astype(np.int32), values
    if missing := lengths.keys() - rows.keys():
        raise InputError(f"{matrix} lacks the row of {words[min(missing)]!r} in {index}. Is it cut short?")
    if not any(values.any() for _, values in rows.values()):
        raise InputError(f"{matrix} has no cells.")
    places, values = map(np.concatenate, zip(*rows.values(), strict=True))
    owners = np.repeat(np.searchsorted(ids, list(rows)), [len(some) for some, _ in rows.values()])
    cells = csr_array((values, (owners, places)), (len(ids), len(ids)))
    cells.eliminate_zeros()
    return pa.array([words[number] for number in sorted(words)], TEXT), cells


def _read_index(index: InputFile) -> tuple[dict[int, str], dict[int, int]]:
    """By id: each word, and the length of its row if it has one."""
    words: dict[int, str] = {}
    lengths = {}
    seen = set()
    for line, text in text_lines(index):
        if not text.strip():
            continue
        word, *numbers = text.split()
        if len(numbers) not in (2, 3) or not all(n.isdecimal() and len(n) < 16 for n in numbers):
            raise index.error(line, f"{text[:60]!r} is not like an index's 'heart 12 3456 78'.")
        if (number := int(numbers[0])) in words or word in seen:
            raise index.error(line, f"the word {word[:60]!r} or its id {number} came before.")
        words[number] = word
        seen.add(word)
        if numbers[2:] and int(numbers[2]):
            lengths[number] = int(numbers[2])
    if not words:
        raise InputError(f"{index} lists no words.")
    return words, lengths


def _read_row(matrix: InputFile, line: int, text: bytes) -> tuple[int, Array, Array]:
    row, colon, rest = text.partition(b":")
    with suppress(ValueError):
        numbers = np.fromstring(rest.strip(), sep=" ")
        if colon and len(numbers) % 2 == 0 and (abs(np.append(numbers, float(row))) < MAX_VALUE).all():
            return int(row), numbers[::2], numbers[1::2].copy()
    shown = text[:60].decode(errors="replace")
    raise matrix.error(
        line, f"{shown!r} is not like a matrix's '12: 7 3 41 1', an id and then ids with values."
    )
