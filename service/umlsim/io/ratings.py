"""Pairs of concepts with what people thought of them, from a file or a DataFrame."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from umlsim.arrays.compiled import Scores
from umlsim.io.columns import column_named, concepts, fault, numbers, refuse, text_frame
from umlsim.io.grid import Known
from umlsim.io.reading import PAIRS
from umlsim.io.roles import Column, Role, assign, concept_role, named_columns, read_for
from umlsim.io.source import ColumnChoice, as_table_file
from umlsim_common.errors import InputError

PathOrFrame = str | os.PathLike[str] | pd.DataFrame


def _could_be_ratings(column: Column) -> bool:
    return column.is_numeric and not all(cell.isdecimal() and len(cell) > 5 for cell in column.cells)


RATING = Role(
    "rating",
    "mean|average|avg|ratings?|score|similarity|relatedness|gold|value|judge?ments?",
    never="stdev|std|sd|se|var|variance|n|count|id|no|index|row|unnamed|age|year|date|time",
    fits=_could_be_ratings,
    clues=[lambda found: [column for column in found if not column.numbers_the_rows]],
    repeats=True,
)
RATINGS = (*PAIRS, RATING)
MINI_MAYO = ["Physicians", "Coders", "CUI1", "CUI2", "TERM1", "TERM2"]
"""The header of a published set that has two panels. The physicians' is the default."""
OUTLIER_SPREADS = 10
"""An outlier is further from the median than this many times the range of the middle 80% of ratings."""
OUTLIERS_SHOWN = 3


@dataclass(frozen=True)
class Ratings:
    pairs: pd.DataFrame
    """`a`, `b` and `rating`, for the pairs that have one."""
    columns: list[str]
    """The two columns of concepts that were used, and then those of ratings."""
    notes: list[str]
    scores: dict[str, Scores]
    """The columns of scores that were asked for, row for row with `pairs`."""


def read_ratings(
    ratings: PathOrFrame,
    known: Known,
    columns: ColumnChoice | None = None,
    terms: PathOrFrame | None = None,
    scores: Sequence[str] = (),
) -> Ratings:
    """`columns` are the two of concepts, then those to average. `terms` is for a file of ids.

    `scores` names columns of scores made elsewhere, which are never taken for the ratings.
    """
    table, columns = _as_text(ratings, RATINGS, known, columns, scores)
    if table.empty:
        raise fault(table, "it has no rows of ratings.")
    score_names = [column_named(table, name) for name in scores]
    given_scores = {name: numbers(table[name]) for name in score_names}
    columns = named_columns(table, RATINGS, columns)  # by name, since dropping columns changes their numbers
    if twice := [name for names in columns.values() for name in names if name in given_scores]:
        raise fault(table, f"the column {twice[0]!r} cannot hold both scores and concepts or ratings.")
    table = table.drop(columns=list(given_scores))
    rating = replace(RATING, header="physicians") if list(table.columns) == MINI_MAYO else RATING
    found = assign(table, (*PAIRS, rating), known, columns)
    sides = found.names["concept"]
    rated_by = found.names["rating"]
    for side in found.columns("concept"):
        concepts(side)

    mean_of = "the mean of " if len(rated_by) > 1 else ""
    notes = [f"Concepts are from the columns {_quoted(sides)}, ratings from {mean_of}{_quoted(rated_by)}."]
    values = {name: _rating_values(table[name], notes) for name in rated_by}
    pairs = pd.DataFrame(
        {"a": table[sides[0]], "b": table[sides[1]], "rating": pd.DataFrame(values).mean(axis=1)}
    )
    if terms is not None:
        indexes = [given.index for given in (ratings, terms) if isinstance(given, pd.DataFrame)]
        in_one_order = len(indexes) < 2 or indexes[0].equals(indexes[1])
        notes += _replace_ids_by_terms(pairs, *_as_text(terms, PAIRS, known, None), known, in_one_order)
    if unrated := int(pairs["rating"].isna().sum()):
        notes.append(f"Left out {unrated:,} of {len(pairs):,} rows, which have no rating.")
    rated = pairs["rating"].notna().to_numpy()
    pairs = pairs[rated].reset_index(drop=True)
    pairs.attrs = dict(table.attrs)
    return Ratings(
        pairs, [*sides, *rated_by], notes, {name: some[rated] for name, some in given_scores.items()}
    )


def _quoted(names: Sequence[str]) -> str:
    return " and ".join(map(repr, names))


def _as_text(
    given: PathOrFrame,
    roles: Sequence[Role],
    known: Known,
    choice: ColumnChoice | None,
    scores: Sequence[str] = (),
) -> tuple[pd.DataFrame, ColumnChoice | None]:
    """The table, and the columns that were chosen with it or beside it."""
    if not isinstance(given, pd.DataFrame):
        file = as_table_file(given)
        file = replace(file, columns=choice or file.columns)
        if not scores:
            return read_for(file, roles, known), file.columns
        # With a role of their own, the scores do not make the right sheet's ratings look ambiguous.
        scores_role = Role("scores", "", repeats=True)
        chosen = _with_scores(file.columns, scores)
        return read_for(replace(file, columns=chosen), [*roles, scores_role], known), file.columns
    is_numbered = given.index.dtype.kind in "iuf"  # such an index must not be taken for ratings
    return text_frame(given.reset_index(drop=True) if is_numbered else given), choice


def _with_scores(choice: ColumnChoice | None, scores: Sequence[str]) -> ColumnChoice:
    if isinstance(choice, Mapping):
        return {**choice, "scores": list(scores)}
    chosen = choice.split(",") if isinstance(choice, str) else list(choice or ())
    return [*chosen, *(f"scores={name}" for name in scores)]


def _rating_values(column: "pd.Series[str]", notes: list[str]) -> Scores:
    values = numbers(column)
    refuse(column, np.isinf(values), "should be a finite number.")
    given = np.sort(values[~np.isnan(values)])
    if not len(given):
        raise fault(column, f"the column {column.name!r} holds no ratings.")
    tail = -(-len(given) // 10)
    if len(given) >= 5 and (spread := given[-1 - tail] - given[tail]):
        is_outlier = np.abs(values - np.median(given)) > OUTLIER_SPREADS * spread
        others = values[~is_outlier]
        for row in np.flatnonzero(is_outlier)[:OUTLIERS_SHOWN]:
            notes.append(
                f"The rating {column.iloc[row]} in data row {row + 1}, column {column.name!r}, is absurd: "
                f"the others lie from {np.nanmin(others):g} to {np.nanmax(others):g}. "
                "It is kept, and ruins Pearson's r. Correct it or empty the cell."
            )
    return values


def _replace_ids_by_terms(
    pairs: pd.DataFrame, table: pd.DataFrame, choice: ColumnChoice | None, known: Known, in_one_order: bool
) -> list[str]:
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
        if not in_one_order:
            raise InputError(
                "The ratings and the terms have different indexes, so it is unclear which rows go together. "
                "Pair them by label with terms.loc[ratings.index], or reset both indexes."
            )
        pairs["a"], pairs["b"] = assign(table, PAIRS, known, choice).columns("concept")
        return [f"Terms are from {table.attrs.get('source', 'the second table')}, row for row."]

    sides = [concept_role(len(keyed[:2]))]
    keys = assign(table[keyed[:2]], sides, None).names["concept"]
    names = assign(table.drop(columns=keyed), sides, known, choice).names["concept"]
    term_of = pd.concat(table.set_index(key)[name] for key, name in zip(keys, names, strict=True))
    found = pairs[["a", "b"]].apply(lambda side: side.map(term_of[~term_of.index.duplicated()]))
    if len(keys) == 2:  # One id may stand for a brand name in one pair and for the generic drug in another.
        as_seen = table.drop_duplicates(keys).set_index(keys)[names]
        as_seen = as_seen.reindex(pd.MultiIndex.from_frame(pairs[["a", "b"]]))
        found = as_seen.set_axis(["a", "b"], axis=1).reset_index(drop=True).fillna(found)
    notes = [f"Terms are from {_quoted(names)} of {table.attrs.get('source', 'the second table')}, by id."]
    if lacking := int(found.isna().any(axis=1).sum()):
        notes.append(f"It lacks a term for {lacking:,} of the pairs, which keep their ids.")
    pairs[["a", "b"]] = found.fillna(pairs[["a", "b"]])
    return notes
