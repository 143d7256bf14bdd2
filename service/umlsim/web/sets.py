"""The routes for sets of concepts."""

from fastapi import APIRouter, Response
from pydantic import Field

from umlsim.client.aliases import Combine
from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.web import limits
from umlsim.web.answers import table
from umlsim.web.models import Model, Named, Note, Score, Table
from umlsim.web.parameters import Coded, Concepts, Sets
from umlsim.web.service import Service


class SetPairs(Coded):
    a: Sets
    b: Sets
    measure: str = DEFAULT_MEASURE
    combine: Combine = "bma"


class Ranking(Coded):
    query: Concepts
    sets: dict[str, Concepts] = Field(description="The members of each set, by its name.")
    measure: str = DEFAULT_MEASURE
    combine: Combine = "bma"
    k: int | None = 10


class SetScore(Model):
    score: Score
    note: Note


class SetScores(Table[SetScore]):
    combine: Combine


class RankedSet(Named):
    score: Score
    note: Note


class RankedSets(Table[RankedSet]):
    combine: Combine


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
        """`rows` has the `id`, `name`, `score` and `note` of the sets most like `query`."""
        limits.check(len(body.sets), limits.ITEMS, "sets")
        limits.check(
            len(body.query) * sum(map(len, body.sets.values())), limits.MEMBER_PAIRS, "pairs of members"
        )
        return await service.bulk(
            body.taxonomy,
            lambda chosen: table(
                chosen.rank_sets(
                    body.query, body.sets, body.measure, body.k, body.combine, source=body.source
                )
            ),
        )

    return router
