"""The route that finds concepts in documents."""

from typing import Any

from fastapi import Response
from pydantic import Field

from umlsim.client.defaults import MIN_MENTION_CONFIDENCE
from umlsim.client.taxonomy import Taxonomy
from umlsim.web import limits
from umlsim.web.answers import table
from umlsim.web.models import Named, RowSet
from umlsim.web.parameters import Body
from umlsim.web.routing import RouteGroup

MAX_CHARACTERS = 10_000_000

routes = RouteGroup("text")


class Annotating(Body):
    documents: list[str | None] | dict[str, str | None] = Field(
        description=f"Texts, in a list or by their keys: up to {MAX_CHARACTERS:,} characters in all."
    )
    under: str | list[str] | None = Field(None, description="Only these concepts and those below them.")
    min_confidence: float = MIN_MENTION_CONFIDENCE
    nested: bool = Field(True, description='Also give "colitis" inside "ulcerative colitis".')

    def keyed(self) -> dict[Any, str | None]:
        """The client never takes the values of a mapping for paths."""
        return self.documents if isinstance(self.documents, dict) else dict(enumerate(self.documents))

    def check(self) -> None:
        limits.check(len(self.documents), limits.ITEMS, "documents")
        limits.check(sum(len(text or "") for text in self.keyed().values()), MAX_CHARACTERS, "characters")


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


@routes.bulk("/annotate", RowSet[Annotation])
def annotate(taxonomy: Taxonomy, body: Annotating) -> Response:
    """`rows` has each mention of a concept, in the order of the documents."""
    return table(taxonomy.annotate(body.keyed(), **body.arguments("documents")))
