"""The route that maps one vocabulary to another."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field

from umlsim.client.mapping import MIN_CONFIDENCE
from umlsim.web.answers import table
from umlsim.web.models import Listing, Model
from umlsim.web.service import Service


class Vocabularies(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    from_vocabulary: str = Field(description="The vocabulary of the subjects.")
    to_vocabulary: str = Field(description="The vocabulary of the objects.")
    min_confidence: float = MIN_CONFIDENCE


class MappedRelease(Model):
    vocabulary: str
    version: str
    load: str
    source: str
    """The prefix of its own codes, such as `MSH`."""


class MappingRow(Model):
    subject_id: str
    subject_label: str
    predicate_id: Literal["skos:exactMatch", "skos:broadMatch", "skos:closeMatch"]
    object_id: str
    object_label: str
    mapping_justification: str
    confidence: float
    comment: str
    """The evidence."""


class Mappings(Listing[MappingRow]):
    subject: MappedRelease
    object: MappedRelease


def mapping_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["text"])

    @router.post("/map", response_model=Mappings)
    async def map_vocabularies(body: Vocabularies) -> Response:
        """`rows` has the equivalent and broader concepts of two vocabularies, in SSSOM's columns."""
        return await service.listing(lambda: table(service.db.map(**body.model_dump())), bulk=True)

    return router
