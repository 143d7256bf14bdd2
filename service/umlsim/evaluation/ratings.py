"""Pairs of concepts with what people thought of them, from a file or a DataFrame."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from umlsim.compiled import Scores
from umlsim.files.columns import concepts, fault, numbers, pick_columns, refuse, sample
from umlsim.files.grid import Known
from umlsim.files.header import is_number, words
from umlsim.files.table import read_table

Table = str | os.PathLike[str] | pd.DataFrame

RATING_WORDS = ("mean", "average", "avg", "rating", "score", "similarity", "relatedness", "gold", "value")
NOT_RATING_WORDS = ("stdev", "std", "sd", "se", "var", "variance", "n", "id", "no", "index", "row", "unnamed")
ABSURD_SPREADS = 10
"""A rating is absurd this many times further from the median than the middle 80% of ratings are wide."""
ABSURD_SHOWN = 3


@dataclass(frozen=True)
class Ratings:
    pairs: pd.DataFrame
    """`a`, `b` and `rating`, for the pairs that have one."""
    columns: list[str]
    """The two columns of concepts that were used, and then those of ratings."""
    notes: list[str]


def read_ratings(
    ratings: Table, known: Known, columns: Sequence[str] | None = None, terms: Table | None = None
) -> Ratings:
    """`columns` are the two of concepts, then those to average. `terms` is for a file of ids."""
    wanted = list(columns or ())
    table = _as_text(ratings, known, wanted)
    if table.empty:
        raise fault(table, "it has no rows of ratings.")
    if len(wanted) == 1:
        raise fault(table, "name the two columns of concepts before those of ratings: --columns A,B,RATING")
    sides = pick_columns(table if wanted else _without_quantities(table, known), wanted[:2], 2, known)
    chosen = pick_columns(table, wanted[2:], len(wanted) - 2) if wanted[2:] else []
    rated_by, others = (chosen, []) if chosen else _rating_column(table, sides)
    if len({*sides, *rated_by}) < 2 + len(rated_by):
        raise fault(table, "a column is named twice. Name the two of concepts, then those of ratings.")
    for side in sides:
        concepts(table[side])

    mean_of = "the mean of " if len(rated_by) > 1 else ""
    notes = [f"Concepts are from the columns {_quoted(sides)}, ratings from {mean_of}{_quoted(rated_by)}."]
    if others:
        example = ",".join([*sides, *rated_by, *others])
        notes.append(f"Other numbers are in {_quoted(others)}. To average them: --columns {example}")
    values = {name: _rating_values(table[name], notes) for name in rated_by}
    pairs = pd.DataFrame(
        {"a": table[sides[0]], "b": table[sides[1]], "rating": pd.DataFrame(values).mean(axis=1)}
    )
    if terms is not None:
        notes += _put_terms(pairs, _as_text(terms, known, []), known)
    if unrated := int(pairs["rating"].isna().sum()):
        notes.append(f"Left out {unrated:,} of {len(pairs):,} rows, which have no rating.")
    pairs = pairs.dropna(subset="rating").reset_index(drop=True)
    pairs.attrs = dict(table.attrs)
    return Ratings(pairs, [*sides, *rated_by], notes)


def _quoted(names: Sequence[str]) -> str:
    return " and ".join(map(repr, names))


def _as_text(table: Table, known: Known, expect: Sequence[str]) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame):
        return read_table(Path(table), expect=(*RATING_WORDS, *expect), known=known)
    columns = {}
    for name, column in table.reset_index(drop=True).items():
        text = column.astype("str").fillna("")
        # Numeric ids turn into floats beside a missing value.
        columns[str(name)] = text.str.removesuffix(".0") if column.dtype.kind == "f" else text.str.strip()
    return pd.DataFrame(columns)


def _without_quantities(table: pd.DataFrame, known: Known) -> pd.DataFrame:
    """So that ratings are not taken for concepts where the vocabulary knows none of the file's."""
    kept = [n for n in table.columns if not _holds_quantities(table[n]) or any(map(known, sample(table[n])))]
    return table[kept] if len(kept) >= 2 else table


def _rating_column(table: pd.DataFrame, sides: Sequence[str]) -> tuple[list[str], list[str]]:
    """The column that most looks like ratings, and those that look as much so."""
    numeric = [name for name in table.columns if name not in sides and _holds_quantities(table[name])]
    plausible = [name for name in numeric if set(NOT_RATING_WORDS).isdisjoint(words(name))]
    options = [name for name in plausible if not set(RATING_WORDS).isdisjoint(words(name))] or plausible
    if len(options) > 1:
        options = [name for name in options if not _numbers_the_rows(table[name])] or options
    if not options:
        raise fault(
            table,
            "it needs two columns of concepts and one of ratings, and has "
            f"{', '.join(map(repr, table.columns[:50]))}. If they are there, name them: --columns A,B,RATING",
        )
    return options[:1], options[1:]


def _holds_quantities(column: "pd.Series[str]") -> bool:
    cells = [cell for cell in sample(column) if cell]
    long_ids = all(cell.isdecimal() and len(cell) > 5 for cell in cells)
    return sum(is_number(cell.lstrip("−")) for cell in cells) * 4 >= len(cells) and not long_ids


def _numbers_the_rows(column: "pd.Series[str]") -> bool:
    return bool((pd.to_numeric(column, errors="coerce").diff().iloc[1:] == 1).all())


def _rating_values(column: "pd.Series[str]", notes: list[str]) -> Scores:
    values = numbers(column)
    refuse(column, np.isinf(values), "should be a finite number.")
    given = np.sort(values[~np.isnan(values)])
    if not len(given):
        raise fault(column, f"the column {column.name!r} holds no ratings.")
    tail = -(-len(given) // 10)
    if len(given) >= 5 and (spread := given[-1 - tail] - given[tail]):
        absurd = np.abs(values - np.median(given)) > ABSURD_SPREADS * spread
        for row in np.flatnonzero(absurd)[:ABSURD_SHOWN]:
            notes.append(
                f"The rating {column.iloc[row]} in data row {row + 1}, column {column.name!r}, is absurd: "
                f"the others lie from {np.nanmin(values[~absurd]):g} to {np.nanmax(values[~absurd]):g}. "
                "It is kept, and ruins Pearson's r. Correct it or empty the cell."
            )
    return values


def _put_terms(pairs: pd.DataFrame, table: pd.DataFrame, known: Known) -> list[str]:
    """Replace the ids by terms: through the table's own columns of those ids, or else row for row."""
    ids = pd.concat([pairs["a"], pairs["b"]]).drop_duplicates()
    keyed = [name for name in table.columns if ids[ids != ""].isin(table[name]).any()]
    if not keyed or len(table.columns) < 2 * len(keyed[:2]):
        if len(table) != len(pairs):
            raise fault(
                table,
                f"its {len(table):,} rows do not line up with the {len(pairs):,} of the ratings. "
                "Give a row for each, or a file that has the ids beside the terms.",
            )
        pairs["a"], pairs["b"] = (table[name] for name in pick_columns(table, None, 2, known))
        return [f"Terms are from {table.attrs.get('source', 'the second table')}, row for row."]

    keys = pick_columns(table[keyed[:2]], None, len(keyed[:2]))
    names = pick_columns(table.drop(columns=keyed), None, len(keys), known)
    term_of = pd.concat(table.set_index(key)[name] for key, name in zip(keys, names, strict=True))
    found = pairs[["a", "b"]].apply(lambda side: side.map(term_of[~term_of.index.duplicated()]))
    if len(keys) == 2:  # one id can have stood for a brand in one pair and for its drug in another
        as_seen = table.drop_duplicates(keys).set_index(keys)[names]
        as_seen = as_seen.reindex(pd.MultiIndex.from_frame(pairs[["a", "b"]]))
        found = as_seen.set_axis(["a", "b"], axis=1).reset_index(drop=True).fillna(found)
    notes = [f"Terms are from {_quoted(names)} of {table.attrs.get('source', 'the second table')}, by id."]
    if lacking := int(found.isna().any(axis=1).sum()):
        notes.append(f"It lacks a term for {lacking:,} of the pairs, which keep their ids.")
    pairs[["a", "b"]] = found.fillna(pairs[["a", "b"]])
    return notes
