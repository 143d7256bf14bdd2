"""`umlsim annotate`."""

import sys
from typing import Annotated

import typer

from umlsim.cli.options import Scheduler, TableOutput, TaxonomyChoice, Under
from umlsim.cli.shared import command_group
from umlsim.cli.tables import reads_table, table_argument
from umlsim.client.defaults import MIN_MENTION_CONFIDENCE
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError

app = command_group()


@app.command()
@reads_table("files", "those of text; or text=NAME,id=NAME")
def annotate(
    target: TaxonomyChoice,
    out: TableOutput,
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
    under: Under = None,
    min_confidence: Annotated[
        float, typer.Option(metavar="SCORE", help="Leave out looser matches.")
    ] = MIN_MENTION_CONFIDENCE,
    nested: Annotated[
        bool, typer.Option("--nested/--no-nested", help='Also give "colitis" inside "ulcerative colitis".')
    ] = True,
    scheduler: Scheduler = None,
) -> None:
    """Find the concepts that documents mention, with their offsets and whether they are negated."""
    if bool(files) == bool(text):
        raise InputError("Give either files of documents or --text.")
    if files and [file.path for file in files] == ["-"]:
        text = [sys.stdin.read()]
    blocks = target.open().stream_annotations(
        dict(enumerate(text)) if text else files or [],
        under or None,
        min_confidence=min_confidence,
        nested=nested,
        scheduler=scheduler,
    )
    out.show(blocks)
