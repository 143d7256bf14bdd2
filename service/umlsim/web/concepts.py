"""All that is stored about a concept."""

from typing import Any

from umlsim.arrays.compiled import Numbers
from umlsim.measures.hierarchy.scorers import DEFAULT_IC
from umlsim.scoring.engine import Engine
from umlsim.web import limits
from umlsim_cypher.entry import IcEntry


def describe(
    engine: Engine, concepts: Numbers, ic: str = DEFAULT_IC, offset: int = 0, limit: int = limits.LISTED
) -> list[dict[str, Any]]:
    """`offset` and `limit` choose a page of the children, and of the scores of each stored run."""
    rows = engine.vocabulary.runner.rows(
        "explore/concepts",
        ids=engine.vocabulary.ids_of(concepts).to_pylist(),
        load=engine.vocabulary.load,
        taxonomy=engine.snapshot.name,
        stored_taxonomy=engine.snapshot.entry.stored_name,
        ic=engine.snapshot.named(IcEntry, ic).property_key,
        offset=offset,
        limit=limit,
    )
    for row in rows:
        row["ic_name"] = ic
        row["stored"] = [score for run in row["runs"] for score in run.pop("scores")]
    return rows


def in_brief(engine: Engine, concepts: Numbers) -> list[dict[str, Any]]:
    """Enough to tell the senses of a term apart."""
    rows = describe(engine, concepts, limit=0)
    return [{key: row[key] for key in ("id", "name", "semantic_types", "parents")} for row in rows]
