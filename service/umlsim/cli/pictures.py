"""Writing a result that can be text, JSON or a picture."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Protocol

import typer

from umlsim.cli.shared import writable
from umlsim_common.errors import InputError
from umlsim_common.locations import output_file

FORMATS = ["text", "json", "svg", "png", "pdf"]

PictureOutput = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", callback=writable, help="Save it, as in picture.svg."),
]
PictureFormat = Annotated[
    str | None,
    typer.Option(
        "--format", metavar="FORMAT", help=f"{', '.join(FORMATS)}. [default: by the output's suffix, or text]"
    ),
]


class Result(Protocol):
    def as_dict(self) -> dict[str, Any]: ...


def picture_format(format: str | None, output: Path | None) -> str:
    """The format asked for, else that of the output's suffix, else text."""
    output = output_file(output)
    format = (format or (output and output.suffix[1:]) or "text").lower()
    if format in ("txt", "table"):
        return "text"
    if format not in FORMATS:
        raise InputError(f"This result cannot be written as {format!r}. Choose from {', '.join(FORMATS)}.")
    if format in ("png", "pdf") and not output and sys.stdout.isatty():
        raise InputError(f"The format {format} is not text. Give --output a file for it.")
    return format


def show_picture(result: Result, draw: Callable[[str], bytes], format: str, output: Path | None) -> None:
    from umlsim.io.cells import json_value
    from umlsim.io.destination import destination

    if format == "text":
        content = f"{result}\n".encode()
    elif format == "json":
        content = f"{json.dumps(json_value(result.as_dict()), ensure_ascii=False)}\n".encode()
    else:
        content = draw(format)
    with destination(output_file(output)) as file:
        file.write(content)
