"""`umlsim gloss`."""

from pathlib import Path
from typing import Annotated

import typer

from umlsim.cli.loading import Sources
from umlsim.cli.options import Force, Name, Overwriting, TableOutput, TaxonomyChoice, Tokenising
from umlsim.cli.resources import registered_group
from umlsim.cli.shared import command_group
from umlsim_common.progress import note

app = command_group()
gloss = registered_group(app, "gloss", "Add, list or drop glosses and word matrices.")


@gloss.command("add")
def add_gloss(
    target: TaxonomyChoice,
    overwriting: Overwriting,
    tokenising: Tokenising,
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
) -> None:
    """Choose what a concept's gloss is made of, and how its text is prepared."""
    options = vars(tokenising) | vars(overwriting)
    target.open().add_gloss(name, config=config, sources=sources, items=items, **options)
    target.suggest(f"lesk:gloss={name}")


@gloss.command("add-matrix")
def add_matrix(
    target: TaxonomyChoice,
    overwriting: Overwriting,
    name: Name,
    matrix: Annotated[Path, typer.Argument(metavar="MATRIX", help="Lines like '12: 7 3 41 1'.")],
    index: Annotated[Path, typer.Argument(metavar="INDEX", help="Lines like 'heart 12 3456 78'.")],
) -> None:
    """Register a word matrix of UMLS::Similarity's, to use in place of a corpus."""
    target.open().add_matrix(name, matrix, index, **vars(overwriting))
    target.suggest(f"o2vector:matrix={name}")


@gloss.command("list-matrices")
def list_matrices(target: TaxonomyChoice, out: TableOutput) -> None:
    """List the word matrices."""
    out.show(target.open().registered("matrix"))


@gloss.command("drop-matrix")
def drop_matrix(target: TaxonomyChoice, name: Name, force: Force = False) -> None:
    """Delete a word matrix, and all that was made from it."""
    target.open().drop("matrix", name, force=force)
    note(f"Dropped {name!r}.")
