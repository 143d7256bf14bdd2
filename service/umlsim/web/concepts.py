"""The routes that look concepts up, and walk the hierarchy from them."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from umlsim.client import hierarchy
from umlsim.client.taxonomy import Taxonomy
from umlsim.io.writing import as_json
from umlsim.web import limits
from umlsim.web.answers import answer, table
from umlsim.web.models import Model, Named, Score, Table
from umlsim.web.parameters import Body, Concept, Concepts, TaxonomyName
from umlsim.web.service import Service


class Ids(Body):
    ids: Concepts


class Name(Model):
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


class Definition(Model):
    text: str
    source: str | None


class RunCount(Model):
    run: str
    measure: str
    count: int


class StoredScore(Named):
    run: str
    measure: str
    score: Score
    rank: int | None


class Description(Sense):
    synonyms: list[str]
    codes: list[str]
    definitions: list[Definition]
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


class Step(Named):
    depth: int
    """The number of concepts on the longest chain from the root."""
    steps: int
    """The number of edges up to this ancestor, through this LCS, or along the path so far."""


def in_brief(taxonomy: Taxonomy, concept: str) -> list[dict[str, Any]]:
    """Each concept that the text names, as a `Sense`."""
    return [{key: row[key] for key in Sense.model_fields} for row in taxonomy.describe(concept, limit=0)]


def _rows(taxonomy: Taxonomy, rows: list[dict[str, Any]]) -> Response:
    return answer(taxonomy.provenance() | {"rows": rows})


def _steps(taxonomy: Taxonomy, concepts: list[hierarchy.Concept]) -> Response:
    return _rows(taxonomy, [asdict(concept) for concept in concepts])


def concept_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["concepts"])

    @router.get("/find", response_model=Table[Match])
    async def find(
        text: Concept,
        k: Annotated[int, Query(ge=1, le=limits.SUGGESTIONS)] = 10,
        taxonomy: TaxonomyName = None,
    ) -> Response:
        """The concepts whose terms best match a text that may be partial or misspelt."""
        return await service.single(taxonomy, lambda chosen: table(chosen.find(text, k)))

    @router.get("/senses", response_model=Table[Sense])
    async def senses(concept: Concept, taxonomy: TaxonomyName = None) -> Response:
        """Each concept that a text names."""
        return await service.single(taxonomy, lambda chosen: _rows(chosen, in_brief(chosen, concept)))

    @router.post("/names", response_model=Table[Name])
    async def names(body: Ids) -> Response:
        """The preferred term of each id."""
        limits.check(len(body.ids), limits.ITEMS, "ids")

        def work(chosen: Taxonomy) -> Response:
            frame = chosen.names(body.ids).to_frame()
            frame.insert(0, "id", body.ids)
            return answer(chosen.provenance(), rows=as_json(frame))

        return await service.bulk(body.taxonomy, work)

    @router.get("/concept", response_model=Table[Description])
    async def concept(
        concept: Concept,
        taxonomy: TaxonomyName = None,
        ic: Annotated[
            str | None, Query(max_length=limits.TEXT, description="The IC to give, if not `sanchez`.")
        ] = None,
        offset: Annotated[
            int, Query(ge=0, lt=2**31, description="How many children, and scores of each run, to skip.")
        ] = 0,
    ) -> Response:
        """Each sense, with its definitions, synonyms, parents, children and stored neighbours.

        `child_count` and the `count` of each of the `runs` say how many there are in all.
        """

        def work(chosen: Taxonomy) -> Response:
            return _rows(chosen, chosen.describe(concept, ic=ic, offset=offset, limit=limits.LISTED))

        return await service.single(taxonomy, work)

    @router.get("/ancestors", response_model=Table[Step])
    async def ancestors(concept: Concept, taxonomy: TaxonomyName = None) -> Response:
        """The concept and all above it, nearest first."""
        return await service.single(taxonomy, lambda chosen: _steps(chosen, chosen.ancestors(concept)))

    @router.get("/lcs", response_model=Table[Step])
    async def lcs(a: Concept, b: Concept, taxonomy: TaxonomyName = None) -> Response:
        """Every least common subsumer, deepest first."""
        return await service.single(taxonomy, lambda chosen: _steps(chosen, chosen.lcs(a, b)))

    @router.get("/path", response_model=Table[Step])
    async def path(a: Concept, b: Concept, taxonomy: TaxonomyName = None) -> Response:
        """A shortest path from `a` up to a common ancestor and down to `b`."""
        return await service.single(taxonomy, lambda chosen: _steps(chosen, chosen.path(a, b)))

    return router
