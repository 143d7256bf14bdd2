"""`umlsim nearest` and `matrix`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from umlsim.cli.options import (
    Above,
    Format,
    Measure,
    Output,
    Replace,
    Source,
    Store,
    TableOutput,
    TaxonomyChoice,
    Under,
)
from umlsim.cli.shared import command_group
from umlsim.cli.tables import reads_table, table_argument, table_option
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError
from umlsim_common.progress import quietly

if TYPE_CHECKING:
    from umlsim.client.taxonomy import Taxonomy

app = command_group()


@app.command()
@reads_table("candidates", "the one of concepts")
def nearest(
    target: TaxonomyChoice,
    out: TableOutput,
    concept: Annotated[str | None, typer.Argument(metavar="A", help="An id, a code or a term.")] = None,
    every: Annotated[bool, typer.Option("--all", help="The neighbours of every concept.")] = False,
    k: Annotated[
        int | None, typer.Option("-k", help="How many. [default: 10, or with --above all that pass]")
    ] = None,
    measure: Measure = "lin",
    under: Under = None,
    semantic_type: Annotated[
        str | None, typer.Option(metavar="TYPE", help="Only concepts of this type.")
    ] = None,
    candidates: Annotated[TableFile | None, table_option("Only the concepts listed here.")] = None,
    above: Above = None,
    store: Store = None,
    replace: Replace = False,
) -> None:
    """Find the exact nearest concepts, to one or to all."""
    if every == (concept is not None):
        raise InputError("Give one concept, or --all.")
    scorer = target.open()
    from umlsim.io.reading import read_list

    among: dict[str, Any] = {
        "under": under or None,
        "semantic_type": semantic_type,
        "candidates": read_list(candidates, scorer.knows) if candidates else None,
        "above": above,
    }
    if concept is not None:
        out.show(scorer.nearest(concept, measure, k, **among, store=store, replace=replace))
    elif store is not None:
        neighbours = scorer.nearest_all(measure, k, **among, store=store, replace=replace)
        if out.output or out.format:
            out.show(neighbours)
    else:
        out.show(scorer.stream_nearest(measure, k, **among))


@app.command()
@reads_table("second", second=True)
@reads_table("rows", "the one of concepts")
def matrix(
    target: TaxonomyChoice,
    rows: Annotated[TableFile, table_argument("FILE", "A list of concepts.")],
    second: Annotated[
        TableFile | None,
        table_argument("SECOND", "Another list, if not the same. It has --second-columns and so on."),
    ] = None,
    measure: Measure = "lin",
    above: Above = None,
    source: Source = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Score every concept against every other. A large matrix streams to .parquet or .npy."""
    scorer = target.open()
    row_concepts = _listed_concepts(scorer, rows, measure, source)
    column_concepts = _listed_concepts(scorer, second, measure, source) if second else None
    scorer.write_matrix(
        output, row_concepts, column_concepts, measure, above=above, source=source, format=format
    )


def _listed_concepts(scorer: "Taxonomy", file: TableFile, measure: str, source: str | None) -> list[str]:
    """Refuse a list that would give no score, before an output is replaced by nothing."""
    from umlsim.io.reading import read_list

    known = partial(scorer.knows, source=source)
    concepts = read_list(file, known)
    if not any(map(known, concepts)):
        with quietly():  # the measure may read them as free text
            scores = scorer.score(concepts, concepts, measure, source=source)[measure]
        if scores.isna().all():
            raise InputError(
                f"Nothing can be scored: {file} names no concept of the taxonomy {scorer.name!r}."
            )
    return concepts
