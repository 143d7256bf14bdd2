"""All that is stored about a concept."""

from typing import Any

from umlsim.compiled import Numbers
from umlsim.measures.hierarchy.scorers import DEFAULT_IC
from umlsim.snapshot.view import View, ic_property
from umlsim.web import limits


def describe(
    view: View, concepts: Numbers, ic: str = DEFAULT_IC, offset: int = 0, limit: int = limits.LISTED
) -> list[dict[str, Any]]:
    """`offset` and `limit` choose a page of the children, and of the scores of each stored run."""
    rows = view.runner.rows(
        "explore/concepts",
        ids=view.vocabulary.ids_of(concepts).to_pylist(),
        load=view.vocabulary.load,
        taxonomy=view.name,
        stored_taxonomy=view.entry.stored_name,
        ic=ic_property(view.named("ic", ic)),
        offset=offset,
        limit=limit,
    )
    for row in rows:
        row["ic_name"] = ic
        row["stored"] = [score for run in row["runs"] for score in run.pop("scores")]
    return rows


def in_brief(view: View, concepts: Numbers) -> list[dict[str, Any]]:
    """Enough to tell the senses of a term apart."""
    rows = describe(view, concepts, limit=0)
    return [{key: row[key] for key in ("id", "name", "semantic_types", "parents")} for row in rows]
