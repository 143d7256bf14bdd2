"""The versioned files that a corpus, a word matrix or a set of vectors keeps outside Neo4j."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from umlsim_common import locations
from umlsim_common.errors import StaleData
from umlsim_cypher import kept
from umlsim_cypher.entry import Entry


class UnreadableFiles(StaleData):
    pass


def folder_of(entry: Entry) -> Path:
    return locations.corpora() / entry.key


def new_folder(entry: Entry) -> Path:
    kept.make_folder(folder_of(entry))
    return folder_of(entry)


@contextmanager
def reading(entry: Entry) -> Iterator[Path]:
    """The entry's folder. A failure to read from it says whether the files are damaged or elsewhere."""
    folder = folder_of(entry)
    try:
        yield folder
    except (OSError, ValueError, KeyError, EOFError) as error:
        problem = (
            f"in {folder} are damaged or cannot be read. Add"
            if folder.exists()
            else f"are not in {folder}. Set UMLSIM_CORPORA to the folder that holds them, or add"
        )
        raise UnreadableFiles(
            f"The files of the {entry} {problem} the {entry.kind} again with --replace."
        ) from error


def check_format(entry: Entry, found: int, newest_known: int) -> None:
    if found > newest_known:
        raise StaleData(f"The files of the {entry} were written by a newer umlsim. Upgrade to use them.")
