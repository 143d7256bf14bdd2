"""The routes that follow the release's relations."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from umlsim.client.relations import HUB_DEGREE
from umlsim.client.taxonomy import Taxonomy
from umlsim.web import limits
from umlsim.web.answers import answer
from umlsim.web.models import Model, Named, Note, Release, Score
from umlsim.web.parameters import Concept, TaxonomyName
from umlsim.web.service import Service

WithPicture = Annotated[bool, Query(description="Include the picture.")]
HowMany = Annotated[int, Query(le=limits.LISTED)]


class Relation(Model):
    name: str
    forward: bool
    """Whether it reads from the earlier concept of the path to the later."""


class Connection(Model):
    concepts: list[Named]
    relations: list[list[Relation]]
    """For each step, every relation that joins its two concepts."""


class Connections(Release):
    a: Named
    b: Named
    paths: list[Connection]
    note: Note
    svg: str | None = None


class RelatedConcept(Named):
    score: Score


class RelatedGroup(Model):
    relation: str
    """A relation's name, or a run's with its measure."""
    direction: Literal["outgoing", "incoming", "stored"]
    count: int
    concepts: list[RelatedConcept]
    """The first `k`."""


class Surroundings(Release):
    concept: Named
    groups: list[RelatedGroup]
    svg: str | None = None


def relation_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["relations"])

    @router.get("/connections", response_model=Connections)
    async def connections(
        a: Concept,
        b: Concept,
        relations: Annotated[
            list[str] | None, Query(description="Follow only these. Repeat for more.")
        ] = None,
        k: HowMany = 10,
        max_degree: Annotated[int, Query(description="Avoid concepts with more relations.")] = HUB_DEGREE,
        svg: WithPicture = False,
        taxonomy: TaxonomyName = None,
    ) -> Response:
        """The shortest `paths` between two concepts through the release's relations."""

        def work(chosen: Taxonomy) -> Response:
            found = chosen.connections(a, b, relations, k, max_degree=max_degree)
            return answer(found.as_dict() | ({"svg": found.draw().decode()} if svg else {}))

        return await service.bulk(taxonomy, work)

    @router.get("/relations", response_model=Surroundings)
    async def relations(
        concept: Concept, k: HowMany = 8, svg: WithPicture = False, taxonomy: TaxonomyName = None
    ) -> Response:
        """A concept's relations and stored neighbours, in `groups`."""

        def work(chosen: Taxonomy) -> Response:
            found = chosen.relations(concept, k)
            return answer(found.as_dict() | ({"svg": found.draw().decode()} if svg else {}))

        return await service.single(taxonomy, work)

    return router
