"""The forms in which the client takes one or several paths or words."""

import os
from collections.abc import Iterable
from pathlib import Path

from umlsim_common.locations import expanded

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def as_given(given: Paths) -> list[str | os.PathLike[str]]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def as_paths(given: Paths) -> list[Path]:
    return [expanded(one) for one in as_given(given)]


def as_words(given: str | Iterable[str] | None) -> list[str]:
    """Several, or one, or a list with commas."""
    return [
        word.strip()
        for part in ([given] if isinstance(given, str) else given or ())
        for word in part.split(",")
    ]
