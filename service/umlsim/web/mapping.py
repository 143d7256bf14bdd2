"""The route that maps one vocabulary to another."""

from typing import Literal

from fastapi import Response
from pydantic import Field

from umlsim.client.defaults import MIN_MAPPING_CONFIDENCE
from umlsim.web.answers import table
from umlsim.web.models import Listing, Shape
from umlsim.web.parameters import StrictBody
from umlsim.web.routing import RouteGroup
from umlsim.web.service import Service

routes = RouteGroup("text")


class Vocabularies(StrictBody):
    from_vocabulary: str = Field(description="The vocabulary of the subjects.")
    to_vocabulary: str = Field(description="The vocabulary of the objects.")
    min_confidence: float = MIN_MAPPING_CONFIDENCE


class MappedRelease(Shape):
    vocabulary: str
    version: str
    load: str
    source: str
    """The prefix of its own codes, such as `MSH`."""


class MappingRow(Shape):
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


@routes.listing("/map", Mappings, bulk=True)
def map_vocabularies(service: Service, body: Vocabularies) -> Response:
    """`rows` has the equivalent and broader concepts of two vocabularies, in SSSOM's columns."""
    return table(service.db.map(**body.arguments()))
