"""The `umlsim` command. Commands import the client only when they run, so that `--help` is quick."""

from importlib import import_module
from typing import Annotated

import typer

from umlsim.cli.shared import command_group, name_releases, run

COMMANDS = [
    "demo",
    "fetch",
    "loading",
    "upgrading",
    "scoring",
    "many",
    "annotating",
    "mapping",
    "sets",
    "linking",
    "set_comparing",
    "code_lists",
    "relations",
    "explore",
    "mcp",
    "evaluate",
    "resources",
    "corpus",
    "gloss",
    "vectors",
    "server",
]
"""Modules with an `app`, in the order of `--help`."""

app = command_group(add_completion=True)
for module in COMMANDS:
    app.add_typer(import_module(f"umlsim.cli.{module}").app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"umlsim {version('umlsim')}")
        raise typer.Exit


@app.callback(result_callback=name_releases)
def _umlsim(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """How alike are two biomedical concepts, and why? New here? Run `umlsim demo`."""


def main() -> None:
    run(app, "umlsim")
