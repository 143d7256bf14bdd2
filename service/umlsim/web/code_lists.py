"""The routes that go down the hierarchy, and that work on lists of codes."""

from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import Query, Response
from pydantic import Field

from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.taxonomy import Taxonomy
from umlsim.web import limits
from umlsim.web.answers import records, table
from umlsim.web.models import Named, Note, RowSet, Score, Shape
from umlsim.web.parameters import Coded, Concept, Concepts
from umlsim.web.routing import RouteGroup

routes = RouteGroup("code lists")


class Expanding(Coded):
    concepts: Concepts
    similar: float | None = Field(None, description="Also add concepts at least this close to a listed one.")
    measure: str = DEFAULT_MEASURE
    descendants: bool = True

    def check(self) -> None:
        limits.check(len(self.concepts), limits.ITEMS, "concepts")


class RollingUp(Coded):
    concepts: Concepts
    to: Concepts | None = Field(None, description="The categories.")
    depth: int | None = Field(None, description="In place of `to`, those at this depth. The root's is 1.")

    def check(self) -> None:
        limits.check(max(len(self.concepts), len(self.to or ())), limits.ITEMS, "concepts")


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


class Children(RowSet[Child]):
    concept: Named
    lineage: list[str]
    """The codes on one way from the root down to the concept."""


class ListMember(Shape):
    id: str | None
    name: str | None
    reason: Literal["listed", "descendant", "similar", "unknown"]
    concept: str
    """The listed text that brought it in."""
    steps: int | None
    score: Score
    note: Note


class RolledCode(Shape):
    position: int
    """The code's place in `concepts`, from 0."""
    concept: str
    id: str | None
    name: str | None
    category_id: str | None
    category_name: str | None
    note: Note


@routes.bulk("/descendants", RowSet[Descendant], queries=True)
def descendants(taxonomy: Taxonomy, concept: Concept) -> Response:
    """`rows` has the concept and everything under it, nearest first. MeSH follows its tree numbers."""
    return records(taxonomy, [asdict(one) for one in taxonomy.descendants(concept)])


@routes.single("/children", Children)
def children(
    taxonomy: Taxonomy,
    concept: Annotated[str | None, Query(max_length=limits.TEXT, description="By default, the root.")] = None,
) -> Response:
    """`rows` has the concepts just under one."""
    return table(taxonomy.children(concept))


@routes.bulk("/expand", RowSet[ListMember], queries=True)
def expand(taxonomy: Taxonomy, body: Expanding) -> Response:
    """`rows` has the listed concepts, their descendants and near concepts, each once with its reason."""
    return table(taxonomy.expand(**body.arguments()))


@routes.bulk("/roll_up", RowSet[RolledCode], queries=True)
def roll_up(taxonomy: Taxonomy, body: RollingUp) -> Response:
    """`rows` has each code with each category above it, or with a note if there is none."""
    return table(taxonomy.roll_up(**body.arguments()).reset_index(names="position"))
