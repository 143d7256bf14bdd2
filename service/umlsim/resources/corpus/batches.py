"""Dividing files of documents into batches, each of which one worker reads."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pyarrow as pa

from umlsim.arrays.storage import map_table, save_table
from umlsim.io import documents
from umlsim.io.documents import read_documents
from umlsim.io.documents.document import in_tables
from umlsim.io.source import TableFile, TablePath
from umlsim_common import locations
from umlsim_common.files import InputFile

BATCH_BYTES = 1 << 18
"""Files smaller than this share a batch."""

TableReader = Callable[[InputFile, TableFile | None], Iterable[pa.Table]]


@dataclass(frozen=True)
class Batch:
    """Whole files, or some rows of a table that the client has already read and saved."""

    source: Sequence[InputFile] | Path
    fingerprint: str
    """Changes when the input does."""

    @property
    def size(self) -> int:
        if isinstance(self.source, Path):
            return self.source.stat().st_size
        return sum(file.size for file in self.source)

    def tables(self) -> Iterator[pa.Table]:
        """The documents, in tables that are small enough for memory."""
        if isinstance(self.source, Path):
            return iter([map_table(self.source)])
        return in_tables(chain.from_iterable(map(read_documents, self.source)))


def fingerprint(*inputs: object) -> str:
    return hashlib.sha256(ascii(inputs).encode()).hexdigest()[:24]


def table_options(paths: Iterable[TablePath]) -> dict[Path, TableFile]:
    """How the user asked to read the tables at or under each path."""
    return {locations.expanded(path).absolute(): path for path in paths if isinstance(path, TableFile)}


def make_batches(
    files: Sequence[InputFile], options: Mapping[Path, TableFile], read_table: TableReader, folder: Path
) -> Iterator[Batch]:
    """Batches in the order of the files.

    Tables are read here and saved in `folder`, because detecting their columns needs the vocabulary's
    lexicon, which the workers do not have.
    """
    small_files: list[InputFile] = []
    size = 0
    for file in files:
        file_options = next((own for path, own in options.items() if file.path.is_relative_to(path)), None)
        is_table = documents.is_table(file, file_options)
        if small_files and (is_table or size + file.size > BATCH_BYTES):
            yield _of_files(small_files)
            small_files = []
            size = 0
        if is_table:
            for number, rows in enumerate(read_table(file, file_options)):
                name = fingerprint(_file_state(file), file_options, number)
                save_table(folder / f"{name}.rows", rows)
                yield Batch(folder / f"{name}.rows", name)
        else:
            # A fresh copy, so that its cached first bytes are not pickled.
            small_files.append(InputFile(file.path, file.member))
            size += file.size
    if small_files:
        yield _of_files(small_files)


def _of_files(files: list[InputFile]) -> Batch:
    return Batch(files, fingerprint(*map(_file_state, files)))


def _file_state(file: InputFile) -> tuple[str, int, int]:
    return str(file), file.size, file.path.stat().st_mtime_ns
