"""What happens to every command's arguments before it starts: they are checked, and put in their groups."""

import inspect
import os
import re
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import typer

from umlsim.io.overwriting import refuse_overwriting
from umlsim_common.errors import InputError
from umlsim_common.locations import expanded

_OUTPUTS = ("output", "plot", "heat_map")
_CONCEPTS = ("a", "b", "concept")
FILE_NAME = re.compile(r".+\.(csv|tsv|tab|txt|xlsx?|ods|parquet|jsonl?)(\.gz)?", re.IGNORECASE)


class OptionGroup:
    """A dataclass of options. A command with a parameter of this type has all its fields as options."""


class CheckedGroup(typer.Typer):
    def command(self, name: str | None = None, **settings: Any) -> Any:
        register = super().command(name, **settings)
        return lambda command: register(_checked(command))


def _checked(command: Callable[..., None]) -> Callable[..., None]:
    own = dict(inspect.signature(command).parameters)
    groups = {name: own.pop(name).annotation for name in list(own) if _is_group(own[name].annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def checked(**arguments: Any) -> None:
        _check_outputs(arguments)
        for name in _CONCEPTS:
            _refuse_file_as_concept(str(arguments.get(name)))
        for name, group in groups.items():
            arguments[name] = group(**{option: arguments.pop(option) for option in members[name]})
        command(**arguments)

    declare(checked, [*own.values(), *(one for group in members.values() for one in group.values())])
    return checked


def _is_group(annotation: object) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, OptionGroup)


def declare(command: Callable[..., None], parameters: list[inspect.Parameter]) -> None:
    """Set the parameters that Typer finds on a wrapper of a command."""
    parameters = [one.replace(kind=inspect.Parameter.KEYWORD_ONLY) for one in parameters]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {one.name: one.annotation for one in parameters}


def _check_outputs(values: Mapping[str, Any]) -> None:
    given = [
        value if isinstance(value, list) else [value]
        for name, value in values.items()
        if name not in _OUTPUTS
    ]
    inputs = [one for several in given for one in several if isinstance(one, os.PathLike)]
    outputs = [values[name] for name in _OUTPUTS if values.get(name)]
    for output in outputs:
        refuse_overwriting(output, inputs)
    if len({expanded(output).resolve() for output in outputs}) < len(outputs):
        raise InputError(f"Two outputs are both {outputs[0]}. Name two files.")


def _refuse_file_as_concept(text: str) -> None:
    """A measure that reads free text would score the file's name."""
    if FILE_NAME.fullmatch(text):
        raise InputError(
            f"{text!r} is a file's name, and a concept is needed here. For a file of concepts, "
            "use `umlsim matrix FILE` or `umlsim score --pairs FILE`."
        )
