"""Shared by the two ways to embed free text: composing it from words, and encoding it with a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array
from umlsim.arrays.strings import as_numpy, as_texts
from umlsim_common.errors import LimitExceeded

MAX_CHARACTERS = 100_000
_IDENTIFIER = (
    r"^\s*(?:[\w.-]+\s*:\s*\S*\d\S*|[\w.-]+:\S+|\S*\d{4}\S*|[A-Za-z]+_\d+|[A-Za-z]?\d+(?:\.\w+)?\.\w*)\s*$"
)


@dataclass(frozen=True)
class TextVectors:
    """Each array has a row per text."""

    vectors: Array
    """From `quantize`. All zero where the text has no vector."""
    problems: Array
    """Why a text has no vector, if there is more to say than that it is unknown. Otherwise empty."""
    is_composed: Array
    """Whether the vector is a sum of words and concepts, which ignores their order and any negation."""
    remark: str
    """The note on a text that `has_remark`."""
    has_remark: Array
    describe: Callable[[int], str]
    """How such a text got its vector, as in `composed from the words ...`."""


def checked_texts(given: Sequence[str]) -> pa.LargeStringArray:
    texts = as_texts(given)
    longest = pc.max(pc.utf8_length(texts)).as_py() or 0
    if longest > MAX_CHARACTERS:
        raise LimitExceeded(f"A text has {longest:,} characters, and the limit is {MAX_CHARACTERS:,}.")
    return texts


def is_identifier(texts: pa.Array) -> Array:
    """Whether each text looks like an id or a code. An unknown id has no words to embed."""
    return as_numpy(pc.match_substring_regex(texts, _IDENTIFIER))


def has_words(texts: pa.Array) -> Array:
    has_letters = pc.match_substring_regex(texts, r"\pL\pL|\p{Han}")
    return as_numpy(pc.and_not(has_letters, pc.match_substring_regex(texts, _IDENTIFIER)))
