"""The check that keeps an output from replacing an input."""

import os
from collections.abc import Iterable
from contextlib import suppress

from umlsim.io.source import TablePath
from umlsim_common.errors import InputError
from umlsim_common.locations import expanded


def refuse_overwriting(output: TablePath | None, inputs: Iterable[object]) -> None:
    """Raise if `output` is one of the paths in `inputs`, under any name or link. `-` is standard input."""
    if output is None or os.fspath(output) == "-" or not expanded(output).is_file():
        return
    written = expanded(output).stat()
    for given in inputs:
        if not isinstance(given, str | os.PathLike):
            continue
        with suppress(OSError):  # its reader reports a missing input
            read = os.fstat(0) if os.fspath(given) == "-" else expanded(given).stat()
            if os.path.samestat(read, written):
                raise InputError(f"Cannot write {output}: it is also the input {given}. Name another file.")
