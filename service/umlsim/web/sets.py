"""The routes for sets of concepts."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from umlsim.client.aliases import Combine, RankCombine
from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.taxonomy import Taxonomy
from umlsim.io.sets import StoredName
from umlsim.web import limits
from umlsim.web.answers import table
from umlsim.web.models import Model, Note, Score, Table
from umlsim.web.parameters import Coded, Concepts, Sets, TaxonomyName
from umlsim.web.service import Service


class SetPairs(Coded):
    a: Sets
    b: Sets
    measure: str = DEFAULT_MEASURE
    combine: Combine = "bma"


class Ranking(Coded):
    query: Concepts | dict[str, Concepts] | str = Field(
        description="One set's members; many sets' members by id; or the name of a stored collection or set."
    )
    sets: dict[str, Concepts] | str = Field(
        description="The members of each set by its id, or the name of a stored collection."
    )
    measure: str | None = Field(None, description="By default `lin`.")
    combine: RankCombine | None = Field(
        None, description="By default `likelihood` for HPO's annotations with no measure, or else `bma`."
    )
    k: int | None = 10


class SetScore(Model):
    score: Score
    note: Note


class SetScores(Table[SetScore]):
    combine: Combine


class RankedSet(Model):
    query: str
    rank: int
    id: str | None
    """Null in the one row of a query that nothing could be ranked for."""
    name: str | None
    score: Score
    note: Note


class RankedSets(Table[RankedSet]):
    combine: RankCombine


class Member(Model):
    set: str
    set_name: str
    id: str | None
    """Null if the member names no single concept."""
    name: str | None
    frequency: float | None
    excluded: bool
    note: Note


def _size(chosen: Taxonomy, sets: Concepts | dict[str, Concepts] | str) -> tuple[int, int]:
    """How many sets and members a request names."""
    if isinstance(sets, list):
        return 1, len(sets)
    if isinstance(sets, dict):
        return len(sets), sum(map(len, sets.values()))
    stored = chosen.registered("sets").set_index("name")
    if sets not in stored.index:  # Either one stored set, or an error that the client will report.
        return 1, 1
    return int(stored["sets"][sets]), int(stored["members"][sets])


def _rank(chosen: Taxonomy, body: Ranking) -> Response:
    queries, query_members = _size(chosen, body.query)
    sets, members = _size(chosen, body.sets)
    limits.check(sets, limits.ITEMS, "sets")
    limits.check(queries * min(body.k or sets, sets), limits.ITEMS, "rows")
    if isinstance(body.sets, dict):  # stored sets are bounded by the time limit alone
        limits.check(query_members * members, limits.MEMBER_PAIRS, "pairs of members")
    query = StoredName(body.query) if isinstance(body.query, str) else body.query
    ranked = StoredName(body.sets) if isinstance(body.sets, str) else body.sets
    return table(chosen.rank_sets(query, ranked, body.measure, body.k, body.combine, source=body.source))


def set_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["sets"])

    @router.post("/score_sets", response_model=SetScores)
    async def score_sets(body: SetPairs) -> Response:
        """`rows` has a `score` and `note` for each pair of sets."""
        limits.check(max(len(body.a), len(body.b)), limits.ITEMS, "pairs of sets")
        member_pairs = sum(len(a) * len(b) for a, b in zip(body.a, body.b, strict=False))
        limits.check(member_pairs, limits.MEMBER_PAIRS, "pairs of members")
        return await service.bulk(
            body.taxonomy,
            lambda chosen: table(
                chosen.score_sets(body.a, body.b, body.measure, body.combine, source=body.source)
            ),
        )

    @router.post("/rank_sets", response_model=RankedSets)
    async def rank_sets(body: Ranking) -> Response:
        """`rows` has the best sets for each query, such as diseases for patients. For research only."""
        return await service.bulk(body.taxonomy, lambda chosen: _rank(chosen, body))

    @router.get("/members", response_model=Table[Member])
    async def members(
        collection: Annotated[str, Query(max_length=limits.TEXT, description="A stored collection.")],
        set: Annotated[
            str | None, Query(max_length=limits.TEXT, description="One set's id, name or gene symbol.")
        ] = None,
        taxonomy: TaxonomyName = None,
    ) -> Response:
        """`rows` has the members of a stored collection, or of one of its sets."""

        def listed(chosen: Taxonomy) -> Response:
            if set is None:
                limits.check(_size(chosen, collection)[1], limits.ITEMS, "rows")
            return table(chosen.members(StoredName(collection), set))

        return await service.bulk(taxonomy, listed)

    return router
