"""The route for what changed between two releases."""

from typing import Annotated, Literal

from fastapi import Query, Response

from umlsim.web import limits
from umlsim.web.answers import table
from umlsim.web.models import Listing, NamedPair, Score, Shape
from umlsim.web.routing import RouteGroup
from umlsim.web.service import Service
from umlsim_common.errors import LimitExceeded

VocabularyName = Annotated[
    str | None,
    # Anything but a plain name would be taken for a path on the server.
    Query(pattern=r"^\w[\w-]{0,99}$", description="The name of a loaded vocabulary."),
]

routes = RouteGroup("releases")


class ConceptChange(Shape):
    id: str
    change: Literal["added", "retired", "merged", "renamed", "moved"]
    before: str | None
    """The old name or, for `moved`, the old parents."""
    after: str | None
    """The new name, the successor, the suggested successors or the new parents."""


class ScoreChange(NamedPair):
    measure: str
    before: Score
    after: Score
    change: Score
    why: str
    """The changes of the release that bear on this pair."""


class Changes(Listing[ConceptChange | ScoreChange]):
    before: str
    """The earlier release."""
    after: str
    """The later release."""


@routes.listing("/diff", Changes, bulk=True)
def diff(
    service: Service,
    before: VocabularyName = None,
    after: VocabularyName = None,
    run: Annotated[str | None, Query(max_length=limits.TEXT, description="A stored run.")] = None,
    k: Annotated[int | None, Query(le=limits.ITEMS, description="Only this many rows.")] = None,
) -> Response:
    """`rows` has the concepts that changed or, with `run`, its scores that changed, the largest first.

    Without `after`, they are the changes of the last upgrade.
    """
    changes = service.db.diff(before, after, run=run, k=limits.ITEMS if k is None else k)
    if k is None and len(changes) == limits.ITEMS:
        raise LimitExceeded(f"The changes reach the limit of {limits.ITEMS:,} rows. Give k.")
    return table(changes)
