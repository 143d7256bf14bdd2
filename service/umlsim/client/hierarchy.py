"""Ancestors, LCSs and paths, asked of Neo4j with the queries that users also run in Browser."""

from dataclasses import dataclass, field

from umlsim.client.base import TaxonomyBase
from umlsim.scoring.engine import Engine
from umlsim.scoring.single import best_pair, concepts_of
from umlsim_common.errors import InputError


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


def _ancestors(engine: Engine, concept: object) -> list[Concept]:
    concepts = concepts_of(engine, concept)
    ids = engine.vocabulary.ids_of(concepts[engine.snapshot.ancestry.nodes_of(concepts) >= 0]).to_pylist()
    if len(ids) > 1:
        raise InputError(f"{concept!r} names several concepts. Choose one: {', '.join(ids)}.")
    return [
        Concept(**row)
        for one in ids
        for row in engine.vocabulary.runner.rows("ancestors", taxonomy=engine.snapshot.name, id=one)
    ]


def _between(engine: Engine, query: str, a: object, b: object, senses_by: str) -> list[Concept]:
    """Run a query on a pair. An ambiguous term takes the sense that is closest by the measure `senses_by`."""
    x, y = (engine.lexicon.sole_concept(side) if isinstance(side, str) else -1 for side in (a, b))
    if min(x, y) < 0:
        _, x, y, _ = best_pair(engine, a, b, senses_by)
    ids = engine.vocabulary.ids
    return [
        Concept(**row)
        for row in engine.vocabulary.runner.rows(
            query, taxonomy=engine.snapshot.name, a=ids[x].as_py(), b=ids[y].as_py()
        )
    ]


class HierarchyMethods(TaxonomyBase):
    def ancestors(self, concept: object) -> list[Concept]:
        """The concept itself and all above it, nearest first. Empty if it is outside the taxonomy."""
        return _ancestors(self._engine, concept)

    def lcs(self, a: object, b: object) -> list[Concept]:
        """Every least common subsumer, deepest first. The first is the one that depth measures use."""
        return _between(self._engine, "lcs", a, b, senses_by="wup")

    def path(self, a: object, b: object) -> list[Concept]:
        """A shortest path from `a` up to a common ancestor and down to `b`."""
        return _between(self._engine, "shortest_path", a, b, senses_by="path")
