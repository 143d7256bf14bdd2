"""The routes that score."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import ConfigDict, Field

from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.measures import parse_measure
from umlsim.client.taxonomy import Taxonomy
from umlsim.web import limits, parameters
from umlsim.web.answers import answer, square, table, with_names
from umlsim.web.models import Model, Named, Note, Release, Score, Table
from umlsim.web.parameters import Concept, Measure, TaxonomyName
from umlsim.web.service import Service
from umlsim.web.standings import by_hierarchy


class Pair(Model):
    a: str | None
    """As it was sent."""
    b: str | None
    a_id: str | None
    """The concept that was scored. Null if the text names none."""
    a_name: str | None = None
    b_id: str | None
    b_name: str | None = None
    note: Note


class Similarity(Pair, Release):
    score: Score


class ScoredPair(Pair):
    """A pair, with its score under the name of each measure."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Score] = Field(init=False)


class ScoredPairs(Table[ScoredPair]):
    summary: str
    """How many pairs were scored."""


class Cell(Model):
    a: str | None
    b: str | None
    score: Score


class SquareMatrix(Table[str | None]):
    columns: list[str | None]
    scores: list[list[Score]]
    """A list for each of `rows`, with a score for each of `columns`."""


class Neighbour(Named):
    score: Score
    sense: str | None = None
    """Where the text names several concepts, the id of the one that this neighbour is closest to."""


class Nearest(Table[Neighbour]):
    concepts: list[Named]
    """What the text named."""


class NeighbourPair(Model):
    a_id: str
    a_name: str | None = None
    b_id: str
    b_name: str | None = None
    rank: int
    score: Score


def scoring_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["scoring"])

    @router.get("/similarity", response_model=Similarity)
    async def similarity(
        a: Concept, b: Concept, measure: Measure = DEFAULT_MEASURE, taxonomy: TaxonomyName = None
    ) -> Response:
        """One pair's `score`, with `a_id`, `b_id` and `note`. An unknown concept is an error."""

        return await service.single(
            taxonomy, lambda chosen: answer(chosen.score_pair(a, b, measure)), measure, queries=False
        )

    @router.post("/score", response_model=ScoredPairs)
    async def score(body: parameters.Pairs) -> Response:
        """`rows` has each pair's `a`, `b`, `a_id`, `b_id`, its score by each measure, and `note`."""
        limits.check(max(len(body.a), len(body.b)), limits.ITEMS, "pairs")
        limits.check(len(body.measures), limits.MEASURES, "measures")
        limits.check(len(body.a) * len(body.measures), limits.SCORES, "scores")

        def work(chosen: Taxonomy) -> Response:
            frame = chosen.score(body.a, body.b, body.measures, source=body.source)
            return table(with_names(chosen, frame, body.names))

        return await service.bulk(body.taxonomy, work)

    @router.post("/matrix", response_model=SquareMatrix | Table[Cell])
    async def matrix(body: parameters.Matrix) -> Response:
        """`rows`, `columns` and `scores`. With `above`, `rows` has each cell's `a`, `b` and `score`."""
        shape = len(body.rows), len(body.rows if body.columns is None else body.columns)
        limits.check(max(shape), limits.ITEMS, "rows or columns")
        limits.check(shape[0] * shape[1], limits.SCORES, "cells")

        def work(chosen: Taxonomy) -> Response:
            frame = chosen.matrix(body.rows, body.columns, body.measure, above=body.above, source=body.source)
            return square(frame) if body.above is None else table(frame)

        return await service.bulk(body.taxonomy, work)

    @router.post("/nearest", response_model=Nearest)
    async def nearest_among(body: parameters.Neighbours) -> Response:
        """The exact `k` closest concepts, among more `candidates` than a URL can hold."""
        options = body.options()

        def work(chosen: Taxonomy) -> Response:
            found = chosen.nearest(body.concept, **options)
            limits.check(len(found), limits.ITEMS, "neighbours")
            return table(found)

        return await service.single(body.taxonomy, work, body.measure)

    @router.get("/nearest", response_model=Nearest)
    async def nearest(query: Annotated[parameters.NeighboursQuery, Query()]) -> Response:
        """The exact `k` closest concepts."""
        return await nearest_among(query)

    @router.post("/nearest_all", response_model=Table[NeighbourPair])
    async def nearest_all(body: parameters.AllNeighbours) -> Response:
        """`rows` has the `a_id`, `b_id`, `rank` and `score` of every concept's neighbours."""
        options = body.options()

        def work(chosen: Taxonomy) -> Response:
            # The search skips most pairs for the hierarchy's measures, but not for upath.
            prunes = by_hierarchy(body.measure) and parse_measure(body.measure).name != "upath"
            max_pairs = None if prunes else limits.COMPARISONS
            frame = chosen.nearest_all(**options, max_rows=limits.ITEMS, max_pairs=max_pairs)
            return table(with_names(chosen, frame, body.names))

        return await service.bulk(body.taxonomy, work)

    return router
