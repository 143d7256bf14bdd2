"""The routes that score."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Response

from umlsim.client.taxonomy import Taxonomy
from umlsim.explanation.explain import pair_note
from umlsim.measures.hierarchy.scorers import AnyDirectionScorer
from umlsim.measures.registry import DEFAULT_MEASURE
from umlsim.scoring.nearest import Among, NeighboursJob
from umlsim.scoring.single import best_pair
from umlsim.web import limits, parameters
from umlsim.web.answers import answer, square, table
from umlsim.web.parameters import Concept, Measure, TaxonomyName
from umlsim.web.service import Service
from umlsim.web.standings import by_hierarchy


def scoring_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["scoring"])

    @router.get("/similarity")
    async def similarity(
        a: Concept, b: Concept, measure: Measure = DEFAULT_MEASURE, taxonomy: TaxonomyName = None
    ) -> Response:
        """One pair's `score`, with `a_id`, `b_id` and `note`. An unknown concept is an error."""

        def work(chosen: Taxonomy) -> Response:
            engine = chosen._engine
            _, x, y, score = best_pair(engine, a, b, measure)
            a_id, b_id = engine.vocabulary.ids_of(np.array([x, y])).to_pylist()
            note = pair_note(engine, a, b, measure, score)
            pair = {"score": score, "a": a, "b": b, "a_id": a_id, "b_id": b_id, "note": note}
            return answer(pair | engine.provenance([measure]))

        return await service.single(taxonomy, work, measure, queries=False)

    @router.post("/score")
    async def score(body: parameters.Pairs) -> Response:
        """`rows` has each pair's `a`, `b`, `a_id`, `b_id`, its score by each measure, and `note`."""
        limits.check(max(len(body.a), len(body.b)), limits.ITEMS, "pairs")
        limits.check(len(body.measures), limits.MEASURES, "measures")
        limits.check(len(body.a) * len(body.measures), limits.SCORES, "scores")
        return await service.bulk(
            body.taxonomy,
            lambda chosen: table(chosen.score(body.a, body.b, body.measures, source=body.source)),
        )

    @router.post("/matrix")
    async def matrix(body: parameters.Matrix) -> Response:
        """`rows`, `columns` and `scores`. With `above`, `rows` has each cell's `a`, `b` and `score`."""
        shape = len(body.rows), len(body.rows if body.columns is None else body.columns)
        limits.check(max(shape), limits.ITEMS, "rows or columns")
        limits.check(shape[0] * shape[1], limits.SCORES, "cells")

        def work(chosen: Taxonomy) -> Response:
            frame = chosen.matrix(body.rows, body.columns, body.measure, above=body.above, source=body.source)
            return square(frame) if body.above is None else table(frame)

        return await service.bulk(body.taxonomy, work)

    @router.get("/nearest")
    async def nearest(query: Annotated[parameters.Neighbours, Query()]) -> Response:
        """`rows` has the `id`, `name` and `score` of the exact `k` closest concepts."""
        options = query.options()

        def work(chosen: Taxonomy) -> Response:
            found = chosen.nearest(query.concept, **options)
            limits.check(len(found), limits.ITEMS, "neighbours")
            return table(found)

        return await service.single(query.taxonomy, work, query.measure)

    @router.post("/nearest")
    async def nearest_among(body: parameters.Neighbours) -> Response:
        """The same, for more `candidates` than an address can hold."""
        return await nearest(body)

    @router.post("/nearest_all")
    async def nearest_all(body: parameters.Neighbourhood) -> Response:
        """`rows` has the `a_id`, `b_id`, `rank` and `score` of every concept's neighbours."""
        body.check()

        def work(chosen: Taxonomy) -> Response:
            among = Among(body.under, body.semantic_type, body.candidates)
            job = NeighboursJob(chosen._engine, body.measure, body.k, among, body.above)
            count = len(job.queries)
            limits.check(count * (job.k or 0), limits.ITEMS, "neighbours")
            if not by_hierarchy(body.measure) or isinstance(job.scorer, AnyDirectionScorer):
                limits.check(count**2, limits.COMPARISONS, "pairs to compare")
            return table(job.frame(job.whole(limits.ITEMS)))

        return await service.bulk(body.taxonomy, work)

    @router.post("/score_sets")
    async def score_sets(body: parameters.SetPairs) -> Response:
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

    @router.post("/rank_sets")
    async def rank_sets(body: parameters.Ranking) -> Response:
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
