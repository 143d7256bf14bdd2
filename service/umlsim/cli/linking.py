"""`umlsim link`."""

from pathlib import Path
from typing import Annotated

import typer

from umlsim.cli.shared import Format, Output, TaxonomyName, Uri, check_output, command_group, show, taxonomy
from umlsim.cli.tables import reads_table, table_argument, table_option
from umlsim.client.defaults import MIN_CONFIDENCE
from umlsim.io.source import TableFile
from umlsim_common.progress import note

app = command_group()


@app.command()
@reads_table("abbreviations", second=True)
@reads_table("corrections", second=True)
@reads_table("file", "text=COLUMN, and perhaps context=COLUMN")
def link(
    file: Annotated[TableFile, table_argument("FILE", "A table with a column of texts, or one to a line.")],
    k: Annotated[int, typer.Option("-k", help="The most candidates for a row, the best included.")] = 3,
    under: Annotated[
        list[str] | None,
        typer.Option(metavar="CONCEPT", help="Only this and what is below it; repeat for more."),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(metavar="P", help="Below this, a row has no match.")
    ] = MIN_CONFIDENCE,
    corrections: Annotated[TableFile | None, table_option("A reviewed sheet, whose corrections win.")] = None,
    abbreviations: Annotated[TableFile | None, table_option("Your short forms and their long forms.")] = None,
    corpus: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Use the abbreviations that these documents define."),
    ] = None,
    vectors: Annotated[
        str | None, typer.Option(metavar="NAME", help="Vectors, such as a model's, for the doubtful rows.")
    ] = None,
    chosen: TaxonomyName = None,
    uri: Uri = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Link a column of short texts to concepts, in a sheet to review.

    Write an id, a term or `none` in the sheet's column `correction`. Then link the sheet itself again, or
    give it as --corrections with other files.
    """
    check_output(format, output)
    from umlsim.io.linking import REVIEW_BELOW, read_corrections, read_entries, review_sheet

    entries = read_entries(file)
    earlier = read_corrections(corrections, str(entries.texts.name)) if corrections else {}
    links = taxonomy(uri, chosen).link(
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
    show(review_sheet(entries, links), format, output)
    best = links[links["rank"] == 1]
    linked = best[best["id"].notna()]
    unsure = (linked["confidence"] < REVIEW_BELOW).sum()
    note(f"Linked {len(linked):,} of {len(best):,} rows; {unsure:,} have a confidence below {REVIEW_BELOW}.")
