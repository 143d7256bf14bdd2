"""`umlsim collection`, `rank` and `sets`."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from umlsim.cli.checked import OptionGroup
from umlsim.cli.options import Name, Overwriting, Source, TableOutput, TaxonomyChoice
from umlsim.cli.resources import registered_group
from umlsim.cli.shared import command_group
from umlsim.cli.tables import reads_table, table_argument, table_option
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from umlsim.client.aliases import RankCombine

app = command_group()
collections = registered_group(app, "collection", "Store, list or drop sets: patients, diseases, genes.")

SET_COLUMNS = "SET,CONCEPT; or set=NAME, excluded=NAME, present=NAME, frequency=NAME"
SETS_HELP = "A stored collection, phenopackets, an annotation file, or a table of set and concept."

HowMany = Annotated[int, typer.Option("-k", help="How many to rank for each set.")]
SetMeasure = Annotated[
    str | None,
    typer.Option("--measure", "-m", metavar="MEASURE", help="As in lin or lin:ic=seco. [default: lin]"),
]
SetCombine = Annotated[
    str | None,
    typer.Option(
        "--combine",
        metavar="HOW",
        help="likelihood, bma, pooled, max, average, simui or simgic. "
        "[default: likelihood to rank HPO's annotations with no measure named, or else bma]",
    ),
]


@dataclass
class SetSelection(OptionGroup):
    """Which of a file's sets and annotations count."""

    aspect: Annotated[
        str | None,
        typer.Option("--aspect", metavar="ASPECT", help="Of GO: BP, MF or CC, or all to pool them."),
    ] = None
    evidence: Annotated[
        str | None,
        typer.Option(metavar="CODES", help="As in IDA,IMP or experimental. -IEA uses all but IEA."),
    ] = None
    prefix: Annotated[
        str | None,
        typer.Option("--prefix", metavar="PREFIX", help="Only sets whose ids have it, as in OMIM."),
    ] = None
    source: Source = None


def name_or_file(given: TableFile) -> str | TableFile:
    """With no option on how to read it, an argument may be the name of a collection or a set."""
    is_bare = replace(given, columns=None, sheet=None, separator=None, header=None, encoding=None) == given
    text = os.fspath(given)
    return text if is_bare and not ("." in text and os.path.exists(text)) else given  # noqa: PTH110


@collections.command("add")
@reads_table("file", SET_COLUMNS)
def add_collection(
    target: TaxonomyChoice,
    overwriting: Overwriting,
    selection: SetSelection,
    name: Name,
    file: Annotated[
        TableFile | None,
        table_argument("FILE", "Phenopackets (a file, folder or zip), annotations, or a table of sets."),
    ] = None,
    label: Annotated[
        str | None, typer.Option(metavar="LABEL", help="In place of FILE: your own nodes with this label.")
    ] = None,
    relationship: Annotated[
        str | None, typer.Option(metavar="TYPE", help="What links those nodes to concepts.")
    ] = None,
    id_property: Annotated[str, typer.Option(metavar="KEY", help="What identifies each of them.")] = "id",
) -> None:
    """Store sets of concepts in the graph, under a name that other commands take."""
    nodes: dict[str, Any] = {"label": label, "relationship": relationship, "id_property": id_property}
    target.open().add_sets(name, file, **nodes, **vars(selection), **vars(overwriting))


@collections.command("members")
def list_members(
    target: TaxonomyChoice,
    out: TableOutput,
    name: Name,
    which: Annotated[
        str | None, typer.Argument(metavar="SET", help="One set's id, name or gene symbol.")
    ] = None,
) -> None:
    """List the members of a collection, or of one of its sets."""
    out.show(target.open().members(name, which))


@app.command()
@reads_table("against", second=True)
@reads_table("query", SET_COLUMNS)
def rank(
    target: TaxonomyChoice,
    out: TableOutput,
    selection: SetSelection,
    against: Annotated[TableFile, table_argument("SETS", f"What to rank. {SETS_HELP}")],
    query: Annotated[
        TableFile | None,
        table_argument("QUERY", "For whom: the same kinds, or the id or name of one stored set."),
    ] = None,
    signs: Annotated[
        list[str] | None,
        typer.Option("--sign", "-s", metavar="CONCEPT", help="In place of QUERY: a sign. Repeat for more."),
    ] = None,
    k: HowMany = 10,
    measure: SetMeasure = None,
    combine: SetCombine = None,
) -> None:
    """Rank diseases or genes for a patient or a cohort. For research: this is no diagnosis."""
    if bool(signs) == (query is not None):
        raise InputError("Give either QUERY or --sign, as in: umlsim rank diseases patients.zip")
    opened = target.open()
    queries = {"query": signs or []} if query is None else name_or_file(query)
    how = cast("RankCombine | None", combine)
    frames = opened.stream_sets(queries, name_or_file(against), measure, k, how, **vars(selection))
    out.show(_with_some_score(frames, query or "the query"))


@app.command()
@reads_table("against", second=True)
@reads_table("file", SET_COLUMNS)
def sets(
    target: TaxonomyChoice,
    out: TableOutput,
    selection: SetSelection,
    file: Annotated[TableFile, table_argument("FILE", SETS_HELP)],
    against: Annotated[
        TableFile | None,
        table_option("Rank these sets for each set of FILE. It has --against-columns and so on."),
    ] = None,
    k: HowMany = 10,
    measure: SetMeasure = None,
    combine: SetCombine = None,
) -> None:
    """Score each set of concepts against each other one, or rank other sets against each."""
    how = cast("RankCombine | None", combine)
    others = against and name_or_file(against)
    frames = target.open().stream_sets(name_or_file(file), others, measure, k, how, **vars(selection))
    if against:
        frames = (frame.drop(columns="rank").rename(columns={"query": "set"}) for frame in frames)
    out.show(_with_some_score(frames, file))


def _with_some_score(frames: Iterable["pd.DataFrame"], given: TableFile | str) -> Iterator["pd.DataFrame"]:
    has_score = False
    for frame in frames:
        has_score = has_score or bool(frame["score"].notna().any())
        yield frame
    if not has_score:
        raise InputError(f"No set of {given} got a score. It takes two sets that each have a known concept.")
