"""A table's path, with what the user says about how to read it."""

import os
import stat
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path

from umlsim_common.errors import InputError
from umlsim_common.locations import expanded

ColumnChoice = str | Sequence[str | int] | Mapping[str, str | int | Sequence[str | int]]


@dataclass(frozen=True)
class TableFile:
    """A table's path and how to read it. Any call that takes a table's path takes this too.

    Parameters
    ----------
    path : str or path-like
        The file, or ``-`` for standard input.
    columns : str, sequence or mapping, optional
        Columns by name or by number from 1. Give them in the order of their roles, as in ``"mrn,term"``,
        or by role, as in ``"set=mrn"`` or ``{"set": "mrn"}``. A role that is left out is found as usual.
    sheet : str or int, optional
        A workbook's sheet, by name or by number from 1.
    separator : str, optional
        One character, ``<>``, ``tab``, ``space``, or ``none`` for whole lines.
    header : bool, optional
        Whether the first row, after any comments, names the columns.
    encoding : str, optional
        The encoding of text that is not UTF-8, UTF-16 or Windows-1252.

    Examples
    --------
    >>> pd.DataFrame({"dx": ["Myopia", "Seizure"], "age": [9, 40], "seen": [3, 7]}).to_csv("visits.csv")
    >>> visits = umlsim.TableFile("visits.csv", columns={"concept": "dx", "count": "seen"})
    >>> hp.add_ic("visits", visits)
    """

    path: str | os.PathLike[str]
    _: KW_ONLY
    columns: ColumnChoice | None = None
    sheet: str | int | None = None
    separator: str | None = None
    header: bool | None = None
    encoding: str | None = None
    _option_prefix: str = field(default="--", repr=False, compare=False)
    """How messages spell the options: a command's second table has ones like `--against-sheet`."""

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def __str__(self) -> str:
        return "standard input" if os.fspath(self) == "-" else os.fspath(self)

    @property
    def name(self) -> str:
        """The file's name, without its folder."""
        return Path(self).name


TablePath = str | os.PathLike[str]


def is_file(text: str) -> bool:
    """Whether a text that could be a concept names a file or a pipe."""
    try:
        return not stat.S_ISDIR(expanded(text).stat().st_mode)
    except (OSError, ValueError):
        return False


def as_table_file(path: TablePath) -> TableFile:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"A file's path is needed here, not a {type(path).__name__}.")
    return path if isinstance(path, TableFile) else TableFile(path)


def option(file: TableFile, name: str) -> str:
    """The command line's option that sets `name` for this file."""
    return f"{file._option_prefix}{name}"
