"""What the commands have in common: options, connecting, printing and ending."""

import gc
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from umlsim.cli.checked import CheckedGroup
from umlsim_common.errors import InputError, UmlsimError
from umlsim_common.locations import output_file
from umlsim_common.progress import note, plain_warnings

if TYPE_CHECKING:
    import pandas as pd

    from umlsim.client.database import Database
    from umlsim.client.taxonomy import Taxonomy


_USUAL_GC_THRESHOLDS = gc.get_threshold()
_releases_used: list[str] = []


def writable(output: Path | None) -> Path | None:
    """Refuse a file that cannot be written before the work, and before a run is stored."""
    if file := output_file(output):
        if file.is_dir():
            raise InputError(f"Cannot write {output}: it is a folder. Name a file.")
        if (file.is_file() or not file.exists()) and not os.access(file.resolve().parent, os.W_OK):
            raise InputError(f"Cannot write {output}: its folder is missing or read-only.")
    return output


Uri = Annotated[
    str | None,
    typer.Option("--uri", metavar="URI", help="An outside Neo4j. [default: UMLSIM_URI, or the managed one]"),
]
TaxonomyName = Annotated[
    str | None, typer.Option("--taxonomy", "-t", metavar="NAME", help="The taxonomy, if not the default one.")
]
Format = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="FORMAT",
        help="table, csv, tsv, json, parquet or xlsx. [default: by the output's suffix]",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", callback=writable, help="Write here, not to standard output."
    ),
]
Measure = Annotated[
    str,
    typer.Option(
        "--measure", "-m", metavar="MEASURE", help="As in lin or lin:ic=seco. See `umlsim measures`."
    ),
]
Measures = Annotated[
    list[str] | None,
    typer.Option(
        "--measure", "-m", metavar="MEASURE", help="As in lin or lin:ic=seco; repeat for more. [default: lin]"
    ),
]
Source = Annotated[
    str | None, typer.Option("--source", metavar="SOURCE", help="The concepts are bare codes of this source.")
]
Store = Annotated[
    str | None, typer.Option("--store", metavar="RUN", help="Keep the scores in Neo4j as this run.")
]
Replace = Annotated[bool, typer.Option("--replace", help="Replace what has this name.")]
Force = Annotated[bool, typer.Option("--force", help="Agree to lose what you have made from it.")]
Name = Annotated[str, typer.Argument(metavar="NAME")]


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


def show(result: "pd.DataFrame | Iterable[pd.DataFrame]", format: str | None, output: Path | None) -> None:
    import pandas as pd

    from umlsim.io.writing import write_blocks

    write_blocks([result] if isinstance(result, pd.DataFrame) else result, format, output)


def check_output(format: str | None, output: Path | None) -> None:
    """Refuse a bad format before the work and not after it."""
    from umlsim.io.writing import choose_format

    choose_format(format, output)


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
