"""The content of two sets' explanation, and the wording that its text and its picture share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from umlsim.explanation import words

MEANINGS = {
    "bma": "the mean of each set's mean best match",
    "pooled": "the mean best match of all members",
    "max": "the score of the best pair",
    "average": "the mean over all pairs of members",
    "simui": "the share of ancestors that the sets have in common",
    "simgic": "the share of ancestors that the sets have in common, weighted by IC",
    "likelihood": "the sum of each sign's evidence for B",
}
LEFT_OVER = {"unmatched": "Unmatched", "excluded": "Excluded", "unknown": "Unknown"}


class NamedSet(NamedTuple):
    """A set that was given as a plain list has no id."""

    id: str | None
    name: str


class MatchedPair(NamedTuple):
    """Two members of which at least one is the other's best match."""

    a: str
    b: str
    ancestor: str
    """Empty if the measure uses no common ancestor."""
    kinship: str
    """`same`, `broader in A` or `broader in B`; empty if neither lies below the other."""
    score: float
    contribution: float
    frequency: float
    """Of b in its set, or NaN."""


@dataclass(frozen=True, eq=False, repr=False)
class SetExplanationData:
    a: NamedSet
    b: NamedSet
    measure: str | None
    combine: str
    score: float | None
    note: str
    matches: pd.DataFrame
    provenance: Mapping[str, Any]


def equation(why: SetExplanationData) -> str:
    method = f"{why.combine} of {why.measure}" if why.measure else why.combine
    if why.score is None:
        return f"{method} is undefined"
    return f"{method} = {words.number(why.score)}, {MEANINGS[why.combine]}"


def title(one: NamedSet) -> str:
    return words.named(one.id, one.name)


def pairs(why: SetExplanationData) -> list[MatchedPair]:
    """Two members that chose each other are one pair, which has both their contributions."""
    rows: list[Any] = list(why.matches.itertuples())
    frequencies = {(str(row.id), row.name): row.frequency for row in rows if row.side == "b"}
    found: dict[tuple[Any, ...], MatchedPair] = {}
    for row in rows:
        if row.status != "matched":
            continue
        ends = [(str(row.id), row.name), (str(row.match_id), row.match_name)]
        (a_id, a), (b_id, b) = ends if row.side == "a" else ends[::-1]
        kinship = (
            {a_id: "broader in A", b_id: "broader in B"}.get(row.ancestor_id, "")
            if ends[0] != ends[1]
            else "same"
        )
        ancestor = "" if pd.isna(row.ancestor_name) else row.ancestor_name
        pair = MatchedPair(a, b, ancestor, kinship, row.score, 0.0, frequencies[b_id, b])
        pair = found.get((a_id, a, b_id, b), pair)
        found[a_id, a, b_id, b] = pair._replace(contribution=pair.contribution + row.contribution)
    return sorted(found.values(), key=lambda pair: -pair.contribution)


def left_over(why: SetExplanationData, side: str) -> dict[str, list[str]]:
    """Under a heading for each kind, one side's members that are in no pair. Contradictions come first."""
    own = why.matches[why.matches["side"] == side]
    lists = {}
    for status, heading in LEFT_OVER.items():
        rows = own[own["status"] == status]
        if status == "excluded":
            rows = rows.sort_values("match_name", key=pd.isna, kind="stable")
        if len(rows):
            added = rows["contribution"].sum()
            adding = f", adding {added:.3g}" if added else ""
            lists[f"{heading} in {side.upper()} ({len(rows):,}{adding})"] = list(
                map(_item, rows.itertuples())
            )
    return lists


def with_frequency(name: str, frequency: float) -> str:
    return name if pd.isna(frequency) else f"{name} ({frequency:.0%})"


def _item(row: Any) -> str:
    if row.status != "excluded":
        return with_frequency(row.name, row.frequency)
    if pd.isna(row.match_name):
        return str(row.name)
    other = "B" if row.side == "a" else "A"
    return f"{row.name}, but {other} has {'it' if row.match_name == row.name else row.match_name}"
