"""`umlsim annotate`."""

import sys
from typing import Annotated

import typer

from umlsim.cli.shared import Format, Output, TaxonomyName, Uri, check_output, command_group, show, taxonomy
from umlsim.cli.tables import reads_table, table_argument
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError

app = command_group()


@app.command()
@reads_table("files", "those of text; or text=NAME,id=NAME")
def annotate(
    files: Annotated[
        list[TableFile] | None,
        table_argument(
            "[PATH]...",
            "PubMed XML, MEDLINE text, tables, text with a document on each line, or their folders. "
            "- is one document on standard input.",
        ),
    ] = None,
    text: Annotated[
        list[str] | None, typer.Option("--text", metavar="TEXT", help="A document itself; repeat for more.")
    ] = None,
    under: Annotated[
        list[str] | None,
        typer.Option(
            "--under", metavar="CONCEPT", help="Only this concept and those below; repeat for more."
        ),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option("--min-confidence", metavar="P", help="Leave out less certain mentions.")
    ] = 0.6,
    nested: Annotated[
        bool, typer.Option("--nested/--no-nested", help='Also give "colitis" inside "ulcerative colitis".')
    ] = True,
    scheduler: Annotated[
        str | None,
        typer.Option("--scheduler", metavar="ADDRESS", help="A Dask cluster. [default: local processes]"),
    ] = None,
    chosen: TaxonomyName = None,
    uri: Uri = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Find the concepts that documents mention, with their offsets and whether they are negated."""
    if bool(files) == bool(text):
        raise InputError("Give either files of documents or --text.")
    check_output(format, output)
    if files and [file.path for file in files] == ["-"]:
        text = [sys.stdin.read()]
    blocks = taxonomy(uri, chosen).stream_annotations(
        dict(enumerate(text)) if text else files or [],
        under or None,
        min_confidence=min_confidence,
        nested=nested,
        scheduler=scheduler,
    )
    show(blocks, format, output)
