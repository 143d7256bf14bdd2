"""`umlsim ic` and `umlsim run`."""

from typing import TYPE_CHECKING, Annotated, cast

import typer

from umlsim.cli.options import Force, Name, Overwriting, TableOutput, TaxonomyChoice, Uri
from umlsim.cli.shared import command_group, database
from umlsim.cli.tables import reads_table, table_argument
from umlsim.io.source import TableFile
from umlsim_common.progress import note

if TYPE_CHECKING:
    from umlsim.client.aliases import ResourceKind

app = command_group()


def registered_group(parent: typer.Typer, command: str, help: str) -> typer.Typer:
    """The commands for one kind of thing that is registered with a taxonomy. The caller adds `add`."""
    kind = cast("ResourceKind", "sets" if command == "collection" else command)
    group = command_group(help)
    parent.add_typer(group, name=command)

    @group.command("list", help="List what is registered with the taxonomy.")
    def list_them(target: TaxonomyChoice, out: TableOutput) -> None:
        out.show(target.open().registered(kind))

    @group.command("drop", help="Delete one, and all that was made from it.")
    def drop_one(target: TaxonomyChoice, name: Name, force: Force = False) -> None:
        target.open().drop(kind, name, force=force)
        note(f"Dropped {name!r}.")

    return group


ic = registered_group(app, "ic", "Add, list or drop sources of information content.")
runs = command_group("List, export or drop stored scores.")
app.add_typer(runs, name="run")


@ic.command("add")
@reads_table("file", "CONCEPT,COUNT; or count=NAME; or set=NAME to count patients or genes")
def add_ic(
    target: TaxonomyChoice,
    overwriting: Overwriting,
    name: Name,
    file: Annotated[
        TableFile,
        table_argument("FILE", "Counts, icfrequency, icpropagation, or HPO or GO annotations."),
    ],
    smooth: Annotated[bool, typer.Option("--smooth", help="Add one to every count.")] = False,
) -> None:
    """Compute information content from a file."""
    target.open().add_ic(name, file, smooth=smooth, **vars(overwriting))
    target.suggest(f"lin:ic={name}")


@runs.command("list")
def list_runs(out: TableOutput, uri: Uri = None) -> None:
    """List the runs, and how each was made."""
    out.show(database(uri).runs())


@runs.command("export")
def export_run(
    out: TableOutput,
    name: Name,
    version: Annotated[
        str | None,
        typer.Option("--version", metavar="VERSION", help="The scores in this earlier release."),
    ] = None,
    uri: Uri = None,
) -> None:
    """Write a run's scores as a table."""
    out.show(database(uri).stream_run(name, version))


@runs.command("drop")
def drop_run(name: Name, force: Force = False, uri: Uri = None) -> None:
    """Delete a run and its edges."""
    database(uri).drop_run(name, force=force)
    note(f"Dropped the run {name!r}.")
