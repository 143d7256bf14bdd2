"""The routes that show why, on which the explorer is built."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response

from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.taxonomy import Taxonomy
from umlsim.web import limits
from umlsim.web.answers import answer, table
from umlsim.web.concepts import Sense, in_brief
from umlsim.web.models import Model, Note, Release, Score, Table
from umlsim.web.parameters import Concept, Measure, Measures, TaxonomyName
from umlsim.web.service import Service
from umlsim.web.standings import by_hierarchy

MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
EXAMPLE_RANK = 40
"""The neighbour rank of an example's second concept: related to the first, but with a path to show."""

StoredSet = Annotated[str, Query(max_length=limits.TEXT, description="A set's id, name or gene symbol.")]
Collection = Annotated[str, Query(max_length=limits.TEXT, description="A stored collection's name.")]


class Node(Model):
    id: str | None
    """Null for free text."""
    name: str
    depth: int | None
    """The number of concepts on the longest chain from the root. Null outside the taxonomy."""
    mindepth: int | None
    """The same, on the shortest chain."""
    ic: Score
    parents: list[str]


class Contribution(Model):
    text: str
    contribution: Score


class PairSenses(Model):
    """What each text may mean. Empty unless it is ambiguous."""

    a: list[Sense]
    b: list[Sense]


class Explanation(Release):
    a: Node
    b: Node
    measure: str
    """With every option in force."""
    score: Score
    note: Note
    working: str
    """The formula with the numbers filled in."""
    facts: dict[str, Score]
    shared: list[Contribution]
    """The phrases, words or concepts that the two share, largest weight first."""
    lcs: list[str]
    """The id of every least common subsumer, deepest first."""
    meeting: str | None
    """The id of the common ancestor that the measure uses."""
    path: list[str]
    ancestors: list[Node]
    """Both concepts and all above them. It names each id of `lcs`, `meeting` and `path`."""
    senses: PairSenses
    cypher: str | None
    """A query that draws the pair in Neo4j Browser."""
    browser: str | None
    """A link that opens Browser with that query."""
    svg: str | None = None


class Percentile(Model):
    measure: str
    score: Score
    percentile: float | None
    """The percentage of random pairs that are less close."""
    tied: float | None
    """The percentage of random pairs that have the same score."""
    note: Note


class Percentiles(Table[Percentile]):
    random_pairs: int


class Standing(Percentile):
    state: Literal["ready", "preparing", "unavailable", "idle"]


class Standings(Table[Standing]):
    random_pairs: int


class RandomScores(Release):
    scores: list[Score]
    """The closest is last."""


class BrowserQuery(Release):
    cypher: str
    browser: str
    """A link that opens Neo4j Browser with that query."""


class Example(Release):
    a: str
    a_name: str
    b: str
    b_name: str


def _senses(taxonomy: Taxonomy, text: str) -> list[dict[str, Any]]:
    """What an ambiguous text may mean."""
    is_ambiguous = taxonomy.knows(text) and len(taxonomy.senses(text)) > 1
    return in_brief(taxonomy, text) if is_ambiguous else []


def explaining_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["explaining"])

    @router.get("/explain", response_model=Explanation)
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
            cypher = chosen.pair_query(why.a.id, why.b.id) if why.a.id and why.b.id and why.lcs else None
            extras = {
                "senses": {"a": _senses(chosen, a), "b": _senses(chosen, b)},
                "cypher": cypher,
                "browser": cypher and service.db.browser_link(cypher),
                "measures": [why.measure],
            }
            picture = {"svg": why.draw(name_all=name_all, caption=False).decode()} if svg else {}
            return answer(why.as_dict() | extras | picture)

        return await service.single(taxonomy, work, measure)

    @router.get(
        "/picture",
        response_class=Response,
        responses={
            200: {
                "content": {
                    kind: {"schema": {"type": "string", "format": "binary"}} for kind in MEDIA_TYPES.values()
                }
            }
        },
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

    @router.get("/percentiles", response_model=Percentiles)
    async def percentiles(
        a: Concept, b: Concept, measure: Measures, taxonomy: TaxonomyName = None
    ) -> Response:
        """Each measure's score of a pair, and where it stands among those of random pairs."""
        slowest = min(measure, key=by_hierarchy)
        return await service.single(
            taxonomy, lambda chosen: table(chosen.percentiles(a, b, measure)), slowest, queries=False
        )

    @router.get("/standings", response_model=Standings)
    async def standings(
        a: Concept,
        b: Concept,
        measure: Measures,
        taxonomy: TaxonomyName = None,
        cheap_only: Annotated[bool, Query(description="Leave `idle` what takes minutes to prepare.")] = False,
    ) -> Response:
        """As `percentiles`, but it does not wait for a measure whose first use is slow.

        Each row's `state` is `ready`, `unavailable` with the reason in `note`, or `preparing`: ask again.
        """

        def work(chosen: Taxonomy) -> Response:
            return answer(service.samples.standings(chosen, a, b, measure, cheap_only))

        return await service.single(taxonomy, work, min(measure, key=by_hierarchy), queries=False)

    @router.get("/random_scores", response_model=RandomScores)
    async def random_scores(measure: Measure = DEFAULT_MEASURE, taxonomy: TaxonomyName = None) -> Response:
        """The scores of the random pairs that `percentiles` compares with."""

        def work(chosen: Taxonomy) -> Response:
            return answer(chosen.provenance(measure) | {"scores": chosen.random_scores(measure).tolist()})

        return await service.single(taxonomy, work, measure, queries=False)

    @router.get("/set_query", response_model=BrowserQuery)
    async def set_query(
        a: StoredSet, b: StoredSet, within: Collection, against: Collection, taxonomy: TaxonomyName = None
    ) -> Response:
        """The Cypher that draws how the set `a` of the collection `within` matches `b` of `against`."""

        def work(chosen: Taxonomy) -> Response:
            cypher = chosen.set_query(a, b, within=within, against=against)
            return answer(
                chosen.provenance() | {"cypher": cypher, "browser": service.db.browser_link(cypher)}
            )

        return await service.single(taxonomy, work)

    @router.get("/example", response_model=Example)
    async def example(taxonomy: TaxonomyName = None) -> Response:
        """A random concept `a`, and a related one `b`."""

        def work(chosen: Taxonomy) -> Response:
            (a,) = chosen.sample()
            b = [a, *chosen.nearest(a, k=EXAMPLE_RANK)["id"]][-1]
            a_name, b_name = chosen.names([a, b])
            return answer(chosen.provenance() | {"a": a, "a_name": a_name, "b": b, "b_name": b_name})

        return await service.single(taxonomy, work)

    return router
