"""A code list with its descendants and its near concepts."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from umlsim.code_lists.queries import in_branch, rows_by_id
from umlsim.measures.measure import MeasureLike
from umlsim.scoring.engine import Engine
from umlsim.scoring.naming import Code
from umlsim.scoring.nearest import Among, nearest
from umlsim.scoring.notes import report
from umlsim.snapshot.numbering import CONCEPT
from umlsim.text.under import tree_number_holders
from umlsim_common.errors import InputError
from umlsim_common.progress import progress
from umlsim_cypher.graph import Row

Reason = Literal["listed", "descendant", "similar", "unknown"]


class ExpandedRow(NamedTuple):
    """A row of the expanded list."""

    id: str | None
    name: str | None
    reason: Reason
    concept: str
    """The listed text that brought it in."""
    steps: int | None = None
    score: float | None = None
    note: str = ""


COLUMN_TYPES = dict.fromkeys(ExpandedRow._fields, "str") | {"steps": "Int64", "score": "float64"}


def descendants_of(engine: Engine, codes: Sequence[Code]) -> Iterator[list[Row]]:
    """For each code, the rows of the query `descendants`: itself first, then the nearest."""
    found = rows_by_id(engine, "descendants", "top", codes)
    for code in codes:
        rows = found[code.id]
        # In a taxonomy that ignores tree numbers, rows have none.
        if code.tree_number and rows and rows[0]["treeNumbers"]:
            rows = _one_branch(engine, rows, code.tree_number)
        yield rows


def _one_branch(engine: Engine, rows: Iterable[Row], branch: str) -> list[Row]:
    holders = tree_number_holders(engine.vocabulary)
    kept = []
    for row in rows:
        if numbers := in_branch(row["treeNumbers"], branch):
            levels = min(number.count(".") for number in numbers) - branch.count(".")
            is_supplementary = holders[numbers[0]] != engine.lexicon.number(row["id"])
            kept.append(row | {"steps": levels + is_supplementary})
    return sorted(kept, key=lambda row: (row["steps"], row["id"]))


def expand(
    engine: Engine, codes: Sequence[Code], descendants: bool, similar: float | None, measure: MeasureLike
) -> pd.DataFrame:
    """Each concept once, for its best reason."""
    if similar is not None and not math.isfinite(similar):
        raise InputError(f"`similar` is the least score of a near concept, such as 0.8, not {similar!r}.")
    provenance = engine.provenance([] if similar is None else [measure])
    codes = [_with_outside_note(engine, code) for code in dict.fromkeys(codes) if code.text.strip()]
    members = [
        ExpandedRow(code.id, code.name, "listed", code.text, steps=0, note=code.note)
        if code.id
        else ExpandedRow(None, None, "unknown", code.text, note=code.note)
        for code in codes
    ]
    if descendants:
        members += _descendants(engine, codes)
    if similar is not None:
        members += _near(engine, codes, measure, similar)
    frame = pd.DataFrame(members, columns=list(ExpandedRow._fields)).astype(COLUMN_TYPES)
    frame = frame[frame["id"].isna() | ~frame["id"].duplicated()].reset_index(drop=True)
    notes = [code.note for code in codes if code.note]
    report(notes)
    frame.attrs.update(provenance, notes=notes)
    return frame


def _with_outside_note(engine: Engine, code: Code) -> Code:
    if code.id is None or code.in_taxonomy:
        return code
    outside = f"{code.id} is outside the {engine.snapshot.entry}, so nothing is under it"
    return replace(code, note="; ".join(filter(None, [code.note, outside])))


def _descendants(engine: Engine, codes: Sequence[Code]) -> list[ExpandedRow]:
    """Each under the listed code that is fewest steps above it, in the order of the list."""
    best: dict[str, tuple[int, int, Row]] = {}
    for place, rows in enumerate(descendants_of(engine, codes)):
        for row in rows:
            if row["id"] not in best or row["steps"] < best[row["id"]][1]:
                best[row["id"]] = (place, row["steps"], row)
    ordered = sorted(best.values(), key=lambda found: (found[0], found[1], found[2]["id"]))
    return [
        ExpandedRow(row["id"], row["name"], "descendant", codes[place].text, steps)
        for place, steps, row in ordered
    ]


def _near(engine: Engine, codes: Sequence[Code], measure: MeasureLike, least: float) -> list[ExpandedRow]:
    """Each beside the listed code that is closest to it, closest first."""
    scorer = engine.scorer(measure)
    above = float(np.nextafter(least, -scorer.sign * math.inf))  # a score equal to `least` passes
    is_scorable = np.isin(engine.lexicon.numbers([code.id for code in codes]), scorer.domain())
    closeness = np.full(len(engine.vocabulary), -math.inf)
    closest_code = np.full(len(engine.vocabulary), -1)
    with progress("Finding near concepts", int(is_scorable.sum())) as advance:
        for place in np.flatnonzero(is_scorable).tolist():
            edges, _ = nearest(engine, codes[place].id, measure, None, Among(), above)
            closer = scorer.sign * edges.scores > closeness[edges.b]
            closeness[edges.b[closer]] = scorer.sign * edges.scores[closer]
            closest_code[edges.b[closer]] = place
            advance(1)
    near = np.flatnonzero(closest_code >= 0).astype(CONCEPT)
    near = near[np.argsort(-closeness[near], kind="stable")]
    ids = engine.vocabulary.ids_of(near).to_pylist()
    names = engine.vocabulary.names_of(near).to_pylist()
    return [
        ExpandedRow(
            id, name, "similar", codes[closest_code[number]].text, score=scorer.sign * closeness[number]
        )
        for id, name, number in zip(ids, names, near, strict=True)
    ]
