"""Ancestors, LCSs and paths, asked of Neo4j with the queries that users also run in Browser."""

from dataclasses import dataclass, field

from umlsim.client.aliases import ConceptLike
from umlsim.client.base import TaxonomyBase
from umlsim.scoring.engine import Engine
from umlsim.scoring.naming import read_code
from umlsim.scoring.single import best_pair


@dataclass(frozen=True)
class Concept:
    """A concept in the answer of `ancestors`, `descendants`, `lcs` or `path`. Calls take it as a concept.

    Attributes
    ----------
    id : str
        Its id in the vocabulary.
    name : str
        Its preferred term.
    depth : int
        The number of concepts on the longest chain from the root, which has depth 1.
    steps : int
        The number of edges to this ancestor or descendant, through this LCS, or along the path so far.

    Examples
    --------
    >>> print(hp.ancestors("Myopia")[0])
    Myopia (HP:0000545)
    """

    id: str
    name: str
    depth: int = field(compare=False)
    steps: int = field(compare=False)

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"


def _ancestors(engine: Engine, concept: ConceptLike) -> list[Concept]:
    concept_id = read_code(engine, concept).id
    rows = engine.vocabulary.runner.rows("ancestors", taxonomy=engine.snapshot.name, id=concept_id)
    return [Concept(**row) for row in rows]


def _between(engine: Engine, query: str, a: ConceptLike, b: ConceptLike, senses_by: str) -> list[Concept]:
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
    def ancestors(self, concept: ConceptLike) -> list[Concept]:
        """List a concept and everything above it.

        Parameters
        ----------
        concept : ConceptLike
            An id, a code or a term that names one concept.

        Returns
        -------
        list of Concept
            The concept itself, then its ancestors, nearest first. Empty if it is outside the taxonomy.

        Raises
        ------
        UnknownConcept
            If it names no concept.
        InputError
            If it names several.

        Examples
        --------
        >>> [concept.name for concept in hp.ancestors("Myopia")[:2]]
        ['Myopia', 'Abnormality of refraction']
        """
        return _ancestors(self._engine, concept)

    def lcs(self, a: ConceptLike, b: ConceptLike) -> list[Concept]:
        """List the least common subsumers: the shared ancestors with no other shared ancestor below them.

        Parameters
        ----------
        a, b : ConceptLike
            Ids, codes or terms. An ambiguous term takes its sense that is closest to the other concept.

        Returns
        -------
        list of Concept
            Deepest first. The measures of depth use the first. Empty if a concept is outside the taxonomy.

        Examples
        --------
        >>> hp.lcs("Myopia", "Astigmatism")[0].name
        'Abnormality of refraction'
        """
        return _between(self._engine, "lcs", a, b, senses_by="wup")

    def path(self, a: ConceptLike, b: ConceptLike) -> list[Concept]:
        """Find a shortest path from `a` up to a common ancestor and down to `b`.

        Parameters
        ----------
        a, b : ConceptLike
            Ids, codes or terms. An ambiguous term takes its sense that is closest to the other concept.

        Returns
        -------
        list of Concept
            The path, with both of its ends. Empty if a concept is outside the taxonomy.

        Examples
        --------
        >>> [concept.name for concept in hp.path("Myopia", "Astigmatism")]
        ['Myopia', 'Abnormality of refraction', 'Astigmatism']
        """
        return _between(self._engine, "shortest_path", a, b, senses_by="path")
