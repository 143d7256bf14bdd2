"""The options that every command has for reading a table."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Annotated, Any

import typer

from umlsim.cli.checked import declare
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError

Command = Callable[..., None]

_OPTIONS = {
    "columns": ("COLUMNS", "By name or number: {columns}."),
    "sheet": ("SHEET", "The workbook's sheet, by name or number."),
    "separator": ("SEPARATOR", "One character, <>, tab, space, or none for whole lines."),
    "header": (None, "Whether the first row names the columns."),
    "encoding": ("ENCODING", "For text that is not UTF-8, UTF-16 or Windows-1252."),
}


def table_argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, parser=TableFile)


def table_option(help: str) -> Any:
    return typer.Option(metavar="FILE", help=help, parser=TableFile)


def reads_table(parameter: str, columns: str = "", *, second: bool = False) -> Callable[[Command], Command]:
    """Add the table options to a command, and pass them on inside the `TableFile` of `parameter`.

    `columns` is an example for the help. A `second` table's options start with its parameter's name, as
    `--against-sheet` does, and are left out of the help.
    """
    prefix = f"--{parameter}-" if second else "--"

    def declared(name: str) -> inspect.Parameter:
        metavar, help = _OPTIONS[name]
        flag = f"{prefix}header/--no-{prefix[2:]}header" if name == "header" else f"{prefix}{name}"
        option = typer.Option(
            flag, metavar=metavar, help=help.format(columns=columns), hidden=second, show_default=False
        )
        kind = bool | None if name == "header" else str | None
        return inspect.Parameter(
            f"{parameter}_{name}",
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[kind, option],
        )

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_options(**arguments: Any) -> None:
            options = {name: arguments.pop(f"{parameter}_{name}") for name in _OPTIONS}
            given = arguments[parameter]
            if isinstance(given, list):
                arguments[parameter] = [replace(file, _option_prefix=prefix, **options) for file in given]
            elif given is not None:
                arguments[parameter] = replace(given, _option_prefix=prefix, **options)
            elif used := [name for name, value in options.items() if value is not None]:
                raise InputError(f"{prefix}{used[0]} is for a table, and none was given.")
            command(**arguments)

        declare(with_options, [*inspect.signature(command).parameters.values(), *map(declared, _OPTIONS)])
        return with_options

    return decorate
