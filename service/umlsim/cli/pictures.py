"""Writing a result that can be text, JSON or a picture."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from umlsim.cli.checked import OptionGroup
from umlsim.cli.options import writable
from umlsim_common.errors import InputError
from umlsim_common.locations import output_file

FORMATS = ["text", "json", "svg", "png", "pdf"]
LISTED = ", ".join(FORMATS)


@dataclass
class PictureOutput(OptionGroup):
    """The format is the one asked for, else that of the output's suffix, else text."""

    format: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="FORMAT", help=f"{LISTED}. [default: by the output's suffix, or text]"
        ),
    ] = None
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", callback=writable, help="Save it, as in picture.svg."),
    ] = None

    def __post_init__(self) -> None:
        self.output = output_file(self.output)
        asked = (self.format or (self.output and self.output.suffix[1:]) or "text").lower()
        self.format = "text" if asked in ("txt", "table") else asked
        if self.format not in FORMATS:
            raise InputError(f"This result cannot be written as {asked!r}. Choose from {LISTED}.")
        if asked in ("png", "pdf") and not self.output and sys.stdout.isatty():
            raise InputError(f"The format {asked} is not text. Give --output a file for it.")

    def show(self, result: Any, **drawing: bool) -> None:
        """`drawing` has the options of the result's `draw`."""
        from umlsim.io.cells import json_value
        from umlsim.io.destination import destination

        if self.format == "text":
            content = f"{result}\n".encode()
        elif self.format == "json":
            content = f"{json.dumps(json_value(result.as_dict()), ensure_ascii=False)}\n".encode()
        else:
            content = result.draw(self.format, **drawing)
        with destination(self.output) as file:
            file.write(content)
