"""`umlsim ic` and `umlsim run`."""

from typing import TYPE_CHECKING, Annotated

import typer

from umlsim.cli.shared import (
    Force,
    Format,
    Name,
    Output,
    Replace,
    TaxonomyName,
    Uri,
    command_group,
    database,
    show,
    taxonomy,
)
from umlsim.cli.tables import reads_table, table_argument
from umlsim.io.source import TableFile
from umlsim_common.progress import note

if TYPE_CHECKING:
    from umlsim.client.aliases import ResourceKind

app = command_group()


def registered_group(parent: typer.Typer, kind: "ResourceKind", help: str) -> typer.Typer:
    """The commands for one kind of thing that is registered with a taxonomy. The caller adds `add`."""
    group = command_group(help)
    parent.add_typer(group, name=kind)

    @group.command("list", help="List what is registered with the taxonomy.")
    def list_them(
        chosen: TaxonomyName = None, uri: Uri = None, format: Format = None, output: Output = None
    ) -> None:
        show(taxonomy(uri, chosen).registered(kind), format, output)

    @group.command("drop", help="Delete one, and all that was made from it.")
    def drop_one(name: Name, force: Force = False, chosen: TaxonomyName = None, uri: Uri = None) -> None:
        taxonomy(uri, chosen).drop(kind, name, force=force)
        note(f"Dropped {name!r}.")

    return group


ic = registered_group(app, "ic", "Add, list or drop sources of information content.")
runs = command_group("List, export or drop stored scores.")
app.add_typer(runs, name="run")


@ic.command("add")
@reads_table("file", "CONCEPT,COUNT; or count=NAME; or set=NAME to count patients or genes")
def add_ic(
    name: Name,
    file: Annotated[
        TableFile,
        table_argument("FILE", "Counts, icfrequency, icpropagation, or HPO or GO annotations."),
    ],
    smooth: Annotated[bool, typer.Option("--smooth", help="Add one to every count.")] = False,
    replace: Replace = False,
    force: Force = False,
    chosen: TaxonomyName = None,
    uri: Uri = None,
) -> None:
    """Compute information content from a file."""
    taxonomy(uri, chosen).add_ic(name, file, smooth=smooth, replace=replace, force=force)
    note(f"Ready. Try: umlsim score A B -m lin:ic={name}")


@runs.command("list")
def list_runs(uri: Uri = None, format: Format = None, output: Output = None) -> None:
    """List the runs, and how each was made."""
    show(database(uri).runs(), format, output)


@runs.command("export")
def export_run(
    name: Name,
    version: Annotated[
        str | None,
        typer.Option("--version", metavar="VERSION", help="The scores in this earlier release."),
    ] = None,
    uri: Uri = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Write a run's scores as a table."""
    show(database(uri).stream_run(name, version), format, output)


@runs.command("drop")
def drop_run(name: Name, force: Force = False, uri: Uri = None) -> None:
    """Delete a run and its edges."""
    database(uri).drop_run(name, force=force)
    note(f"Dropped the run {name!r}.")
