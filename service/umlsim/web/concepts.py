"""All that is stored about a concept."""

from typing import Any

from umlsim.compiled import Numbers
from umlsim.measures.hierarchy.scorers import DEFAULT_IC
from umlsim.snapshot.view import View, ic_property

LISTED = 200
"""Children and stored neighbours of one concept."""


def describe(view: View, concepts: Numbers, listed: int = LISTED) -> list[dict[str, Any]]:
    return view.runner.rows(
        "explore/concepts",
        ids=view.vocabulary.ids_of(concepts).to_pylist(),
        load=view.vocabulary.load,
        taxonomy=view.name,
        ic=ic_property(view.named("ic", DEFAULT_IC)),
        limit=listed,
    )
