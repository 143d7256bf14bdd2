"""One reader per format. To add one, write a module that meets `Reader` and list it in `READERS`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from umlsim_common.errors import InputError
from umlsim_common.files import InputFile, list_files
from umlsim_loader.readers import icd10cm, mesh, obo, obo_graph, owl, rf2, rrf
from umlsim_loader.readers.refusals import TAR, refusal
from umlsim_loader.release import ReadOptions, Release
from umlsim_loader.room import check_room_to_read


class Reader(Protocol):
    TITLE: str

    def recognises(self, file: InputFile) -> bool:
        """Whether the file is a part of a release in this format."""

    def read(self, files: Sequence[InputFile], options: ReadOptions) -> Release:
        """The release that the recognised files make up."""


READERS: tuple[Reader, ...] = (rrf, rf2, mesh, icd10cm, obo, owl, obo_graph)
SECOND_CHOICES: tuple[Reader, ...] = (owl, obo_graph)
"""A folder often holds a release in these formats too. They are read only where it holds nothing else."""


def read_release(paths: Sequence[Path], options: ReadOptions) -> Release:
    """Read one release from files, folders or zips, in whichever format they hold."""
    found: dict[Reader, list[InputFile]] = {}
    for path in dict.fromkeys(paths):
        for reader, files in _recognise(path).items():
            found.setdefault(reader, []).extend(files)
    if not found:
        raise InputError("Name a file, a folder or a zip to load.")
    if len(found) > 1:
        examples = " and ".join(f"{reader.TITLE} ({files[0]})" for reader, files in found.items())
        raise InputError(f"Found {examples}. Load one release at a time.")
    [(reader, files)] = found.items()
    files = list(dict.fromkeys(files))
    options.scratch.mkdir(parents=True, exist_ok=True)
    check_room_to_read(sum(file.size for file in files), options.scratch)
    return reader.read(files, options)


def _recognise(path: Path) -> dict[Reader, list[InputFile]]:
    files = list_files(path)
    # Skip tar archives, whose start would match the format of their first file.
    plain = [file for file in files if not re.match(TAR, file.head)]
    found = {reader: own for reader in READERS if (own := list(filter(reader.recognises, plain)))}
    if not found:
        raise refusal(path, files, [reader.TITLE for reader in READERS])
    return {reader: own for reader, own in found.items() if reader not in SECOND_CHOICES} or found
