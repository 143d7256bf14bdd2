"""`umlsim explain` and `serve`."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from umlsim.cli.shared import Measure, TaxonomyName, Uri, command_group, database, taxonomy, writable
from umlsim_common.errors import InputError
from umlsim_common.locations import output_file

app = command_group()

FORMATS = ["text", "json", "svg", "png", "pdf"]


@app.command()
def explain(
    a: Annotated[str, typer.Argument(metavar="A", help="An id, a code or a term.")],
    b: Annotated[str, typer.Argument(metavar="B")],
    measure: Measure = "lin",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", callback=writable, help="Save it, as in pair.svg."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help=f"{', '.join(FORMATS)}. [default: by the output's suffix, or text]",
        ),
    ] = None,
    name_all: Annotated[
        bool, typer.Option("--name-all", help="Name every ancestor in a picture, however many there are.")
    ] = False,
    chosen: TaxonomyName = None,
    uri: Uri = None,
) -> None:
    """Show the evidence behind a pair's score, as a tree or a picture."""
    output = output_file(output)
    format = (format or (output and output.suffix[1:]) or "text").lower()
    if (format := "text" if format in ("txt", "table") else format) not in FORMATS:
        raise InputError(f"An explanation cannot be written as {format!r}. Choose from {', '.join(FORMATS)}.")
    if format in ("png", "pdf") and not output and sys.stdout.isatty():
        raise InputError(f"The format {format} is not text. Give --output a file for it.")
    why = taxonomy(uri, chosen).explain(a, b, measure)

    from umlsim.io.cells import json_value
    from umlsim.io.destination import destination

    if format == "text":
        content = f"{why}\n".encode()
    elif format == "json":
        content = f"{json.dumps(json_value(why.as_dict()), ensure_ascii=False)}\n".encode()
    else:
        content = why.draw(format, name_all=name_all)
    with destination(output) as file:
        file.write(content)


@app.command()
def serve(
    host: Annotated[
        str,
        typer.Option(
            "--host", metavar="ADDRESS", help="Any but a loopback address needs a token in UMLSIM_TOKEN."
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option("--port", metavar="PORT", min=0, max=65535, help="0 takes any free one.")
    ] = 8000,
    chosen: TaxonomyName = None,
    uri: Uri = None,
) -> None:
    """Serve the explorer and the HTTP API until stopped."""
    from umlsim.web.listening import Listener

    with Listener(host, port, os.environ.get("UMLSIM_TOKEN", "").strip()) as listener, database(uri) as db:
        listener.serve(db, chosen)
