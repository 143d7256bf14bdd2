"""`umlsim explain-sets`, `set-matrix` and `cluster`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from umlsim.cli.options import Above, Format, Measure, Output, Replace, TableOutput, TaxonomyChoice, writable
from umlsim.cli.pictures import PictureOutput
from umlsim.cli.sets import SET_COLUMNS, SETS_HELP, SetCombine, SetMeasure, SetSelection, name_or_file
from umlsim.cli.shared import command_group
from umlsim.cli.tables import reads_table, table_argument, table_option
from umlsim.client.defaults import DEFAULT_NEAREST_SETS
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError
from umlsim_common.progress import note

app = command_group()

Combine = Annotated[
    str, typer.Option("--combine", metavar="HOW", help="bma, pooled, max, average, simui or simgic.")
]
Only = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="SET", help="Use only this set: an id, a name or a symbol. Repeat for more."
    ),
]
OnlyFile = Annotated[TableFile | None, table_option("Use only the sets listed here, one to a line.")]


def _chosen_sets(named: list[str] | None, file: TableFile | None) -> list[str] | None:
    from umlsim.io.reading import read_list

    return named if file is None else [*(named or []), *read_list(file, None)]


@app.command("explain-sets")
@reads_table("within", second=True)
@reads_table("against", second=True)
def explain_sets(
    target: TaxonomyChoice,
    out: PictureOutput,
    selection: SetSelection,
    named: Annotated[
        list[str] | None,
        typer.Argument(metavar="A B", help="Each is a set's id, name or gene symbol, or a phenopacket."),
    ] = None,
    a_members: Annotated[
        list[str] | None,
        typer.Option(
            "--sign", "-s", "-a", metavar="CONCEPT", help="In place of A: a member. Repeat for more."
        ),
    ] = None,
    b_members: Annotated[
        list[str] | None, typer.Option("-b", metavar="CONCEPT", help="In place of B: the same.")
    ] = None,
    against: Annotated[TableFile | None, table_option("The collection or file that has B.")] = None,
    within: Annotated[TableFile | None, table_option("The collection or file that has A.")] = None,
    measure: SetMeasure = None,
    combine: SetCombine = None,
) -> None:
    """Show which member of one set matched which of another, as text or a picture."""
    sides: list[Any] = [*filter(None, [a_members, *(named or []), b_members])]
    if len(sides) != 2:
        raise InputError("Give two sets, as in: umlsim explain-sets patient.json OMIM:154700")
    options: dict[str, Any] = {"combine": combine, **vars(selection)}
    why = target.open().explain_sets(
        sides[0],
        sides[1],
        measure,
        against=against and name_or_file(against),
        within=within and name_or_file(within),
        **options,
    )
    out.show(why)


@app.command("set-matrix")
@reads_table("only", second=True)
@reads_table("against", second=True)
@reads_table("sets", SET_COLUMNS)
def set_matrix(
    target: TaxonomyChoice,
    selection: SetSelection,
    sets: Annotated[TableFile, table_argument("SETS", SETS_HELP)],
    against: Annotated[TableFile | None, table_option("Other sets, for the columns.")] = None,
    named: Only = None,
    only: OnlyFile = None,
    measure: Measure = "lin",
    combine: Combine = "bma",
    k: Annotated[int | None, typer.Option("-k", help="Only each set's nearest, this many.")] = None,
    above: Above = None,
    labels: Annotated[str, typer.Option(metavar="KIND", help="id, or name for a gene's symbol.")] = "id",
    store: Annotated[
        str | None, typer.Option(metavar="RUN", help="Keep each set's nearest in Neo4j as this run. [k: 10]")
    ] = None,
    replace: Replace = False,
    format: Format = None,
    output: Output = None,
) -> None:
    """Score every set against every other. A matrix of any size streams to .npy, .parquet or .csv."""
    opened = target.open()
    options: dict[str, Any] = {
        "measure": measure,
        "combine": combine,
        "against": against and name_or_file(against),
        "only": _chosen_sets(named, only),
        "above": above,
        "labels": labels,
        **vars(selection),
    }
    if store is None:
        opened.write_set_matrix(output, name_or_file(sets), k=k, format=format, **options)
        return
    out = TableOutput(format, output)
    k = DEFAULT_NEAREST_SETS if k is None else k
    nearest = opened.set_matrix(name_or_file(sets), k=k, store=store, replace=replace, **options)
    if output or format:
        out.show(nearest)


@app.command()
@reads_table("only", second=True)
@reads_table("items", f"{SET_COLUMNS}; with --concepts, concept=NAME, p=NAME")
def cluster(
    target: TaxonomyChoice,
    out: TableOutput,
    selection: SetSelection,
    items: Annotated[TableFile, table_argument("ITEMS", f"{SETS_HELP} Or a list of concepts.")],
    concepts: Annotated[
        bool, typer.Option("--concepts", help="ITEMS is a table of concepts, perhaps with p-values.")
    ] = False,
    named: Only = None,
    only: OnlyFile = None,
    measure: Measure = "lin",
    combine: Combine = "bma",
    groups: Annotated[
        int | None, typer.Option(metavar="N", help="How many groups. [default: by the best silhouette]")
    ] = None,
    above: Annotated[
        float | None, typer.Option(metavar="SCORE", help="Join groups while they are closer than this.")
    ] = None,
    linkage: Annotated[str, typer.Option(metavar="HOW", help="average, complete or single.")] = "average",
    representatives: Annotated[
        bool, typer.Option("--representatives", help="List only each group's representative.")
    ] = False,
    heat_map: Annotated[
        Path | None, typer.Option(metavar="FILE", callback=writable, help="Draw it, as .svg, .png or .pdf.")
    ] = None,
) -> None:
    """Put sets or concepts in groups with a representative each, and draw their heat map."""
    from umlsim.io.enrichment import is_list_of_concepts, read_enriched

    if heat_map and heat_map.suffix.lower() not in (".svg", ".png", ".pdf"):
        raise InputError(f"Cannot draw {heat_map}: the name must end in .svg, .png or .pdf.")
    opened = target.open()
    known = partial(opened.knows, source=selection.source)
    options: dict[str, Any] = {"combine": combine, "linkage": linkage, **vars(selection)}
    given: Any = name_or_file(items)
    if concepts or is_list_of_concepts(items, known):
        given, options["p_values"] = read_enriched(items, known)
    only_these = _chosen_sets(named, only)
    found = opened.cluster(given, measure, groups=groups, above=above, only=only_these, **options)
    if heat_map:
        found.save(heat_map)
    out.show(found.representatives if representatives else found.groups)
    note(f"Groups: {len(found.representatives):,}.")
