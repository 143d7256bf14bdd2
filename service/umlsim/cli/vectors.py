"""`umlsim vectors`."""

from typing import Annotated

import typer

from umlsim.cli.resources import registered_group
from umlsim.cli.shared import Force, Name, Replace, TaxonomyName, Uri, command_group, taxonomy
from umlsim.cli.tables import reads_table, table_argument
from umlsim.io.source import TableFile
from umlsim_common.progress import note

app = command_group()
vectors = registered_group(app, "vectors", "Add, store, list or drop vectors for the embedding measure.")


@vectors.command("add")
@reads_table("file", "the key, then the numbers if not all the others")
def add_vectors(
    name: Name,
    file: Annotated[
        TableFile | None,
        table_argument("FILE", "word2vec text or binary, or a table of a key and then numbers."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="In place of FILE, a sentence-transformers model or its folder."),
    ] = None,
    replace: Replace = False,
    force: Force = False,
    chosen: TaxonomyName = None,
    uri: Uri = None,
) -> None:
    """Register your own word or concept vectors, or encode the concepts with a model."""
    taxonomy(uri, chosen).add_vectors(name, file, model=model, replace=replace, force=force)
    note(f"Ready. Try: umlsim score A B -m embedding:vectors={name}")


@vectors.command("store")
def store_vectors(
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="vocabulary, or a corpus. [default: those that embedding uses]"),
    ] = None,
    chosen: TaxonomyName = None,
    uri: Uri = None,
) -> None:
    """Copy the learnt vectors to Neo4j, for the query embedding_neighbours."""
    taxonomy(uri, chosen).store_vectors(name)
