"""`umlsim nearest`, `matrix` and `sets`."""

from pathlib import Path
from typing import Annotated

import typer

from umlsim.cli.shared import (
    Format,
    Measure,
    Output,
    Replace,
    Source,
    Store,
    TaxonomyName,
    Uri,
    check_output,
    command_group,
    show,
    taxonomy,
)
from umlsim_cypher.errors import InputError

app = command_group()

Above = Annotated[float | None, typer.Option(metavar="SCORE", help="Only what is closer than this.")]
HowMany = Annotated[int, typer.Option("-k", help="How many.")]


@app.command()
def nearest(
    concept: Annotated[str | None, typer.Argument(metavar="A", help="An id, a code or a term.")] = None,
    every: Annotated[bool, typer.Option("--all", help="The neighbours of every concept.")] = False,
    k: Annotated[
        int | None, typer.Option("-k", help="How many. [default: 10, or with --above all that pass]")
    ] = None,
    measure: Measure = "lin",
    under: Annotated[
        str | None, typer.Option(metavar="CONCEPT", help="Only this concept and those below it.")
    ] = None,
    semantic_type: Annotated[
        str | None, typer.Option(metavar="TYPE", help="Only concepts of this type.")
    ] = None,
    candidates: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Only the concepts listed here.")
    ] = None,
    above: Above = None,
    store: Store = None,
    replace: Replace = False,
    chosen: TaxonomyName = None,
    uri: Uri = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Find the exact nearest concepts, to one or to all."""
    if every == (concept is not None):
        raise InputError("Give one concept, or --all.")
    scorer = taxonomy(uri, chosen)
    check_output(format, output)
    from umlsim.files.reading import read_list
    from umlsim.scoring.nearest import Among, Neighbours

    view = scorer.view
    among = Among(under, semantic_type, read_list(candidates, view.lexicon.knows) if candidates else None)
    if not every:
        show(
            scorer.nearest(concept, measure, k, **vars(among), above=above, store=store, replace=replace),
            format,
            output,
        )
    elif store is not None:
        neighbours = scorer.nearest_all(measure, k, **vars(among), above=above, store=store, replace=replace)
        if output or format:
            show(neighbours, format, output)
    else:
        job = Neighbours(view, measure, k, among, above)
        show(map(job.frame, job.parts()), format, output)


@app.command()
def matrix(
    rows: Annotated[Path, typer.Argument(metavar="FILE", help="A list of concepts.")],
    columns: Annotated[
        Path | None, typer.Argument(metavar="COLUMNS", help="Another list, if not the same.")
    ] = None,
    measure: Measure = "lin",
    above: Above = None,
    source: Source = None,
    chosen: TaxonomyName = None,
    uri: Uri = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Score every concept against every other. A large matrix streams to .parquet or .npy."""
    view = taxonomy(uri, chosen).view
    from umlsim.files.reading import read_list
    from umlsim.scoring.matrix import Matrix

    known = view.lexicon.knower(source)
    job = Matrix(
        view, read_list(rows, known), read_list(columns, known) if columns else None, measure, source
    )
    job.write(output, above, format)


@app.command()
def sets(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A long table of set name and concept, or an annotation file."),
    ],
    against: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Rank this file's sets for each set of FILE.")
    ] = None,
    k: HowMany = 10,
    measure: Measure = "lin",
    combine: Annotated[
        str, typer.Option(metavar="HOW", help="bma, pooled, max, average, simui or simgic.")
    ] = "bma",
    source: Source = None,
    chosen: TaxonomyName = None,
    uri: Uri = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Score each set of concepts against each other one, or rank other sets against each."""
    view = taxonomy(uri, chosen).view
    check_output(format, output)
    from umlsim.scoring.sets import Ranker, named_sets, score_set_pairs

    members, _ = named_sets(view, file, source)
    if against:
        ranker = Ranker(view, against, source)
        ranked = (ranker.rank(query, measure, combine, k).assign(set=name) for name, query in members.items())
        show((frame[["set", *frame.columns[:-1]]] for frame in ranked), format, output)
    else:
        show(score_set_pairs(view, members, measure, combine, source), format, output)
