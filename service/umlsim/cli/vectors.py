"""`umlsim vectors`."""

from typing import Annotated

import typer

from umlsim.cli.options import Name, Overwriting, TaxonomyChoice
from umlsim.cli.resources import registered_group
from umlsim.cli.shared import command_group
from umlsim.cli.tables import reads_table, table_argument
from umlsim.io.source import TableFile

app = command_group()
vectors = registered_group(app, "vectors", "Add, store, list or drop vectors for the embedding measure.")


@vectors.command("add")
@reads_table("file", "the key, then the numbers if not all the others")
def add_vectors(
    target: TaxonomyChoice,
    overwriting: Overwriting,
    name: Name,
    file: Annotated[
        TableFile | None,
        table_argument("FILE", "word2vec text or binary, or a table of a key and then numbers."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="In place of FILE, a sentence-transformers model or its folder."),
    ] = None,
) -> None:
    """Register your own word or concept vectors, or encode the concepts with a model."""
    target.open().add_vectors(name, file, model=model, **vars(overwriting))
    target.suggest(f"embedding:vectors={name}")


@vectors.command("store")
def store_vectors(
    target: TaxonomyChoice,
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="vocabulary, or a corpus. [default: those that embedding uses]"),
    ] = None,
) -> None:
    """Copy the learnt vectors to Neo4j, for the query embedding_neighbours."""
    target.open().store_vectors(name)
