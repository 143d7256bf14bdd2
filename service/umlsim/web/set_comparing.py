"""The routes that explain two sets, score all sets against all, and find groups."""

from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from umlsim.client.aliases import Combine, RankCombine
from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.taxonomy import Taxonomy
from umlsim.io.sets import StoredName
from umlsim.io.writing import as_json
from umlsim.web import limits
from umlsim.web.answers import answer, square, table
from umlsim.web.models import Model, Note, Release, Score, Table
from umlsim.web.parameters import Coded, Concepts
from umlsim.web.service import Service

MANY_SETS = "The members of each set by its id, or the name of a stored collection."
ONE_SET = "The members, or a stored set's id, name or gene symbol."
ONLY = "Use only the sets with these ids, names or gene symbols."


class TwoSets(Coded):
    a: Concepts | str = Field(description=ONE_SET)
    b: Concepts | str = Field(description=ONE_SET)
    against: dict[str, Concepts] | str | None = Field(None, description="The collection that has `b`.")
    within: dict[str, Concepts] | str | None = Field(None, description="The collection that has `a`.")
    measure: str | None = Field(None, description="By default `lin`.")
    combine: RankCombine | None = Field(None, description="By default, as for `rank_sets`.")
    svg: bool = Field(False, description="Include the picture.")


class AllSets(Coded):
    sets: dict[str, Concepts] | str = Field(description=MANY_SETS)
    against: dict[str, Concepts] | str | None = Field(None, description="Other sets, for the columns.")
    only: list[str] | None = Field(None, description=ONLY)
    measure: str = DEFAULT_MEASURE
    combine: Combine = "bma"
    k: int | None = Field(None, description="Give only each set's nearest, as a table.")
    above: float | None = Field(None, description="Give only the pairs closer than this, as a table.")
    labels: Literal["id", "name"] = "id"


class Items(Coded):
    items: Concepts | dict[str, Concepts] | str = Field(
        description=f"A list of concepts. Or sets. {MANY_SETS}"
    )
    only: list[str] | None = Field(None, description=ONLY)
    measure: str = DEFAULT_MEASURE
    combine: Combine = "bma"
    groups: int | None = Field(None, description="By default, the number with the best silhouette.")
    above: float | None = Field(None, description="Join groups while they are closer than this.")
    linkage: Literal["average", "complete", "single"] = "average"
    p_values: list[float | None] | None = Field(None, description="The least in a group represents it.")
    svg: bool = Field(False, description="Include the heat map.")


class SetName(Model):
    id: str | None
    """Null for a list of members."""
    name: str


class MemberMatch(Model):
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


class SetsExplained(Table[MemberMatch]):
    a: SetName
    b: SetName
    combine: RankCombine
    score: Score
    note: Note
    svg: str | None = None


class SetSquare(Release):
    rows: list[str]
    columns: list[str]
    scores: list[list[Score]]
    combine: Combine
    notes: list[str]


class SetCell(Model):
    a: str
    b: str
    rank: int | None = None
    score: Score


class SetCells(Table[SetCell]):
    combine: Combine


class Grouped(Model):
    id: str
    name: str
    group: int | None
    """From 1 for the largest. Null for an item with no score."""
    representative_id: str | None
    representative_name: str | None
    score: Score
    """Against the representative."""
    note: Note


class Groups(Table[Grouped]):
    combine: Combine | None = None
    svg: str | None = None


def _as_stored_name(given: Any) -> Any:
    return StoredName(given) if isinstance(given, str) else given


def _count(chosen: Taxonomy, given: Concepts | dict[str, Concepts] | str) -> int:
    """How many items a request names. The client refuses an unknown collection."""
    if not isinstance(given, str):
        return len(given)
    return int(chosen.registered("sets").set_index("name")["sets"].get(given, 0))


def _explain(chosen: Taxonomy, body: TwoSets) -> Response:
    why = chosen.explain_sets(
        _as_stored_name(body.a),
        _as_stored_name(body.b),
        body.measure,
        body.combine,
        against=_as_stored_name(body.against),
        within=_as_stored_name(body.within),
        source=body.source,
    )
    return answer(why.as_dict() | ({"svg": why.draw().decode()} if body.svg else {}))


def _matrix(chosen: Taxonomy, body: AllSets) -> Response:
    rows = _count(chosen, body.sets if body.only is None else list(body.only))
    columns = rows if body.against is None else _count(chosen, body.against)
    if body.k is None:
        limits.check(rows * columns, limits.SCORES, "cells")
    else:
        limits.check(rows * columns, limits.COMPARISONS, "pairs of sets")
        limits.check(rows * min(body.k, columns), limits.ITEMS, "rows")
    frame = chosen.set_matrix(
        _as_stored_name(body.sets),
        against=_as_stored_name(body.against),
        **body.model_dump(exclude={"taxonomy", "sets", "against"}),
    )
    return square(frame) if body.k is None and body.above is None else table(frame)


def _cluster(chosen: Taxonomy, body: Items) -> Response:
    limits.check(
        _count(chosen, body.items if body.only is None else list(body.only)) ** 2, limits.SCORES, "cells"
    )
    found = chosen.cluster(
        _as_stored_name(body.items), **body.model_dump(exclude={"taxonomy", "items", "svg"})
    )
    picture = {"svg": found.draw().decode()} if body.svg else {}
    return answer({**found.provenance, **picture}, rows=as_json(found.groups))


def set_comparing_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["sets"])

    @router.post("/explain_sets", response_model=SetsExplained)
    async def explain_sets(body: TwoSets) -> Response:
        """Why two sets have their score. `rows` has each member's best match and what it contributes."""
        return await service.bulk(body.taxonomy, lambda chosen: _explain(chosen, body))

    @router.post("/set_matrix", response_model=SetSquare | SetCells)
    async def set_matrix(body: AllSets) -> Response:
        """Every set against every other: a square or, with `k` or `above`, a table."""
        return await service.bulk(body.taxonomy, lambda chosen: _matrix(chosen, body))

    @router.post("/cluster", response_model=Groups)
    async def cluster(body: Items) -> Response:
        """`rows` has each concept's or set's group, and the group's representative."""
        return await service.bulk(body.taxonomy, lambda chosen: _cluster(chosen, body))

    return router
