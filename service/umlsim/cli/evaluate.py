"""`umlsim evaluate` and `umlsim papers`."""

from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from umlsim.cli.options import Measures, Source, TableOutput, TaxonomyChoice
from umlsim.cli.shared import command_group
from umlsim.cli.tables import reads_table, table_argument, table_option
from umlsim.io.arguments import as_words
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

app = command_group()


@app.command()
@reads_table("terms", second=True)
@reads_table("file", "A,B,RATING, with more ratings to average; or rating=NAME")
def evaluate(
    target: TaxonomyChoice,
    out: TableOutput,
    file: Annotated[
        TableFile, table_argument("FILE", "Pairs of concepts with ratings, or - for standard input.")
    ],
    measures: Measures = None,
    scores: Annotated[
        list[str] | None,
        typer.Option(
            "--scores", metavar="COLUMN", help="A column of scores made elsewhere; repeat for more."
        ),
    ] = None,
    terms: Annotated[
        TableFile | None,
        table_option("The terms, for ratings that have only ids. It has --terms-columns and so on."),
    ] = None,
    compare: Annotated[
        bool, typer.Option("--compare", help="Test every two measures on the pairs that both score.")
    ] = False,
    sweep: Annotated[
        bool, typer.Option("--sweep", help="Try a vector-X measure at many thresholds. [default: vector-res]")
    ] = False,
    thresholds: Annotated[str | None, typer.Option(metavar="T,T...", help="Sweep these thresholds.")] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the scores or the sweep, as .png, .svg or .pdf.")
    ] = None,
    source: Source = None,
) -> None:
    """Correlate measures with human ratings."""
    sweep = sweep or thresholds is not None
    if compare and (sweep or plot):
        raise InputError("--compare goes with neither a sweep nor --plot. Run it separately.")
    try:
        tried = None if thresholds is None else [float(word) for word in as_words(thresholds)]
    except ValueError as error:
        raise InputError(f"--thresholds takes numbers, as in 0,0.5,1, not {thresholds!r}.") from error
    if scores and sweep:
        raise InputError("--scores does not go with a sweep, which tries one measure at many thresholds.")
    opened = target.open()
    measures = measures or ["vector-res" if sweep else "lin"]
    if compare:
        result = opened.compare(file, measures, scores=scores or (), terms=terms, source=source)
    elif sweep:
        result = opened.sweep(file, measures, thresholds=tried, terms=terms, source=source, plot=plot)
    else:
        result = opened.evaluate(file, measures, scores=scores or (), terms=terms, source=source, plot=plot)
    out.show(_readable(result) if out.is_for_reading else result)


@app.command()
def papers(
    target: TaxonomyChoice,
    standards: Annotated[Path, typer.Argument(metavar="FOLDER", help="The published files of ratings.")],
    corpus: Annotated[
        str | None, typer.Option(metavar="NAME", help="The corpus, if the taxonomy has several.")
    ] = None,
    ic: Annotated[
        str | None, typer.Option(metavar="NAME", help="The IC from counts. [default: the corpus's]")
    ] = None,
    measures: Annotated[
        list[str] | None,
        typer.Option(
            "--measure", "-m", metavar="MEASURE", help="Add this to the last table; repeat for more."
        ),
    ] = None,
) -> None:
    """Rebuild the tables of the 2017 and 2008 papers, as Markdown."""
    tables = target.open().paper_tables(standards, measures or (), corpus=corpus, ic=ic)
    for title, table in tables.items():
        lines = [list(table.columns), ["---"] * len(table.columns), *table.to_numpy().tolist()]
        markdown = "\n".join([f"### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), ""])
        print(markdown.replace("*", "\\*"))


def _readable(result: "pd.DataFrame") -> "pd.DataFrame":
    """Narrow enough for a terminal: each interval joins its figure, and a tiny p is not shown as 0."""
    shown = result.copy()
    for name in result.columns:
        if name.endswith("_p"):
            shown[name] = result[name].map("{:.2g}".format, na_action="ignore")
        if f"{name}_low" in result:
            low = shown.pop(f"{name}_low")
            high = shown.pop(f"{name}_high")
            cells = zip(result[name], low, high, strict=True)
            shown[name] = ["{:.3f} [{:.2f}, {:.2f}]".format(*c) if not isnan(c[0]) else "" for c in cells]
    return shown
