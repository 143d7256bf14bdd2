"""The route that links short texts to concepts."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from umlsim.client.defaults import MIN_CONFIDENCE
from umlsim.web import limits
from umlsim.web.answers import table
from umlsim.web.models import Model, Note, Table
from umlsim.web.parameters import Body
from umlsim.web.service import Service

Texts = Annotated[list[str | None], Field(fail_fast=True)]


class Linking(Body):
    texts: Texts
    k: int = Field(1, description="The most candidates for each text.")
    context: str | Texts | None = Field(None, description="Each text's document, or one for all.")
    under: str | list[str] | None = Field(None, description="Link only to these and what is below them.")
    min_confidence: float = Field(MIN_CONFIDENCE, description="Below this, a text has no match.")
    abbreviations: dict[str, str | list[str]] | None = Field(None, description="Long forms by short form.")
    corrections: dict[str, str | None] | None = Field(
        None, description="Texts with the concepts that they mean, or null for none. These always win."
    )
    vectors: str | None = Field(None, description="Registered vectors, as a second stage for doubtful texts.")


class Link(Model):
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
    note: Note
    term: str | None
    """The vocabulary's term that matched."""
    how: str


def link_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["text"])

    @router.post("/link", response_model=Table[Link])
    async def link(body: Linking) -> Response:
        """`rows` has the best `k` concepts for each short text, in order."""
        limits.check(len(body.texts) * max(body.k, 1), limits.ITEMS, "rows to give")
        options = body.model_dump(exclude={"taxonomy"})
        return await service.bulk(body.taxonomy, lambda chosen: table(chosen.link(**options)))

    return router
