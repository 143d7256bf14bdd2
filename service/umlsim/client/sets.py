"""The methods of `Taxonomy` for sets of concepts."""

from collections.abc import Iterable, Iterator

import pandas as pd

from umlsim.client.aliases import Combine, Concepts, MeasureName, NamedSets
from umlsim.client.base import TaxonomyBase
from umlsim.measures.registry import DEFAULT_MEASURE
from umlsim.scoring import sets


class SetMethods(TaxonomyBase):
    def score_sets(
        self,
        sets_a: Iterable[Concepts],
        sets_b: Iterable[Concepts],
        measure: MeasureName = DEFAULT_MEASURE,
        combine: Combine = "bma",
        *,
        source: str | None = None,
    ) -> pd.DataFrame:
        """Score pairs of sets of concepts.

        Parameters
        ----------
        sets_a, sets_b : iterable of lists of concepts
            Equally many sets. The first of one is scored against the first of the other, and so on.
        measure : str, default "lin"
            The measure that scores two members, with its options.
        combine : {"bma", "pooled", "max", "average", "simui", "simgic"}, default "bma"
            How the members' scores become one. `bma` is the best-match average.
        source : str, optional
            The members are bare codes of this source.

        Returns
        -------
        pandas.DataFrame
            A `score` and a `note` for each pair. The note names the members that were left out.

        Examples
        --------
        >>> hp.score_sets([["Myopia", "Seizure"]], [["Seizure", "Myopia"]])["score"].tolist()
        [1.0]
        """
        return sets.score_sets(self._engine, sets_a, sets_b, measure, combine, source)

    def rank_sets(
        self,
        query: Concepts,
        named_sets: NamedSets,
        measure: MeasureName = DEFAULT_MEASURE,
        k: int | None = 10,
        combine: Combine = "bma",
        *,
        source: str | None = None,
    ) -> pd.DataFrame:
        """Rank sets, such as diseases, by how alike they are to one set, such as a patient's signs.

        Parameters
        ----------
        query : list of concepts
            The set to compare the others with.
        named_sets : mapping, pandas.Series or path
            The sets to rank: lists of concepts by id, a table of set and concept, or an annotation file.
        k : int or None, default 10
            How many sets to return. None returns all that have a score.
        measure : str, default "lin"
            The measure that scores two members, with its options.
        combine : {"bma", "pooled", "max", "average", "simui", "simgic"}, default "bma"
            How the members' scores become one. `bma` is the best-match average.
        source : str, optional
            The members are bare codes of this source.

        Returns
        -------
        pandas.DataFrame
            Best first: `id`, `name`, `score` and `note`.

        Examples
        --------
        >>> hp.rank_sets(["Myopia"], {"brain": ["Seizure"], "eye": ["Astigmatism"]})["id"].tolist()
        ['eye', 'brain']
        """
        return sets.Ranker(self._engine, named_sets, source).rank(query, measure, combine, k)

    def stream_sets(
        self,
        named_sets: NamedSets,
        against: "NamedSets | None" = None,
        measure: MeasureName = DEFAULT_MEASURE,
        k: int | None = 10,
        combine: Combine = "bma",
        *,
        source: str | None = None,
    ) -> Iterator[pd.DataFrame]:
        """Score each set against each other one, or rank other sets for each, a block of rows at a time.

        Parameters
        ----------
        named_sets : mapping, pandas.Series or path
            Lists of concepts by id, a table of set and concept, or an annotation file.
        against : mapping, pandas.Series or path, optional
            The sets to rank for each of `named_sets`.
        k : int or None, default 10
            How many of `against` to keep for each set.
        measure : str, default "lin"
            The measure that scores two members, with its options.
        combine : {"bma", "pooled", "max", "average", "simui", "simgic"}, default "bma"
            How the members' scores become one. `bma` is the best-match average.
        source : str, optional
            The members are bare codes of this source.

        Returns
        -------
        iterator of pandas.DataFrame
            `a`, `b`, `score` and `note` for each two sets. With `against`, `set` and the columns of
            `rank_sets`.

        Examples
        --------
        >>> patients = {"one": ["Myopia"], "two": ["Seizure"], "three": ["Ataxia"]}
        >>> len(pd.concat(hp.stream_sets(patients)))
        3
        """
        engine = self._engine
        members, _ = sets.named_sets(engine, named_sets, source)
        if against is None:
            return sets.score_set_pairs(engine, members, measure, combine, source)
        ranker = sets.Ranker(engine, against, source)
        ranked = (ranker.rank(query, measure, combine, k).assign(set=name) for name, query in members.items())
        return (frame[["set", *frame.columns[:-1]]] for frame in ranked)
