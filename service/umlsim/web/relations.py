"""The routes that follow the release's relations."""

from typing import Annotated, Literal

from fastapi import Query, Response

from umlsim.client.defaults import HUB_DEGREE
from umlsim.client.taxonomy import Taxonomy
from umlsim.web import limits
from umlsim.web.answers import answer, picture
from umlsim.web.models import FromTaxonomy, Named, Note, Score, Shape
from umlsim.web.parameters import Concept, WithPicture
from umlsim.web.routing import RouteGroup

HowMany = Annotated[int, Query(le=limits.LISTED)]

routes = RouteGroup("relations")


class PathRelation(Shape):
    name: str
    forward: bool
    """Whether it reads from the earlier concept of the path to the later."""


class ConnectingPath(Shape):
    concepts: list[Named]
    relations: list[list[PathRelation]]
    """For each step, every relation that joins its two concepts."""


class ConnectingPaths(FromTaxonomy):
    a: Named
    b: Named
    paths: list[ConnectingPath]
    note: Note
    svg: str | None = None


class RelatedConcept(Named):
    score: Score


class RelatedGroup(Shape):
    relation: str
    """A relation's name, or a run's with its measure."""
    direction: Literal["outgoing", "incoming", "stored"]
    count: int
    concepts: list[RelatedConcept]
    """The first `k`."""


class RelatedGroups(FromTaxonomy):
    concept: Named
    groups: list[RelatedGroup]
    svg: str | None = None


@routes.bulk("/connections", ConnectingPaths, queries=True)
def connections(
    taxonomy: Taxonomy,
    a: Concept,
    b: Concept,
    relations: Annotated[list[str] | None, Query(description="Follow only these. Repeat for more.")] = None,
    k: HowMany = 10,
    max_degree: Annotated[int, Query(description="Avoid concepts with more relations.")] = HUB_DEGREE,
    svg: WithPicture = False,
) -> Response:
    """The shortest `paths` between two concepts through the release's relations."""
    found = taxonomy.connections(a, b, relations, k, max_degree=max_degree)
    return answer(found.as_dict() | picture(found, svg))


@routes.single("/relations", RelatedGroups)
def relations(taxonomy: Taxonomy, concept: Concept, k: HowMany = 8, svg: WithPicture = False) -> Response:
    """A concept's relations and stored neighbours, in `groups`."""
    found = taxonomy.relations(concept, k)
    return answer(found.as_dict() | picture(found, svg))
