"""`umlsim corpus`."""

from typing import Annotated

import typer

from umlsim.cli.options import Name, Overwriting, Scheduler, TaxonomyChoice, Tokenising
from umlsim.cli.resources import registered_group
from umlsim.cli.shared import command_group
from umlsim.cli.tables import reads_table, table_argument
from umlsim.io.source import TableFile

app = command_group()
corpus = registered_group(app, "corpus", "Add, list or drop collections of documents.")


@corpus.command("add")
@reads_table("files", "those of text; or text=NAME,tags=NAME,year=NAME,pmid=NAME")
def add_corpus(
    target: TaxonomyChoice,
    overwriting: Overwriting,
    tokenising: Tokenising,
    name: Name,
    files: Annotated[
        list[TableFile],
        table_argument("PATH", "PubMed XML, MEDLINE text, plain text, tables, or their folders."),
    ],
    years: Annotated[
        str | None,
        typer.Option(metavar="RANGE", help="Only these, as in 2015, 2010-2015 or 2010-."),
    ] = None,
    scheduler: Scheduler = None,
    window: Annotated[int, typer.Option(metavar="N", help="Pair each word with so many that follow it.")] = 1,
    smooth: Annotated[bool, typer.Option("--smooth", help="Add one to every count of the IC.")] = False,
) -> None:
    """Count words and concepts in documents. If it is interrupted, the same command goes on from there."""
    options = vars(tokenising) | vars(overwriting)
    target.open().add_corpus(
        name, files, years=years, scheduler=scheduler, window=window, smooth=smooth, **options
    )
    target.suggest(f"cer:corpus={name} -m lin:ic={name}")
