"""Ancestors, LCSs and paths, asked of Neo4j with the queries that users also run in Browser."""

from dataclasses import dataclass, field

from umlsim.scoring.single import best_pair, concepts_of
from umlsim.snapshot.view import View
from umlsim_cypher.errors import InputError


@dataclass(frozen=True)
class Concept:
    """It can be passed wherever a concept is wanted."""

    id: str
    name: str
    depth: int = field(compare=False)
    """Concepts on the longest chain from the root, which has depth 1."""
    steps: int = field(compare=False)
    """Edges up to an ancestor, through an LCS, or along a path."""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"


def ancestors(view: View, concept: object) -> list[Concept]:
    concepts = concepts_of(view, concept)
    ids = view.vocabulary.ids_of(concepts[view.ancestry.nodes_of(concepts) >= 0]).to_pylist()
    if len(ids) > 1:
        raise InputError(f"{concept!r} names several concepts. Choose one: {', '.join(ids)}.")
    return [
        Concept(**row) for one in ids for row in view.runner.rows("ancestors", taxonomy=view.name, id=one)
    ]


def between(view: View, query: str, a: object, b: object, senses_by: str) -> list[Concept]:
    """Run a query on a pair. An ambiguous term takes the sense that is closest by the measure `senses_by`."""
    x, y = (view.lexicon.sole_concept(side) if isinstance(side, str) else -1 for side in (a, b))
    if min(x, y) < 0:
        _, x, y, _ = best_pair(view, a, b, senses_by)
    ids = view.vocabulary.ids
    return [
        Concept(**row)
        for row in view.runner.rows(query, taxonomy=view.name, a=ids[x].as_py(), b=ids[y].as_py())
    ]
