"""The methods of `Taxonomy` that follow the release's relations, of every kind."""

from typing import TYPE_CHECKING

from umlsim.client.aliases import ConceptLike, Words
from umlsim.client.base import TaxonomyBase
from umlsim.client.defaults import HUB_DEGREE
from umlsim.io.arguments import as_words

if TYPE_CHECKING:
    from umlsim.explanation.connections import Connections
    from umlsim.explanation.surroundings import Surroundings


class RelationMethods(TaxonomyBase):
    def connections(
        self,
        a: ConceptLike,
        b: ConceptLike,
        relations: Words | None = None,
        k: int = 10,
        *,
        max_degree: int = HUB_DEGREE,
    ) -> "Connections":
        """Find the shortest paths between two concepts through the release's relations, in either direction.

        Parameters
        ----------
        a, b : ConceptLike
            Ids, codes or terms that each name one concept. They may be outside the taxonomy.
        relations : str or list of str, optional
            Follow only these, such as `has_pharmacological_action` or `is_a`.
        k : int, default 10
            The most paths to return. Those through concepts with few relations come first.
        max_degree : int, default 1000
            A concept with more relations is a hub. Paths pass one only if there is no other way.

        Returns
        -------
        Connections
            Its `paths` each have `concepts` and `steps`, and its `note` says why there are none. It prints a
            line for each path, draws itself in a notebook, and has `save` and `as_dict`.

        Examples
        --------
        >>> hp.connections("Myopia", "Astigmatism")
        Myopia -is_a-> Abnormality of refraction <-is_a- Astigmatism
        """
        from umlsim.explanation.connections import connections

        return connections(self._engine, a, b, as_words(relations), k, max_degree)

    def relations(self, concept: ConceptLike, k: int = 8) -> "Surroundings":
        """List a concept's relations in the release, and its neighbours in stored runs.

        Parameters
        ----------
        concept : ConceptLike
            An id, a code or a term that names one concept.
        k : int, default 8
            The most concepts to name for each relation or run. The others are counted.

        Returns
        -------
        Surroundings
            Its `groups` each have a `relation`, a `direction`, a `count` and `concepts`. It prints as a list,
            draws itself in a notebook, and has `save` and `as_dict`.

        Examples
        --------
        >>> parents = hp.relations("Myopia").groups[0]
        >>> parents.relation, parents.concepts[0].name
        ('is_a', 'Abnormality of refraction')
        """
        from umlsim.explanation.surroundings import surroundings

        return surroundings(self._engine, concept, k)
