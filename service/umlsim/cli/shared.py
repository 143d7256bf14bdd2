"""What the commands have in common: starting, connecting and ending."""

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from umlsim.cli.checked import CheckedGroup
from umlsim_common.errors import UmlsimError
from umlsim_common.progress import note, plain_warnings

if TYPE_CHECKING:
    from umlsim.client.database import Database
    from umlsim.client.taxonomy import Taxonomy


_USUAL_GC_THRESHOLDS = gc.get_threshold()
_releases_used: list[str] = []


def command_group(help: str | None = None, add_completion: bool = False) -> typer.Typer:
    # Plain help avoids importing Rich. Plain tracebacks omit local variables, which may hold a password.
    return CheckedGroup(
        help=help,
        add_completion=add_completion,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )


def _end_start_up() -> None:
    """Collect garbage as usual from now on, but never scan what has been imported."""
    gc.freeze()
    gc.set_threshold(*_USUAL_GC_THRESHOLDS)


def database(uri: str | None) -> "Database":
    from umlsim.client.database import connect

    _end_start_up()
    return connect(uri)


def taxonomy(uri: str | None, name: str | None) -> "Taxonomy":
    opened = database(uri).taxonomy(name)
    made_from = opened.provenance()
    release = f"{made_from['vocabulary']} {made_from['version']}".strip()
    _releases_used.append(f"Taxonomy: {opened.name}. Release: {release}.")
    return opened


def name_releases(*_result: object, **_options: object) -> None:
    """End a command that succeeded by saying what it worked on. Standard output keeps only the data."""
    while _releases_used:
        note(_releases_used.pop(0))


def _replace_closed_streams() -> None:
    """A stream that the shell closed, as with `2>&-`, is None. It becomes the null device.

    In this order each gets its usual file descriptor, which a socket or a data file would otherwise take.
    """
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115


def run(app: typer.Typer, name: str) -> None:
    """Run a command line, ending in one line for every ordinary failure."""
    _replace_closed_streams()
    gc.set_threshold(1_000_000)  # imports make many objects and no garbage, so collecting would be wasted
    try:
        with plain_warnings():
            app(prog_name=name)
    except UmlsimError as error:
        sys.exit(f"{name}: {error}")
    except OSError as error:
        sys.exit(f"{name}: {error.filename or 'A file or connection failed'}: {error.strerror or error}.")
    except MemoryError:
        sys.exit(f"{name}: This needs more memory than is free.")
    finally:
        _end_start_up()  # the process is ending; a last collection would only delay it
