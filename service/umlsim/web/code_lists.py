"""The routes that go down the hierarchy, and that work on lists of codes."""

from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.taxonomy import Taxonomy
from umlsim.web import limits
from umlsim.web.answers import answer, table
from umlsim.web.models import Model, Named, Note, Score, Table
from umlsim.web.parameters import Coded, Concept, Concepts, TaxonomyName
from umlsim.web.service import Service


class Expanding(Coded):
    concepts: Concepts
    similar: float | None = Field(None, description="Also add concepts at least this close to a listed one.")
    measure: str = DEFAULT_MEASURE
    descendants: bool = True


class RollingUp(Coded):
    concepts: Concepts
    to: Concepts | None = Field(None, description="The categories.")
    depth: int | None = Field(
        None, description="In place of `to`, the concepts at this depth. The root's is 1."
    )


class Descendant(Named):
    depth: int
    steps: int
    """The fewest levels down from the concept."""


class Child(Named):
    tree_number: str | None
    children: int
    """How many concepts are just under it."""
    code: str
    """Give this as `concept` to list them."""


class Children(Table[Child]):
    concept: Named
    lineage: list[str]
    """The codes on one way from the root down to the concept."""


class ListMember(Model):
    id: str | None
    name: str | None
    reason: Literal["listed", "descendant", "similar", "unknown"]
    concept: str
    """The listed text that brought it in."""
    steps: int | None
    score: Score
    note: Note


class RolledCode(Model):
    position: int
    """The code's place in `concepts`, from 0."""
    concept: str
    id: str | None
    name: str | None
    category_id: str | None
    category_name: str | None
    note: Note


def code_list_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["code lists"])

    @router.get("/descendants", response_model=Table[Descendant])
    async def descendants(concept: Concept, taxonomy: TaxonomyName = None) -> Response:
        """`rows` has the concept and everything under it, nearest first. MeSH follows its tree numbers."""

        def work(chosen: Taxonomy) -> Response:
            return answer(
                chosen.provenance() | {"rows": [asdict(one) for one in chosen.descendants(concept)]}
            )

        return await service.bulk(taxonomy, work)

    @router.get("/children", response_model=Children)
    async def children(
        concept: Annotated[
            str | None, Query(max_length=limits.TEXT, description="By default, the root.")
        ] = None,
        taxonomy: TaxonomyName = None,
    ) -> Response:
        """`rows` has the concepts just under one."""
        return await service.single(taxonomy, lambda chosen: table(chosen.children(concept)))

    @router.post("/expand", response_model=Table[ListMember])
    async def expand(body: Expanding) -> Response:
        """`rows` has the listed concepts, their descendants and near concepts, each once with its reason."""
        limits.check(len(body.concepts), limits.ITEMS, "concepts")

        def work(chosen: Taxonomy) -> Response:
            return table(
                chosen.expand(
                    body.concepts,
                    body.similar,
                    body.measure,
                    descendants=body.descendants,
                    source=body.source,
                )
            )

        return await service.bulk(body.taxonomy, work)

    @router.post("/roll_up", response_model=Table[RolledCode])
    async def roll_up(body: RollingUp) -> Response:
        """`rows` has each code with each category above it, or with a note if there is none."""
        limits.check(max(len(body.concepts), len(body.to or ())), limits.ITEMS, "concepts")

        def work(chosen: Taxonomy) -> Response:
            frame = chosen.roll_up(body.concepts, body.to, depth=body.depth, source=body.source)
            return table(frame.reset_index(names="position"))

        return await service.bulk(body.taxonomy, work)

    return router
