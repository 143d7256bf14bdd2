"""`umlsim corpus`."""

from pathlib import Path
from typing import Annotated

import typer

from umlsim.cli.resources import registered_group
from umlsim.cli.shared import Force, Name, Replace, TaxonomyName, Uri, command_group, taxonomy
from umlsim.cli.tables import reads_table, table_argument
from umlsim.io.source import TableFile
from umlsim_common.progress import note

app = command_group()
corpus = registered_group(app, "corpus", "Add, list or drop collections of documents.")


@corpus.command("add")
@reads_table("files", "those of text; or text=NAME,tags=NAME,year=NAME,pmid=NAME")
def add_corpus(
    name: Name,
    files: Annotated[
        list[TableFile],
        table_argument("PATH", "PubMed XML, MEDLINE text, plain text, tables, or their folders."),
    ],
    years: Annotated[
        str | None,
        typer.Option("--years", metavar="YEARS", help="Only these, as in 2015, 2010-2015 or 2010-."),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option("--scheduler", metavar="ADDRESS", help="A Dask cluster. [default: local processes]"),
    ] = None,
    stoplist: Annotated[
        str, typer.Option("--stoplist", metavar="FILE", help="Words or /patterns/, or default, or none.")
    ] = "default",
    compounds: Annotated[
        Path | None, typer.Option("--compounds", metavar="FILE", help="Phrases to count as one word.")
    ] = None,
    stem: Annotated[bool, typer.Option("--stem", help="Reduce words to their Porter stems.")] = False,
    window: Annotated[
        int, typer.Option("--window", metavar="N", help="Pair each word with so many that follow it.")
    ] = 1,
    smooth: Annotated[bool, typer.Option("--smooth", help="Add one to every count of the IC.")] = False,
    replace: Replace = False,
    force: Force = False,
    chosen: TaxonomyName = None,
    uri: Uri = None,
) -> None:
    """Count words and concepts in documents. If it is interrupted, the same command goes on from there."""
    taxonomy(uri, chosen).add_corpus(
        name,
        files,
        years=years,
        scheduler=scheduler,
        stoplist=stoplist,
        compounds=compounds,
        stem=stem,
        window=window,
        smooth=smooth,
        replace=replace,
        force=force,
    )
    note(f"Ready. Try: umlsim score A B -m cer:corpus={name} -m lin:ic={name}")
