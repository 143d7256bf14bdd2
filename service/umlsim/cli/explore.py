"""`umlsim explain` and `serve`."""

import os
from functools import partial
from typing import Annotated

import typer

from umlsim.cli.pictures import PictureFormat, PictureOutput, picture_format, show_picture
from umlsim.cli.shared import Measure, TaxonomyName, Uri, command_group, database, taxonomy

app = command_group()


@app.command()
def explain(
    a: Annotated[str, typer.Argument(metavar="A", help="An id, a code or a term.")],
    b: Annotated[str, typer.Argument(metavar="B")],
    measure: Measure = "lin",
    output: PictureOutput = None,
    format: PictureFormat = None,
    name_all: Annotated[
        bool, typer.Option("--name-all", help="Name every ancestor in a picture, however many there are.")
    ] = False,
    chosen: TaxonomyName = None,
    uri: Uri = None,
) -> None:
    """Show the evidence behind a pair's score, as a tree or a picture."""
    format = picture_format(format, output)
    why = taxonomy(uri, chosen).explain(a, b, measure)
    show_picture(why, partial(why.draw, name_all=name_all), format, output)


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
