"""The routes that explain two sets, score all sets against all, and find groups."""

from typing import Literal

from fastapi import Response
from pydantic import Field

from umlsim.client.aliases import Combine, RankCombine
from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.taxonomy import Taxonomy
from umlsim.io.writing import as_json
from umlsim.web import limits
from umlsim.web.answers import answer, picture, square, table
from umlsim.web.models import FromTaxonomy, Note, RowSet, Score, Shape
from umlsim.web.parameters import Coded, Collection, Concepts, NameOfStored
from umlsim.web.routing import RouteGroup
from umlsim.web.sets import MANY_SETS, size_of

ONE_SET = "The members, or a stored set's id, name or gene symbol."
ONLY = "Use only the sets with these ids, names or gene symbols."

routes = RouteGroup("sets")


class TwoSets(Coded):
    a: Concepts | NameOfStored = Field(description=ONE_SET)
    b: Concepts | NameOfStored = Field(description=ONE_SET)
    against: Collection | None = Field(None, description="The collection that has `b`.")
    within: Collection | None = Field(None, description="The collection that has `a`.")
    measure: str | None = Field(None, description="By default `lin`.")
    combine: RankCombine | None = Field(None, description="By default, as for `rank_sets`.")
    svg: bool = Field(False, description="Include the picture.")


class AllSets(Coded):
    sets: Collection = Field(description=MANY_SETS)
    against: Collection | None = Field(None, description="Other sets, for the columns.")
    only: list[str] | None = Field(None, description=ONLY)
    measure: str = DEFAULT_MEASURE
    combine: Combine = "bma"
    k: int | None = Field(None, description="Give only each set's nearest, as a table.")
    above: float | None = Field(None, description="Give only the pairs closer than this, as a table.")
    labels: Literal["id", "name"] = "id"


class Items(Coded):
    items: Concepts | Collection = Field(description=f"A list of concepts. Or sets. {MANY_SETS}")
    only: list[str] | None = Field(None, description=ONLY)
    measure: str = DEFAULT_MEASURE
    combine: Combine = "bma"
    groups: int | None = Field(None, description="By default, the number with the best silhouette.")
    above: float | None = Field(None, description="Join groups while they are closer than this.")
    linkage: Literal["average", "complete", "single"] = "average"
    p_values: list[float | None] | None = Field(None, description="The least in a group represents it.")
    svg: bool = Field(False, description="Include the heat map.")


class SetName(Shape):
    id: str | None
    """Null for a list of members."""
    name: str


class MemberMatch(Shape):
    side: Literal["a", "b"]
    id: str | None
    name: str
    status: Literal["matched", "unmatched", "excluded", "unknown"]
    match_id: str | None
    """Its best match in the other set. For an excluded member, one that contradicts it."""
    match_name: str | None
    ancestor_id: str | None
    ancestor_name: str | None
    score: Score
    contribution: Score
    """The contributions add up to the sets' score."""
    frequency: float | None
    note: Note


class SetsExplained(RowSet[MemberMatch]):
    a: SetName
    b: SetName
    combine: RankCombine
    score: Score
    note: Note
    svg: str | None = None


class SetSquare(FromTaxonomy):
    rows: list[str]
    columns: list[str]
    scores: list[list[Score]]
    combine: Combine
    notes: list[str]


class SetCell(Shape):
    a: str
    b: str
    rank: int | None = None
    score: Score


class SetCells(RowSet[SetCell]):
    combine: Combine


class Grouped(Shape):
    id: str
    name: str
    group: int | None
    """From 1 for the largest. Null for an item with no score."""
    representative_id: str | None
    representative_name: str | None
    score: Score
    """Against the representative."""
    note: Note


class Groups(RowSet[Grouped]):
    combine: Combine | None = None
    svg: str | None = None


def _count(taxonomy: Taxonomy, given: Concepts | Collection, only: list[str] | None = None) -> int:
    """How many concepts or sets a request names."""
    if only is not None:
        return len(only)
    return len(given) if isinstance(given, list) else size_of(taxonomy, given)[0]


@routes.bulk("/explain_sets", SetsExplained)
def explain_sets(taxonomy: Taxonomy, body: TwoSets) -> Response:
    """Why two sets have their score. `rows` has each member's best match and what it contributes."""
    why = taxonomy.explain_sets(**body.arguments("svg"))
    return answer(why.as_dict() | picture(why, body.svg))


@routes.bulk("/set_matrix", SetSquare | SetCells)
def set_matrix(taxonomy: Taxonomy, body: AllSets) -> Response:
    """Every set against every other: a square or, with `k` or `above`, a table."""
    rows = _count(taxonomy, body.sets, body.only)
    columns = rows if body.against is None else _count(taxonomy, body.against)
    if body.k is None:
        limits.check(rows * columns, limits.SCORES, "cells")
    else:
        limits.check(rows * columns, limits.COMPARISONS, "pairs of sets")
        limits.check(rows * min(body.k, columns), limits.ITEMS, "rows")
    frame = taxonomy.set_matrix(**body.arguments())
    return square(frame) if body.k is None and body.above is None else table(frame)


@routes.bulk("/cluster", Groups)
def cluster(taxonomy: Taxonomy, body: Items) -> Response:
    """`rows` has each concept's or set's group, and the group's representative."""
    limits.check(_count(taxonomy, body.items, body.only) ** 2, limits.SCORES, "cells")
    found = taxonomy.cluster(**body.arguments("svg"))
    return answer({**found.provenance, **picture(found, body.svg)}, rows=as_json(found.groups))
