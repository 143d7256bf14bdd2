"""`umlsim db`."""

import typer

from umlsim.cli.shared import command_group
from umlsim_cypher.progress import note

app = command_group()
db = command_group("Start, stop or inspect the managed Neo4j.")
app.add_typer(db, name="db")


@db.command()
def start() -> None:
    """Start the server. Other commands do this when they need it."""
    from umlsim_cypher.managed import ManagedServer

    ManagedServer().start()
    status()


@db.command()
def stop() -> None:
    """Stop the server. Its data stays."""
    from umlsim_cypher.managed import ManagedServer

    note("Neo4j has stopped." if ManagedServer().stop() else "Neo4j was not running.")


@db.command()
def status() -> None:
    """Say whether the server runs, and where. Exits with 3 if it does not."""
    from umlsim_cypher.managed import ManagedServer

    server = ManagedServer()
    if not (running := server.status()):
        print(f"Neo4j is stopped.\nData:     {server.data_dir}")
        raise typer.Exit(3)
    print(f"Neo4j is running, as process {running.pid}.")
    print(f"Bolt:     {running.bolt_uri}\nBrowser:  {running.http_url}/browser/\nUser:     {running.user}")
    print(f"Password: in {server.password_file}\nData:     {server.data_dir}\nLog:      {server.log_file}")
