"""`umlsim link`."""

from pathlib import Path
from typing import Annotated

import typer

from umlsim.cli.options import TableOutput, TaxonomyChoice, Under
from umlsim.cli.shared import command_group
from umlsim.cli.tables import reads_table, table_argument, table_option
from umlsim.client.defaults import MIN_LINK_CONFIDENCE
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError
from umlsim_common.locations import expanded
from umlsim_common.progress import note

app = command_group()


@app.command()
@reads_table("abbreviations", second=True)
@reads_table("corrections", second=True)
@reads_table("file", "text=COLUMN, and perhaps context=COLUMN")
def link(
    target: TaxonomyChoice,
    out: TableOutput,
    file: Annotated[
        TableFile | None, table_argument("FILE", "A table with a column of texts, or one to a line.")
    ] = None,
    text: Annotated[
        list[str] | None,
        typer.Option("--text", metavar="TEXT", help="In place of FILE: a text; repeat for more."),
    ] = None,
    k: Annotated[int, typer.Option("-k", help="The most candidates for a row, the best included.")] = 3,
    under: Under = None,
    min_confidence: Annotated[
        float, typer.Option(metavar="P", help="Below this, a row has no match.")
    ] = MIN_LINK_CONFIDENCE,
    corrections: Annotated[TableFile | None, table_option("A reviewed sheet, whose corrections win.")] = None,
    abbreviations: Annotated[TableFile | None, table_option("Your short forms and their long forms.")] = None,
    corpus: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Use the abbreviations that these documents define."),
    ] = None,
    vectors: Annotated[
        str | None, typer.Option(metavar="NAME", help="Vectors, such as a model's, for the doubtful rows.")
    ] = None,
) -> None:
    """Link a column of short texts to concepts, in a sheet to review.

    Write an id, a term or `none` in the sheet's column `correction`. Then link the sheet itself again, or
    give it as --corrections with other files.
    """
    if (file is None) == (not text):
        raise InputError("Give either a file of texts or --text.")
    import pandas as pd

    from umlsim.io.linking import REVIEW_BELOW, Entries, read_corrections, read_entries, review_sheet

    if file is None:
        typed = pd.DataFrame({"text": text})
        entries = Entries(typed, typed["text"], None, {})
    elif file.path != "-" and not expanded(file).exists():
        raise InputError(f"There is no file {file}. To link the words themselves, give --text.")
    else:
        entries = read_entries(file)
    earlier = read_corrections(corrections, str(entries.texts.name)) if corrections else {}
    links = target.open().link(
        entries.texts,
        k,
        entries.contexts,
        under or None,
        min_confidence,
        abbreviations=abbreviations,
        corpus=corpus or None,
        corrections=earlier | entries.corrections,
        vectors=vectors,
    )
    out.show(review_sheet(entries, links))
    best = links[links["rank"] == 1]
    linked = best[best["id"].notna()]
    unsure = (linked["confidence"] < REVIEW_BELOW).sum()
    note(f"Linked {len(linked):,} of {len(best):,} rows; {unsure:,} have a confidence below {REVIEW_BELOW}.")
