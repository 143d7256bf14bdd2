"""The route that finds concepts in documents."""

from fastapi import APIRouter, Response
from pydantic import Field

from umlsim.client.annotating import MIN_CONFIDENCE
from umlsim.web import limits
from umlsim.web.answers import table
from umlsim.web.models import Named, Table
from umlsim.web.parameters import Body
from umlsim.web.service import Service

MAX_CHARACTERS = 10_000_000


class Annotating(Body):
    documents: list[str | None] | dict[str, str | None] = Field(
        description=f"Texts, in a list or by their keys: up to {MAX_CHARACTERS:,} characters in all."
    )
    under: str | list[str] | None = Field(None, description="Only these concepts and those below them.")
    min_confidence: float = MIN_CONFIDENCE
    nested: bool = Field(True, description='Also give "colitis" inside "ulcerative colitis".')


class Annotation(Named):
    document: int | str
    """Its position or key."""
    start: int
    """Counted in Unicode code points."""
    end: int
    text: str
    confidence: float
    negated: bool
    historical: bool
    family: bool
    uncertain: bool


def annotating_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["text"])

    @router.post("/annotate", response_model=Table[Annotation])
    async def annotate(body: Annotating) -> Response:
        """`rows` has each mention of a concept, in the order of the documents."""
        # The client never takes the values of a mapping for paths.
        documents = body.documents if isinstance(body.documents, dict) else dict(enumerate(body.documents))
        limits.check(len(documents), limits.ITEMS, "documents")
        limits.check(sum(len(text or "") for text in documents.values()), MAX_CHARACTERS, "characters")
        options = body.model_dump(exclude={"taxonomy", "documents"})
        return await service.bulk(body.taxonomy, lambda chosen: table(chosen.annotate(documents, **options)))

    return router
