"""`umlsim gloss`."""

from pathlib import Path
from typing import Annotated

import typer

from umlsim.cli.loading import Sources
from umlsim.cli.resources import registered_group
from umlsim.cli.shared import (
    Force,
    Format,
    Name,
    Output,
    Replace,
    TaxonomyName,
    Uri,
    command_group,
    show,
    taxonomy,
)
from umlsim_common.progress import note

app = command_group()
gloss = registered_group(app, "gloss", "Add, list or drop glosses and word matrices.")


@gloss.command("add")
def add_gloss(
    name: Name,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A config file with SABDEF, RELDEF or RELADEF lines.")
    ] = None,
    sources: Sources = None,
    items: Annotated[
        list[str] | None,
        typer.Option(
            "--item",
            "--items",
            metavar="ITEM",
            help="CUI, TERM, ST, PAR, CHD, RB, RN, RO, SIB or LINKNAME; repeat, or use commas.",
        ),
    ] = None,
    stoplist: Annotated[
        str, typer.Option(metavar="FILE", help="Words or /patterns/, one a line; or default, or none.")
    ] = "default",
    compounds: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Phrases to take as one word, one a line.")
    ] = None,
    stem: Annotated[bool, typer.Option("--stem", help="Reduce words to their Porter stems.")] = False,
    replace: Replace = False,
    force: Force = False,
    chosen: TaxonomyName = None,
    uri: Uri = None,
) -> None:
    """Choose what a concept's gloss is made of, and how its text is prepared."""
    taxonomy(uri, chosen).add_gloss(
        name,
        config=config,
        sources=sources,
        items=items,
        stoplist=stoplist,
        compounds=compounds,
        stem=stem,
        replace=replace,
        force=force,
    )
    note(f"Ready. Try: umlsim score A B -m lesk:gloss={name}")


@gloss.command("add-matrix")
def add_matrix(
    name: Name,
    matrix: Annotated[Path, typer.Argument(metavar="MATRIX", help="Lines like '12: 7 3 41 1'.")],
    index: Annotated[Path, typer.Argument(metavar="INDEX", help="Lines like 'heart 12 3456 78'.")],
    replace: Replace = False,
    force: Force = False,
    chosen: TaxonomyName = None,
    uri: Uri = None,
) -> None:
    """Register a word matrix of UMLS::Similarity's, to use in place of a corpus."""
    taxonomy(uri, chosen).add_matrix(name, matrix, index, replace=replace, force=force)
    note(f"Ready. Try: umlsim score A B -m o2vector:matrix={name}")


@gloss.command("list-matrices")
def list_matrices(
    chosen: TaxonomyName = None, uri: Uri = None, format: Format = None, output: Output = None
) -> None:
    """List the word matrices."""
    show(taxonomy(uri, chosen).registered("matrix"), format, output)


@gloss.command("drop-matrix")
def drop_matrix(name: Name, force: Force = False, chosen: TaxonomyName = None, uri: Uri = None) -> None:
    """Delete a word matrix, and all that was made from it."""
    taxonomy(uri, chosen).drop("matrix", name, force=force)
    note(f"Dropped {name!r}.")
