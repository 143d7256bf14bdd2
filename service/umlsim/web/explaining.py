"""The routes that show why, on which the explorer is built."""

import random
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response

from umlsim.client.taxonomy import Taxonomy
from umlsim.explanation.picture.formats import MEDIA_TYPES
from umlsim.measures.registry import DEFAULT_MEASURE
from umlsim.scoring.engine import Engine
from umlsim.web import limits
from umlsim.web.answers import answer
from umlsim.web.concepts import in_brief
from umlsim.web.parameters import Concept, Measure, TaxonomyName
from umlsim.web.service import Service
from umlsim.web.standings import RANDOM_PAIRS, by_hierarchy
from umlsim_cypher.browser import browser_link, pair_query

EXAMPLE_RANK = 40
"""An example's second concept is this near to its first: related, yet far enough off to have a path."""


def _senses(engine: Engine, text: str) -> list[dict[str, Any]]:
    """What an ambiguous text may mean."""
    senses = engine.lexicon.senses_of_one(text)
    return in_brief(engine, senses.spread()[1]) if senses.ambiguous else []


def explaining_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["explaining"])

    @router.get("/explain")
    async def explain(
        a: Concept,
        b: Concept,
        measure: Measure = DEFAULT_MEASURE,
        taxonomy: TaxonomyName = None,
        svg: Annotated[bool, Query(description="Include the picture, without its caption.")] = False,
        name_all: bool = False,
    ) -> Response:
        """A score's evidence, the `senses` of an ambiguous term, the `cypher`, and a `browser` link."""

        def work(chosen: Taxonomy) -> Response:
            why = chosen.explain(a, b, measure)
            engine = chosen._engine
            cypher = (
                pair_query(engine.snapshot.name, why.a.id, why.b.id)
                if why.a.id and why.b.id and why.lcs
                else None
            )
            extras = {
                "senses": {"a": _senses(engine, a), "b": _senses(engine, b)},
                "cypher": cypher,
                "browser": cypher and browser_link(chosen.graph, cypher),
            }
            picture = {"svg": why.draw(name_all=name_all, caption=False).decode()} if svg else {}
            return answer(why.as_dict() | extras | picture)

        return await service.single(taxonomy, work, measure)

    @router.get(
        "/picture",
        response_class=Response,
        responses={200: {"content": {kind: {} for kind in MEDIA_TYPES.values()}}},
    )
    async def picture(
        a: Concept,
        b: Concept,
        measure: Measure = DEFAULT_MEASURE,
        taxonomy: TaxonomyName = None,
        format: Literal["svg", "png", "pdf"] = "svg",
        name_all: bool = False,
    ) -> Response:
        """The picture of a pair, with the working as its caption."""

        def work(chosen: Taxonomy) -> Response:
            drawn = chosen.explain(a, b, measure).draw(format, name_all=name_all)
            return Response(drawn, media_type=MEDIA_TYPES[format])

        return await service.single(taxonomy, work, measure)

    @router.get("/standings")
    async def standings(
        a: Concept,
        b: Concept,
        measure: Annotated[list[str], Query(max_length=limits.MEASURES, description="Repeat it for more.")],
        taxonomy: TaxonomyName = None,
        cheap_only: Annotated[bool, Query(description="Leave `idle` what takes minutes to prepare.")] = False,
    ) -> Response:
        """`rows` has each measure's `score`, and its `percentile` among random pairs.

        Its `state` is `ready`, `unavailable` with the reason in `note`, or `preparing`: ask again.
        """

        def work(chosen: Taxonomy) -> Response:
            rows = service.samples.standings(chosen._engine, a, b, measure, cheap_only)
            return answer({"rows": rows, "random_pairs": RANDOM_PAIRS})

        return await service.single(taxonomy, work, min(measure, key=by_hierarchy), queries=False)

    @router.get("/example")
    async def example(taxonomy: TaxonomyName = None) -> Response:
        """A random concept `a`, and a related one `b`."""

        def work(chosen: Taxonomy) -> Response:
            engine = chosen._engine
            a = engine.vocabulary.ids[random.choice(engine.snapshot.ancestry.concept)].as_py()
            return answer({"a": a, "b": [a, *chosen.nearest(a, k=EXAMPLE_RANK)["id"]][-1]})

        return await service.single(taxonomy, work)

    return router
