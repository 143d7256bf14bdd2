"""`umlsim explain` and `serve`."""

import os
from contextlib import closing
from typing import Annotated

import typer

from umlsim.cli.options import ConceptA, ConceptB, Measure, TaxonomyChoice, TaxonomyName, Uri
from umlsim.cli.pictures import PictureOutput
from umlsim.cli.shared import command_group, database

app = command_group()


@app.command()
def explain(
    target: TaxonomyChoice,
    out: PictureOutput,
    a: ConceptA,
    b: ConceptB,
    measure: Measure = "lin",
    name_all: Annotated[
        bool, typer.Option("--name-all", help="Name every ancestor in a picture, however many there are.")
    ] = False,
) -> None:
    """Show the evidence behind a pair's score, as a tree or a picture."""
    out.show(target.open().explain(a, b, measure), name_all=name_all)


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

    listener = Listener(host, port, os.environ.get("UMLSIM_TOKEN", "").strip())
    with closing(listener), database(uri) as db:
        listener.serve(db, chosen)
