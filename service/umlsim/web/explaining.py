"""The routes that show why, on which the explorer is built."""

from typing import Annotated, Any, Generic, Literal

from fastapi import Query, Response

from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.taxonomy import Taxonomy
from umlsim.web import limits
from umlsim.web.answers import answer, table
from umlsim.web.concepts import Sense, in_brief
from umlsim.web.models import FromTaxonomy, Note, Row, RowSet, Score, Shape
from umlsim.web.parameters import CollectionName, Concept, Measure, Measures
from umlsim.web.routing import RouteGroup
from umlsim.web.service import Service

MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
PICTURE_CONTENT = {kind: {"schema": {"type": "string", "format": "binary"}} for kind in MEDIA_TYPES.values()}
EXAMPLE_RANK = 40
"""The neighbour rank of an example's second concept: related to the first, but with a path to show."""

StoredSet = Annotated[str, Query(max_length=limits.TEXT, description="A set's id, name or gene symbol.")]

routes = RouteGroup("explaining")


class ExplainedConcept(Shape):
    id: str | None
    """Null for free text."""
    name: str
    depth: int | None
    """The number of concepts on the longest chain from the root. Null outside the taxonomy."""
    mindepth: int | None
    """The same, on the shortest chain."""
    ic: Score
    parents: list[str]


class Contribution(Shape):
    text: str
    contribution: Score


class PairSenses(Shape):
    """What each text may mean. Empty unless it is ambiguous."""

    a: list[Sense]
    b: list[Sense]


class PairExplained(FromTaxonomy):
    a: ExplainedConcept
    b: ExplainedConcept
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
    ancestors: list[ExplainedConcept]
    """Both concepts and all above them. It names each id of `lcs`, `meeting` and `path`."""
    senses: PairSenses
    cypher: str | None
    """A query that draws the pair in Neo4j Browser."""
    browser: str | None
    """A link that opens Browser with that query."""
    svg: str | None = None


class Percentile(Shape):
    measure: str
    score: Score
    percentile: float | None
    """The percentage of random pairs that are less close."""
    tied: float | None
    """The percentage of random pairs that have the same score."""
    note: Note


class AmongRandomPairs(RowSet[Row], Generic[Row]):
    random_pairs: int


class Standing(Percentile):
    state: Literal["ready", "preparing", "unavailable", "idle"]


class RandomScores(FromTaxonomy):
    scores: list[Score]
    """The closest is last."""


class BrowserQuery(FromTaxonomy):
    cypher: str
    browser: str
    """A link that opens Neo4j Browser with that query."""


class Example(FromTaxonomy):
    a: str
    a_name: str
    b: str
    b_name: str


def _senses(taxonomy: Taxonomy, text: str) -> list[dict[str, Any]]:
    """What an ambiguous text may mean."""
    is_ambiguous = taxonomy.knows(text) and len(taxonomy.senses(text)) > 1
    return in_brief(taxonomy, text) if is_ambiguous else []


@routes.single("/explain", PairExplained)
def explain(
    taxonomy: Taxonomy,
    service: Service,
    a: Concept,
    b: Concept,
    measure: Measure = DEFAULT_MEASURE,
    svg: Annotated[bool, Query(description="Include the picture, without its caption.")] = False,
    name_all: bool = False,
) -> Response:
    """A score's evidence, the `senses` of an ambiguous term, the `cypher`, and a `browser` link."""
    why = taxonomy.explain(a, b, measure)
    cypher = taxonomy.pair_query(why.a.id, why.b.id) if why.a.id and why.b.id and why.lcs else None
    extras = {
        "senses": {"a": _senses(taxonomy, a), "b": _senses(taxonomy, b)},
        "cypher": cypher,
        "browser": cypher and service.db.browser_link(cypher),
        "measures": [why.measure],
    }
    drawn = {"svg": why.draw(name_all=name_all, caption=False).decode()} if svg else {}
    return answer(why.as_dict() | extras | drawn)


@routes.single("/picture", None, response_class=Response, responses={200: {"content": PICTURE_CONTENT}})
def picture(
    taxonomy: Taxonomy,
    a: Concept,
    b: Concept,
    measure: Measure = DEFAULT_MEASURE,
    format: Literal["svg", "png", "pdf"] = "svg",
    name_all: bool = False,
) -> Response:
    """The picture of a pair, with the working as its caption."""
    drawn = taxonomy.explain(a, b, measure).draw(format, name_all=name_all)
    return Response(drawn, media_type=MEDIA_TYPES[format])


@routes.single("/percentiles", AmongRandomPairs[Percentile], queries=False)
def percentiles(taxonomy: Taxonomy, a: Concept, b: Concept, measure: Measures) -> Response:
    """Each measure's score of a pair, and where it stands among those of random pairs."""
    return table(taxonomy.percentiles(a, b, measure))


@routes.single("/standings", AmongRandomPairs[Standing], queries=False)
def standings(
    taxonomy: Taxonomy,
    service: Service,
    a: Concept,
    b: Concept,
    measure: Measures,
    cheap_only: Annotated[bool, Query(description="Leave `idle` what takes minutes to prepare.")] = False,
) -> Response:
    """As `percentiles`, but it does not wait for a measure whose first use is slow.

    Each row's `state` is `ready`, `unavailable` with the reason in `note`, or `preparing`: ask again.
    """
    return answer(service.samples.standings(taxonomy, a, b, measure, cheap_only))


@routes.single("/random_scores", RandomScores, queries=False)
def random_scores(taxonomy: Taxonomy, measure: Measure = DEFAULT_MEASURE) -> Response:
    """The scores of the random pairs that `percentiles` compares with."""
    return answer(taxonomy.provenance(measure) | {"scores": taxonomy.random_scores(measure).tolist()})


@routes.single("/set_query", BrowserQuery)
def set_query(
    taxonomy: Taxonomy,
    service: Service,
    a: StoredSet,
    b: StoredSet,
    within: CollectionName,
    against: CollectionName,
) -> Response:
    """The Cypher that draws how the set `a` of the collection `within` matches `b` of `against`."""
    cypher = taxonomy.set_query(a, b, within=within, against=against)
    return answer(taxonomy.provenance() | {"cypher": cypher, "browser": service.db.browser_link(cypher)})


@routes.single("/example", Example)
def example(taxonomy: Taxonomy) -> Response:
    """A random concept `a`, and a related one `b`."""
    (a,) = taxonomy.sample()
    b = [a, *taxonomy.nearest(a, k=EXAMPLE_RANK)["id"]][-1]
    a_name, b_name = taxonomy.names([a, b])
    return answer(taxonomy.provenance() | {"a": a, "a_name": a_name, "b": b, "b_name": b_name})
