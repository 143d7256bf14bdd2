"""The methods of `Taxonomy` that explain the score of two sets, and that find groups."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from umlsim.client.aliases import (
    Aspect,
    Combine,
    Concepts,
    FilePath,
    MeasureLike,
    NamedSets,
    RankCombine,
    Words,
)
from umlsim.client.base import TaxonomyBase
from umlsim.measures.registry import DEFAULT_MEASURE
from umlsim_common.errors import InputError

if TYPE_CHECKING:
    from umlsim.explanation.clusters import Clustering
    from umlsim.explanation.explain_sets import SetExplanation


class SetExplainingMethods(TaxonomyBase):
    def explain_sets(
        self,
        a: Concepts | FilePath,
        b: Concepts | FilePath,
        measure: MeasureLike | None = None,
        combine: RankCombine | None = None,
        *,
        against: "NamedSets | None" = None,
        within: "NamedSets | None" = None,
        source: str | None = None,
        aspect: Aspect | None = None,
        evidence: Words | None = None,
        prefix: Words | None = None,
    ) -> "SetExplanation":
        """Show which member of one set matched which of another, and what each added to the score.

        Parameters
        ----------
        a, b : list of concepts, str or path
            Each is a list of concepts, a phenopacket, or a set's id, name or gene symbol.
        measure : str, optional
            The measure that scores two members, with its options. By default `lin`.
        combine : {"likelihood", "bma", "pooled", "max", "average", "simui", "simgic"}, optional
            How the sets are scored. The default is that of `rank_sets` for the collection of `b`.
        against : str, path, mapping, pandas.Series or table, optional
            The collection that has `b`. Without it, every stored collection is searched.
        within : str, path, mapping, pandas.Series or table, optional
            The collection that has `a`. Without it, `against` is searched, and then the stored ones.
        source : str, optional
            The members are bare codes of this source.
        aspect : {"BP", "MF", "CC", "all"}, optional
            The part of GO to use. A file with several aspects needs one, or `all` to pool them.
        evidence : str or sequence of str, optional
            The evidence codes to use, as in `"IDA,IMP"` or `"experimental"`. `"-IEA"` uses all but IEA.
        prefix : str or sequence of str, optional
            Use only the sets whose ids have this prefix, such as `"OMIM"`.

        Returns
        -------
        SetExplanation
            It prints as text, has the table `matches`, draws itself in a notebook, and has `save`.

        Examples
        --------
        >>> signs = ["Ectopia lentis", "Tall stature", "Hepatomegaly"]
        >>> why = hp.explain_sets(signs, "OMIM:154700", against="phenotype.hpoa")
        >>> why.b.name, why.combine
        ('Marfan syndrome', 'likelihood')
        >>> why.matches.loc[0, ["name", "match_name"]].tolist()
        ['Ectopia lentis', 'Ectopia lentis']
        """
        from umlsim.explanation.explain_sets import explain_sets
        from umlsim.resources.sets.opening import locate_set, open_beside, open_sets

        engine = self._engine
        snapshot = engine.snapshot
        selection: dict[str, Any] = {"aspect": aspect, "evidence": evidence, "prefix": prefix}
        of_b = None if against is None else open_sets(snapshot, against, source, **selection)
        if within is None:
            of_a = None
        elif of_b is None:
            of_a = open_sets(snapshot, within, source, **selection)
        else:
            of_a = open_beside(snapshot, within, of_b, source)
        second, of_b_if_named = locate_set(snapshot, b, source, within=of_b, nearby=of_a)
        first, _ = locate_set(snapshot, a, source, within=of_a, nearby=of_b_if_named or of_b)
        return explain_sets(engine, first, second, of_b_if_named, measure, combine)

    def cluster(
        self,
        items: "Concepts | NamedSets",
        measure: MeasureLike = DEFAULT_MEASURE,
        combine: Combine = "bma",
        *,
        groups: int | None = None,
        above: float | None = None,
        linkage: Literal["average", "complete", "single"] = "average",
        p_values: Mapping[str, float] | Iterable[float] | None = None,
        only: Iterable[str] | None = None,
        source: str | None = None,
        aspect: Aspect | None = None,
        evidence: Words | None = None,
        prefix: Words | None = None,
    ) -> "Clustering":
        """Put concepts, or sets of them, in groups with a representative each.

        Without `groups` or `above`, the tree is cut where the mean silhouette is best.

        Parameters
        ----------
        items : list of concepts, str, path, mapping, pandas.Series or table
            A plain list of concepts. Or sets: a stored collection's name, or anything that `add_sets` takes.
        measure : str, default "lin"
            The measure that scores two concepts, with its options.
        combine : {"bma", "pooled", "max", "average", "simui", "simgic"}, default "bma"
            For sets, how the members' scores become one.
        groups : int, optional
            How many groups to make.
        above : float, optional
            Join groups for as long as they are closer than this score.
        linkage : {"average", "complete", "single"}, default "average"
            Whether two groups are as close as their mean pair, their farthest or their closest.
        p_values : sequence or mapping of float, optional
            One for each item, in order or by item. A group's representative is then the item with the
            least, which thins a list of enriched terms. Otherwise it is the one closest to the others.
        only : list of str, optional
            Use only the sets with these ids, names or gene symbols.
        source : str, optional
            The members are bare codes of this source.
        aspect : {"BP", "MF", "CC", "all"}, optional
            The part of GO to use. A file with several aspects needs one, or `all` to pool them.
        evidence : str or sequence of str, optional
            The evidence codes to use, as in `"IDA,IMP"` or `"experimental"`. `"-IEA"` uses all but IEA.
        prefix : str or sequence of str, optional
            Use only the sets whose ids have this prefix, such as `"OMIM"`.

        Returns
        -------
        Clustering
            It has the tables `groups`, `representatives`, `matrix` and `distances`, and scipy's `linkage`.
            It draws its heat map in a notebook, and has `save`.

        Raises
        ------
        LimitExceeded
            For more than 20,000 items.

        Examples
        --------
        >>> signs = ["Myopia", "Seizure", "Hypermetropia", "Focal-onset seizure"]
        >>> hp.cluster(signs, p_values=[0.04, 0.001, 0.002, 0.03]).representatives["name"].tolist()
        ['Hypermetropia', 'Seizure']
        """
        from umlsim.explanation.clusters import cluster_concepts, cluster_sets
        from umlsim.resources.sets.opening import is_one_set, open_sets
        from umlsim.scoring.clustering import Cut
        from umlsim.scoring.set_matrix import ChosenSets

        engine = self._engine
        cut = Cut(groups, above, linkage)
        if not is_one_set(items):
            sets = open_sets(engine.snapshot, items, source, aspect=aspect, evidence=evidence, prefix=prefix)
            return cluster_sets(engine, ChosenSets.of(sets, only), measure, combine, cut, p_values)
        if only is not None or aspect or evidence or prefix:
            raise InputError(
                "`only`, `aspect`, `evidence` and `prefix` choose among sets, not among concepts."
            )
        return cluster_concepts(engine, items, measure, source, cut, p_values)
