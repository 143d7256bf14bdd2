"""`umlsim connections` and `relations`."""

from typing import Annotated

import typer

from umlsim.cli.options import ConceptA, ConceptB, TaxonomyChoice
from umlsim.cli.pictures import PictureOutput
from umlsim.cli.shared import command_group
from umlsim.client.defaults import HUB_DEGREE

app = command_group()


@app.command()
def connections(
    target: TaxonomyChoice,
    out: PictureOutput,
    a: ConceptA,
    b: ConceptB,
    relations: Annotated[
        list[str] | None,
        typer.Option("--relations", metavar="NAMES", help="Follow only these, such as is_a,part_of."),
    ] = None,
    k: Annotated[int, typer.Option("-k", help="The most paths.")] = 10,
    max_degree: Annotated[
        int, typer.Option(metavar="N", help="Avoid concepts that have more relations than this.")
    ] = HUB_DEGREE,
) -> None:
    """Show the shortest paths between two concepts through any relations, as text or a picture."""
    out.show(target.open().connections(a, b, relations, k, max_degree=max_degree))


@app.command()
def relations(
    target: TaxonomyChoice,
    out: PictureOutput,
    concept: Annotated[str, typer.Argument(metavar="CONCEPT", help="An id, a code or a term.")],
    k: Annotated[int, typer.Option("-k", help="The most concepts for each relation or run.")] = 8,
) -> None:
    """Show a concept's relations and stored neighbours, as text or a picture."""
    out.show(target.open().relations(concept, k))
