"""The explanation of two sets as text for a terminal."""

import textwrap
from collections.abc import Iterator
from math import isnan

from umlsim.explanation import set_data, words
from umlsim.explanation.picture.lettering import printable
from umlsim.explanation.set_data import MatchedPair, SetExplanationData

COLUMNS = 100


def as_text(why: SetExplanationData) -> str:
    pairs = set_data.pairs(why)
    blocks = [
        [f"A  {set_data.title(why.a)}", f"B  {set_data.title(why.b)}", f"in {words.release(why.provenance)}"],
        [set_data.equation(why), *([f"Note: {why.note}"] if why.note else [])],
        [f"   adds{'   score' if why.measure else ''}  A ~ B", *map(_line, pairs)] if pairs else [],
        list(_left_over(why)),
    ]
    return "\n\n".join("\n".join(map(printable, block)) for block in blocks if block)


def _line(pair: MatchedPair) -> str:
    b = set_data.with_frequency(pair.b, pair.frequency)
    if pair.kinship == "same":
        description = f"{b}, in both"
    elif pair.kinship or not pair.ancestor:
        description = ", ".join(filter(None, [f"{pair.a} ~ {b}", pair.kinship]))
    else:
        description = f"{pair.a} ~ {b}, through {pair.ancestor}"
    score = "" if isnan(pair.score) else f" {pair.score:7.3f}"
    return f"{pair.contribution:7.3f}{score}  {description}"


def _left_over(why: SetExplanationData) -> Iterator[str]:
    for side in "ab":
        for heading, items in set_data.left_over(why, side).items():
            yield from textwrap.wrap(f"{heading}: {'; '.join(items)}", COLUMNS, subsequent_indent="  ")
