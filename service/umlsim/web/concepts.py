"""The routes that look concepts up, and walk the hierarchy from them."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import Query, Response

from umlsim.client.taxonomy import Taxonomy
from umlsim.io.writing import as_json
from umlsim.web import limits
from umlsim.web.answers import answer, records, table
from umlsim.web.models import Named, Note, RowSet, Score, Shape
from umlsim.web.parameters import Body, Concept, Concepts
from umlsim.web.routing import RouteGroup

routes = RouteGroup("concepts")


class Ids(Body):
    ids: Concepts

    def check(self) -> None:
        limits.check(len(self.ids), limits.ITEMS, "ids")


class Name(Shape):
    id: str | None
    name: str | None
    """Null where the vocabulary has no such id."""


class Match(Named):
    term: str
    """The term that matched."""
    match: float
    """How well, from 0 to 1."""
    in_taxonomy: bool


class Sense(Named):
    """Enough to tell the senses of a term apart."""

    semantic_types: list[str]
    parents: list[Named]


class SourcedDefinition(Shape):
    text: str
    source: str | None


class RunCount(Shape):
    run: str
    measure: str
    count: int


class StoredScore(Named):
    run: str
    measure: str
    score: Score
    rank: int | None


class ConceptDescription(Sense):
    synonyms: list[str]
    codes: list[str]
    definitions: list[SourcedDefinition]
    depth: int | None
    """Null outside the taxonomy."""
    ic: Score
    ic_name: str
    children: list[Named]
    child_count: int
    runs: list[RunCount]
    """The stored runs that scored it."""
    stored: list[StoredScore]
    """Their scores, closest first."""
    note: Note


class PlacedConcept(Named):
    depth: int
    """The number of concepts on the longest chain from the root."""
    steps: int
    """The number of edges up to this ancestor, through this LCS, or along the path so far."""


def in_brief(taxonomy: Taxonomy, concept: str) -> list[dict[str, Any]]:
    """Each concept that the text names, as a `Sense`."""
    return [{key: row[key] for key in Sense.model_fields} for row in taxonomy.describe(concept, limit=0)]


@routes.single("/find", RowSet[Match])
def find(
    taxonomy: Taxonomy, text: Concept, k: Annotated[int, Query(ge=1, le=limits.SUGGESTIONS)] = 10
) -> Response:
    """The concepts whose terms best match a text that may be partial or misspelt."""
    return table(taxonomy.find(text, k))


@routes.single("/senses", RowSet[Sense])
def senses(taxonomy: Taxonomy, concept: Concept) -> Response:
    """Each concept that a text names."""
    return records(taxonomy, in_brief(taxonomy, concept))


@routes.bulk("/names", RowSet[Name])
def names(taxonomy: Taxonomy, body: Ids) -> Response:
    """The preferred term of each id."""
    frame = taxonomy.names(body.ids).to_frame()
    frame.insert(0, "id", body.ids)
    return answer(taxonomy.provenance(), rows=as_json(frame))


@routes.single("/concept", RowSet[ConceptDescription])
def concept(
    taxonomy: Taxonomy,
    concept: Concept,
    ic: Annotated[str | None, Query(max_length=limits.TEXT, description="The IC, if not `sanchez`.")] = None,
    offset: Annotated[
        int, Query(ge=0, lt=2**31, description="How many children, and scores of each run, to skip.")
    ] = 0,
) -> Response:
    """Each sense, with its definitions, synonyms, parents, children and stored neighbours.

    `child_count` and the `count` of each of the `runs` say how many there are in all.
    """
    return records(taxonomy, taxonomy.describe(concept, ic=ic, offset=offset, limit=limits.LISTED))


@routes.single("/ancestors", RowSet[PlacedConcept])
def ancestors(taxonomy: Taxonomy, concept: Concept) -> Response:
    """The concept and all above it, nearest first."""
    return records(taxonomy, [asdict(one) for one in taxonomy.ancestors(concept)])


@routes.single("/lcs", RowSet[PlacedConcept])
def lcs(taxonomy: Taxonomy, a: Concept, b: Concept) -> Response:
    """Every least common subsumer, deepest first."""
    return records(taxonomy, [asdict(one) for one in taxonomy.lcs(a, b)])


@routes.single("/path", RowSet[PlacedConcept])
def path(taxonomy: Taxonomy, a: Concept, b: Concept) -> Response:
    """A shortest path from `a` up to a common ancestor and down to `b`."""
    return records(taxonomy, [asdict(one) for one in taxonomy.path(a, b)])
