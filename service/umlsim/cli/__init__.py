"""The `umlsim` command. Commands import the client only when they run, so that `--help` is quick."""

from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_group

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


class _LazyCommands(TyperGroup):
    """Imports and builds the commands only as far as the one that is called."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._modules_left = iter(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str | None) -> Any:
        while cmd_name not in self.commands and (module := next(self._modules_left, None)):
            self.commands.update(get_group(import_module(f"umlsim.cli.{module}").app).commands)
        return self.commands.get(cmd_name or "")

    def list_commands(self, ctx: Any) -> list[str]:
        self.get_command(ctx, None)
        return super().list_commands(ctx)


app = command_group(
    "How alike are two biomedical concepts, and why? New here? Run `umlsim demo`.", add_completion=True
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"umlsim {version('umlsim')}")
        raise typer.Exit


@app.callback(cls=_LazyCommands, result_callback=name_releases)
def _umlsim(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Holds the options that come before a command."""


def main() -> None:
    run(app, "umlsim")
