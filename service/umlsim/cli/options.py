"""The options that several commands have, alone and in groups."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from umlsim.cli.checked import OptionGroup
from umlsim.cli.shared import taxonomy
from umlsim_common.errors import InputError
from umlsim_common.locations import output_file
from umlsim_common.progress import note

if TYPE_CHECKING:
    import pandas as pd

    from umlsim.client.taxonomy import Taxonomy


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
ConceptA = Annotated[str, typer.Argument(metavar="A", help="An id, a code or a term.")]
ConceptB = Annotated[str, typer.Argument(metavar="B")]
Under = Annotated[
    list[str] | None, typer.Option(metavar="CONCEPT", help="Only this and what is below it; repeat for more.")
]
Above = Annotated[float | None, typer.Option(metavar="SCORE", help="Only what is closer than this.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask cluster. [default: local processes]")
]


@dataclass
class TaxonomyChoice(OptionGroup):
    """The taxonomy that a command works on."""

    chosen: TaxonomyName = None
    uri: Uri = None

    def open(self) -> "Taxonomy":
        return taxonomy(self.uri, self.chosen)

    def suggest(self, measures: str) -> None:
        """Say how to use what was just added."""
        where = f" -t {self.chosen}" if self.chosen else ""
        note(f"Ready. Try: umlsim score A B -m {measures}{where}")


@dataclass
class TableOutput(OptionGroup):
    """Where a command's table goes. A bad format is refused before the work."""

    format: Format = None
    output: Output = None

    def __post_init__(self) -> None:
        from umlsim.io.writing import choose_format

        self.is_for_reading = choose_format(self.format, self.output) == "table"

    def show(self, result: "pd.DataFrame | Iterable[pd.DataFrame]") -> None:
        import pandas as pd

        from umlsim.io.writing import write_blocks

        write_blocks([result] if isinstance(result, pd.DataFrame) else result, self.format, self.output)


@dataclass
class Overwriting(OptionGroup):
    replace: Replace = False
    force: Force = False


@dataclass
class Tokenising(OptionGroup):
    stoplist: Annotated[
        str, typer.Option(metavar="FILE", help="Words or /patterns/, one a line; or default, or none.")
    ] = "default"
    compounds: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Phrases to take as one word, one a line.")
    ] = None
    stem: Annotated[bool, typer.Option("--stem", help="Reduce words to their Porter stems.")] = False
