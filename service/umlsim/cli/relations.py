"""`umlsim connections` and `relations`."""

from typing import Annotated

import typer

from umlsim.cli.pictures import PictureFormat, PictureOutput, picture_format, show_picture
from umlsim.cli.shared import TaxonomyName, Uri, command_group, taxonomy

app = command_group()


@app.command()
def connections(
    a: Annotated[str, typer.Argument(metavar="A", help="An id, a code or a term.")],
    b: Annotated[str, typer.Argument(metavar="B")],
    relations: Annotated[
        list[str] | None,
        typer.Option("--relations", metavar="NAMES", help="Follow only these, such as is_a,part_of."),
    ] = None,
    k: Annotated[int, typer.Option("-k", help="The most paths.")] = 10,
    max_degree: Annotated[
        int, typer.Option(metavar="N", help="Avoid concepts that have more relations than this.")
    ] = 1000,
    output: PictureOutput = None,
    format: PictureFormat = None,
    chosen: TaxonomyName = None,
    uri: Uri = None,
) -> None:
    """Show the shortest paths between two concepts through any relations, as text or a picture."""
    format = picture_format(format, output)
    found = taxonomy(uri, chosen).connections(a, b, relations, k, max_degree=max_degree)
    show_picture(found, found.draw, format, output)


@app.command()
def relations(
    concept: Annotated[str, typer.Argument(metavar="CONCEPT", help="An id, a code or a term.")],
    k: Annotated[int, typer.Option("-k", help="The most concepts for each relation or run.")] = 8,
    output: PictureOutput = None,
    format: PictureFormat = None,
    chosen: TaxonomyName = None,
    uri: Uri = None,
) -> None:
    """Show a concept's relations and stored neighbours, as text or a picture."""
    format = picture_format(format, output)
    found = taxonomy(uri, chosen).relations(concept, k)
    show_picture(found, found.draw, format, output)
