"""The routes that score."""

from typing import Annotated

from fastapi import Query, Response
from pydantic import ConfigDict, Field

from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.measures import parse_measure
from umlsim.client.taxonomy import Taxonomy
from umlsim.web import limits
from umlsim.web.answers import answer, square, table, with_names
from umlsim.web.models import FromTaxonomy, Named, Note, RowSet, Score, Shape
from umlsim.web.parameters import Body, Coded, Concept, Concepts, ConceptText, Measure
from umlsim.web.routing import RouteGroup
from umlsim.web.standings import by_hierarchy

WithNames = Annotated[
    bool | None,
    Field(description=f"Add `a_name` and `b_name`. Default: true up to {limits.NAMED_UNASKED:,} rows."),
]

routes = RouteGroup("scoring")


class Pairs(Coded):
    a: Concepts
    b: Concepts
    measures: list[str] = Field([DEFAULT_MEASURE])
    names: WithNames = None

    def check(self) -> None:
        limits.check_scores(max(len(self.a), len(self.b)), len(self.measures))


class Matrix(Coded):
    rows: Concepts
    columns: Concepts | None = Field(None, description="By default, the rows again.")
    measure: str = DEFAULT_MEASURE
    above: float | None = Field(None, description="Give only the cells closer than this, as a table.")

    def check(self) -> None:
        columns = self.rows if self.columns is None else self.columns
        limits.check(max(len(self.rows), len(columns)), limits.ITEMS, "rows or columns")
        limits.check(len(self.rows) * len(columns), limits.SCORES, "cells")


class Neighbourhood(Body):
    measure: str = DEFAULT_MEASURE
    k: int | None = Field(None, ge=1, description="By default 10, or with `above` all that pass.")
    under: ConceptText | list[ConceptText] | None = None
    semantic_type: str | None = None
    above: float | None = None
    candidates: Concepts | None = None

    def check(self) -> None:
        limits.check(self.k or 0, limits.NEIGHBOURS, "as k")
        limits.check(len(self.candidates or ()), limits.ITEMS, "candidates")


class Neighbours(Neighbourhood):
    concept: ConceptText


class NeighboursQuery(Neighbours):
    model_config = ConfigDict(strict=False)  # Numbers in a query string arrive as text.

    under: ConceptText | None = None


class AllNeighbours(Neighbourhood):
    names: WithNames = None


class Pair(Shape):
    a: str | None
    """As it was sent."""
    b: str | None
    a_id: str | None
    """The concept that was scored. Null if the text names none."""
    a_name: str | None = None
    b_id: str | None
    b_name: str | None = None
    note: Note


class Similarity(Pair, FromTaxonomy):
    score: Score


class ScoredPair(Pair):
    """A pair, with its score under the name of each measure."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Score] = Field(init=False)


class ScoredPairs(RowSet[ScoredPair]):
    summary: str
    """How many pairs were scored."""


class Cell(Shape):
    a: str | None
    b: str | None
    score: Score


class SquareMatrix(RowSet[str | None]):
    columns: list[str | None]
    scores: list[list[Score]]
    """A list for each of `rows`, with a score for each of `columns`."""


class NearConcept(Named):
    score: Score
    sense: str | None = None
    """Where the text names several concepts, the id of the one that this neighbour is closest to."""


class Nearest(RowSet[NearConcept]):
    concepts: list[Named]
    """What the text named."""


class NeighbourPair(Shape):
    a_id: str
    a_name: str | None = None
    b_id: str
    b_name: str | None = None
    rank: int
    score: Score


@routes.single("/similarity", Similarity, queries=False)
def similarity(taxonomy: Taxonomy, a: Concept, b: Concept, measure: Measure = DEFAULT_MEASURE) -> Response:
    """One pair's `score`, with `a_id`, `b_id` and `note`. An unknown concept is an error."""
    return answer(taxonomy.score_pair(a, b, measure))


@routes.bulk("/score", ScoredPairs)
def score(taxonomy: Taxonomy, body: Pairs) -> Response:
    """`rows` has each pair's `a`, `b`, `a_id`, `b_id`, its score by each measure, and `note`."""
    return table(with_names(taxonomy, taxonomy.score(**body.arguments("names")), body.names))


@routes.bulk("/matrix", SquareMatrix | RowSet[Cell])
def matrix(taxonomy: Taxonomy, body: Matrix) -> Response:
    """`rows`, `columns` and `scores`. With `above`, `rows` has each cell's `a`, `b` and `score`."""
    frame = taxonomy.matrix(**body.arguments())
    return square(frame) if body.above is None else table(frame)


@routes.single("/nearest", Nearest, queries=False)
def nearest_among(taxonomy: Taxonomy, body: Neighbours) -> Response:
    """The exact `k` closest concepts, among more `candidates` than a URL can hold."""
    found = taxonomy.nearest(**body.arguments())
    limits.check(len(found), limits.ITEMS, "neighbours")
    return table(found)


@routes.single("/nearest", Nearest, queries=False)
def nearest(taxonomy: Taxonomy, query: Annotated[NeighboursQuery, Query()]) -> Response:
    """The exact `k` closest concepts."""
    return nearest_among(taxonomy, query)


@routes.bulk("/nearest_all", RowSet[NeighbourPair])
def nearest_all(taxonomy: Taxonomy, body: AllNeighbours) -> Response:
    """`rows` has the `a_id`, `b_id`, `rank` and `score` of every concept's neighbours."""
    # The search skips most pairs for the hierarchy's measures, but not for upath.
    prunes = by_hierarchy(body.measure) and parse_measure(body.measure).name != "upath"
    max_pairs = None if prunes else limits.COMPARISONS
    frame = taxonomy.nearest_all(**body.arguments("names"), max_rows=limits.ITEMS, max_pairs=max_pairs)
    return table(with_names(taxonomy, frame, body.names))
