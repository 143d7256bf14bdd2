"""`umlsim db` and `umlsim browser`."""

from pathlib import Path
from typing import Annotated

import typer

import umlsim
from umlsim.cli.options import Replace, TaxonomyName, Uri
from umlsim.cli.shared import command_group, database
from umlsim_common.errors import InputError
from umlsim_common.locations import expanded
from umlsim_common.progress import note

app = command_group()
db = command_group("Start, stop, inspect, back up, restore or repair the managed Neo4j.")
app.add_typer(db, name="db")

Archive = Annotated[Path, typer.Argument(metavar="FILE", help="A zip archive.")]


@db.command()
def start() -> None:
    """Start the server. Other commands do this when they need it."""
    umlsim.Server().start()
    status()


@db.command()
def stop() -> None:
    """Stop the server. Its data stays."""
    note("Neo4j has stopped." if umlsim.Server().stop() else "Neo4j was not running.")


@db.command()
def status() -> None:
    """Say whether the server runs, and where. Exits with 3 if it does not."""
    server = umlsim.Server()
    if not (running := server.status()):
        print(f"Neo4j is stopped.\nData:     {server.data_dir}")
        raise typer.Exit(3)
    print(f"Neo4j is running, as process {running.pid}.")
    print(f"Bolt:     {running.bolt_uri}\nBrowser:  {running.http_url}/browser/\nUser:     {running.user}")
    print(f"Password: in {server.password_file}\nData:     {server.data_dir}\nLog:      {server.log_file}")


@db.command()
def repair() -> None:
    """Open a database whose transaction log is damaged. The log is copied, and its damaged end cut off."""
    if copy := umlsim.Server().repair():
        note(f"The database is open again. The log as it was is in {copy}; delete it once all is well.")
    else:
        note("The transaction log is whole, so nothing was changed.")


@db.command("backup")
def back_up(file: Archive, replace: Replace = False) -> None:
    """Save the graph and the corpus files. The server pauses meanwhile."""
    umlsim.Server().backup(file, replace=replace)
    note(f"Saved {file} ({expanded(file).stat().st_size / 1e6:,.1f} MB).")


@db.command("restore")
def restore_backup(
    file: Archive,
    force: Annotated[bool, typer.Option("--force", help="Agree to lose what the database holds.")] = False,
) -> None:
    """Replace the graph by a backup's, and put back its corpus files."""
    umlsim.Server().restore(file, force=force)
    note(f"Restored {file}.")


@app.command()
def browser(
    a: Annotated[str | None, typer.Argument(metavar="A", show_default=False)] = None,
    b: Annotated[str | None, typer.Argument(metavar="B", show_default=False)] = None,
    open_it: Annotated[
        bool, typer.Option("--open/--no-open", help="Open the address, or only print it.")
    ] = True,
    export: Annotated[
        Path | None,
        typer.Option(
            "--export", metavar="DIR", help="Write the queries and style for another server's Browser."
        ),
    ] = None,
    within: Annotated[
        str | None, typer.Option(metavar="COLLECTION", help="A is a set of this collection.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="COLLECTION", help="B is a set of this one. [default: the same]")
    ] = None,
    chosen: TaxonomyName = None,
    uri: Uri = None,
) -> None:
    """Open Neo4j Browser, with the query that draws two concepts and their LCS, or two sets, ready to run."""
    if (within or against) and not (within and b):
        raise InputError("To draw two sets, give both, as in: A B --within patients --against diseases")
    if a is not None and (b is None or export):
        raise InputError("Give two concepts, or --export, or neither.")
    if export:
        umlsim.export_browser_files(export)
        note(f"Drop the files in {export} onto Browser's window, then run `:config autoComplete: false`.")
        return
    connection = database(uri)
    query = None
    if a is not None and b is not None and within:
        query = connection.taxonomy(chosen).set_query(a, b, within=within, against=against or within)
    elif a is not None and b is not None:
        taxonomy = connection.taxonomy(chosen)
        if not (path := taxonomy.path(a, b)):
            raise InputError(f"{a!r} and {b!r} are not both in the taxonomy {taxonomy.name!r}.")
        query = taxonomy.pair_query(path[0], path[-1])
        a = str(path[0])
        b = str(path[-1])
    print(link := connection.browser_link(query), flush=True)
    if server := connection.server:
        note(f"Log in as neo4j, with the password that is in {server.password_file}")
    else:
        note("Log in as you do for this server. `umlsim browser --export DIR` gives the queries and style.")
    if query:
        note(f"Then run the query in the editor. It draws {a} and {b}.")
    if open_it:
        import webbrowser

        webbrowser.open(link)
