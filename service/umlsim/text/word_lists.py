"""The built-in lists in `lists/`. All are model-written, from general knowledge of clinical English."""

from functools import cache
from importlib.resources import files

import pyarrow as pa

from umlsim.arrays.strings import TEXT
from umlsim.text.normalise import normal_forms, stems


@cache
def read_list(name: str) -> tuple[str, ...]:
    """A list's entries, which stand one to a line or are divided by `;`. `#` begins a comment line."""
    lines = files("umlsim.text").joinpath("lists", f"{name}.txt").read_text("utf-8").splitlines()
    entries = (entry.strip() for line in lines if not line.startswith("#") for entry in line.split(";"))
    return tuple(filter(None, entries))


@cache
def normal_words(name: str) -> pa.LargeStringArray:
    """The normal forms of all the words in a list."""
    return normal_forms(pa.array(" ".join(read_list(name)).split(), TEXT))


def stems_by_word(name: str) -> dict[str, str]:
    return dict(zip(" ".join(read_list(name)).split(), stems(normal_words(name)).to_pylist(), strict=True))


def read_pairs(name: str) -> list[tuple[str, list[str]]]:
    """The entries of a list that are written `key = first | second`."""
    pairs = (entry.partition(" = ") for entry in read_list(name))
    return [(key, values.split(" | ")) for key, _, values in pairs]
