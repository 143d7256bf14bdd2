"""The route that links short texts to concepts."""

from typing import Annotated

from fastapi import Response
from pydantic import Field

from umlsim.client.defaults import MIN_LINK_CONFIDENCE
from umlsim.client.taxonomy import Taxonomy
from umlsim.web import limits
from umlsim.web.answers import table
from umlsim.web.models import Note, RowSet, Shape
from umlsim.web.parameters import Body
from umlsim.web.routing import RouteGroup

Texts = Annotated[list[str | None], Field(fail_fast=True)]

routes = RouteGroup("text")


class Linking(Body):
    texts: Texts
    k: int = Field(1, description="The most candidates for each text.")
    context: str | Texts | None = Field(None, description="Each text's document, or one for all.")
    under: str | list[str] | None = Field(None, description="Link only to these and what is below them.")
    min_confidence: float = Field(MIN_LINK_CONFIDENCE, description="Below this, a text has no match.")
    abbreviations: dict[str, str | list[str]] | None = Field(None, description="Long forms by short form.")
    corrections: dict[str, str | None] | None = Field(
        None, description="Texts with the concepts that they mean, or null for none. These always win."
    )
    vectors: str | None = Field(None, description="Registered vectors, as a second stage for doubtful texts.")

    def check(self) -> None:
        limits.check(len(self.texts) * max(self.k, 1), limits.ITEMS, "rows to give")


class LinkedText(Shape):
    text: str
    rank: int
    id: str | None
    """Null for no match."""
    name: str | None
    confidence: float | None
    """The probability that the concept is right. For no match, that of the closest concept, if any."""
    negated: bool
    historical: bool
    family: bool
    uncertain: bool
    note: Note
    term: str | None
    """The vocabulary's term that matched."""
    how: str


@routes.bulk("/link", RowSet[LinkedText])
def link(taxonomy: Taxonomy, body: Linking) -> Response:
    """`rows` has the best `k` concepts for each short text, in order."""
    return table(taxonomy.link(**body.arguments()))
