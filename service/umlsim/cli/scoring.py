"""`umlsim score`, `find` and `measures`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from umlsim.cli.options import Measures, Replace, Source, Store, TableOutput, TaxonomyChoice
from umlsim.cli.shared import command_group
from umlsim.cli.tables import reads_table, table_option
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError
from umlsim_common.progress import note, quietly

if TYPE_CHECKING:
    import pandas as pd

    from umlsim.client.taxonomy import Taxonomy

app = command_group()


@app.command()
@reads_table("pairs", "the two of concepts, as in A,B")
def score(
    target: TaxonomyChoice,
    out: TableOutput,
    a: Annotated[str | None, typer.Argument(metavar="A", help="An id, a code or a term.")] = None,
    b: Annotated[str | None, typer.Argument(metavar="B")] = None,
    measures: Measures = None,
    pairs: Annotated[TableFile | None, table_option("A table of pairs, or - for standard input.")] = None,
    source: Source = None,
    store: Store = None,
    replace: Replace = False,
) -> None:
    """Score one pair, or a file of pairs."""
    if (a is not None or b is not None) if pairs else (a is None or b is None):
        raise InputError("Give two concepts, or --pairs FILE. Put quotes round a term of several words.")
    measures = measures or ["lin"]
    scorer = target.open()
    if pairs:
        from umlsim.io.reading import read_pairs

        table, first, second = read_pairs(pairs, partial(scorer.knows, source=source))
        _require_a_score(scorer, table[first], table[second], measures, source)
        result = scorer.score(
            table[first], table[second], measures, source=source, store=store, replace=replace
        )
        if not result[measures].isna().any(axis=None):  # `score` reports only a batch with gaps
            note(result.attrs["summary"])
        from umlsim.io.beside import beside

        result = beside(table, result.drop(columns=["a", "b"]))
    else:
        scorer.require_known([a, b], measures, source=source)
        result = scorer.score([a], [b], measures, source=source, store=store, replace=replace)
    out.show(result)


def _require_a_score(
    scorer: "Taxonomy", a: "pd.Series[str]", b: "pd.Series[str]", measures: list[str], source: str | None
) -> None:
    """Fail if no pair has a score, before an output or a run is overwritten. Try the first rows first."""
    from umlsim.io.columns import fault

    if a.empty:
        raise fault(a, "it has a header but no pairs.")
    for rows in slice(20), slice(None):
        with quietly():
            frame = scorer.score(a.iloc[rows], b.iloc[rows], measures, source=source)
        if frame[measures].notna().any(axis=None):
            return
    raise fault(
        a,
        f"none of the {len(a):,} pairs in the columns {a.name!r} and {b.name!r} got a score. "
        f"The first: {frame['note'].iloc[0]}. Check --columns and --taxonomy.",
    )


@app.command()
def find(
    target: TaxonomyChoice,
    out: TableOutput,
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="A term, whole or begun, even misspelt.")],
    k: Annotated[int, typer.Option("-k", help="How many.")] = 10,
) -> None:
    """Find concepts by a term."""
    out.show(target.open().find(" ".join(text), k))


@app.command("measures")
def measures(out: TableOutput) -> None:
    """List the measures, with their formulas and options."""
    from umlsim.client.measures import list_measures

    out.show(list_measures())
