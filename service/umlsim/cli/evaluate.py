"""`umlsim evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from umlsim.cli.shared import (
    Format,
    Measures,
    Output,
    Source,
    TaxonomyName,
    Uri,
    check_output,
    command_group,
    show,
    taxonomy,
)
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
    file: Annotated[
        TableFile, table_argument("FILE", "Pairs of concepts with ratings, or - for standard input.")
    ],
    measures: Measures = None,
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
    chosen: TaxonomyName = None,
    uri: Uri = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Correlate measures with human ratings."""
    sweep = sweep or thresholds is not None
    if compare and (sweep or plot):
        raise InputError("--compare goes with neither a sweep nor --plot. Run it apart.")
    try:
        tried = None if thresholds is None else [float(word) for word in as_words(thresholds)]
    except ValueError as error:
        raise InputError(f"--thresholds takes numbers, as in 0,0.5,1, not {thresholds!r}.") from error
    engine = taxonomy(uri, chosen)._engine
    check_output(format, output)
    from umlsim.evaluation import evaluate as judging
    from umlsim.io.writing import choose_format

    measures = measures or ["vector-res" if sweep else "lin"]
    if compare:
        result = judging.compare(engine, file, measures, terms=terms, source=source)
    elif sweep:
        result = judging.sweep(
            engine, file, measures, thresholds=tried, terms=terms, source=source, plot=plot
        )
    else:
        result = judging.evaluate(engine, file, measures, terms=terms, source=source, plot=plot)
    show(_readable(result) if choose_format(format, output) == "table" else result, format, output)


def _readable(result: "pd.DataFrame") -> "pd.DataFrame":
    """Narrow enough for a terminal: each interval joins its figure, and a tiny p is not shown as 0."""
    shown = result.copy()
    for name in result.columns:
        if name.endswith("_p"):
            shown[name] = result[name].map("{:.2g}".format, na_action="ignore")
        if f"{name}_low" in result:
            low, high = shown.pop(f"{name}_low"), shown.pop(f"{name}_high")
            cells = zip(result[name], low, high, strict=True)
            shown[name] = ["{:.3f} [{:.2f}, {:.2f}]".format(*c) if c[0] == c[0] else "" for c in cells]
    return shown
