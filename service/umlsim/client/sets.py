"""The methods of `Taxonomy` for sets of concepts."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from umlsim.client.aliases import Aspect, Combine, Concepts, MeasureLike, NamedSets, RankCombine, Words
from umlsim.client.base import TaxonomyBase
from umlsim.measures.hierarchy.scorers import DEFAULT_IC
from umlsim.measures.registry import DEFAULT_MEASURE
from umlsim.scoring.notes import report
from umlsim_common.errors import InputError
from umlsim_cypher.browser.links import filled


class SetMethods(TaxonomyBase):
    def score_sets(
        self,
        sets_a: Iterable[Concepts],
        sets_b: Iterable[Concepts],
        measure: MeasureLike = DEFAULT_MEASURE,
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
        from umlsim.scoring.sets import score_sets

        return score_sets(self._engine, sets_a, sets_b, measure, combine, source)

    def add_sets(
        self,
        name: str,
        sets: "NamedSets | None" = None,
        *,
        label: str | None = None,
        relationship: str | None = None,
        id_property: str = "id",
        source: str | None = None,
        aspect: Aspect | None = None,
        evidence: Words | None = None,
        prefix: Words | None = None,
        replace: bool = False,
        force: bool = False,
    ) -> None:
        """Store a collection of sets, such as patients, diseases or genes. Other calls then take its name.

        Parameters
        ----------
        name : str
            The collection's name.
        sets : path, mapping, pandas.Series or table, optional
            Phenopackets (a file, a folder or a zip), HPO's or GO's annotations, a table of set and concept,
            lists of concepts by id, or the result of `annotate`.
        label, relationship : str, optional
            In place of `sets`: your own nodes with this label, each as the set of the concepts that
            relationships of this type link it to.
        id_property : str, default "id"
            The property that identifies each of those nodes.
        source : str, optional
            The members are bare codes of this source.
        aspect : {"BP", "MF", "CC", "all"}, optional
            The part of GO to use. A file with several aspects needs one, or `all` to pool them.
        evidence : str or sequence of str, optional
            The evidence codes to use, as in `"IDA,IMP"` or `"experimental"`. `"-IEA"` uses all but IEA.
        prefix : str or sequence of str, optional
            Use only the sets whose ids have this prefix, such as `"OMIM"`.
        replace : bool, default False
            Replace a collection of this name.
        force : bool, default False
            Agree to lose the runs made from the old collection, and your own relationships to its sets.

        Raises
        ------
        InputError
            If a file is damaged. The message names it, and nothing is stored.
        NameInUse
            If the collection exists, and `replace` is not given.

        Examples
        --------
        >>> hp.add_sets("clinic", {"one": ["Myopia", "Tall stature"], "two": ["Seizure"]})
        >>> hp.registered("sets")[["name", "sets", "members"]].values.tolist()
        [['clinic', 2, 3]]
        """
        from umlsim.resources.sets.stored import OwnNodes
        from umlsim.store.sets import add_sets

        given: NamedSets | OwnNodes
        if sets is None and label and relationship:
            given = OwnNodes(label, relationship, id_property)
        elif sets is not None and not (label or relationship):
            given = sets
        else:
            raise InputError("Give either the sets, or both a label and a relationship type.")
        add_sets(
            self.graph, self._engine.snapshot, name, given,
            source=source, aspect=aspect, evidence=evidence, prefix=prefix, replace=replace, force=force,
        )  # fmt: skip

    def members(self, sets: NamedSets, which: str | None = None) -> pd.DataFrame:
        """List the members of a collection's sets, or of one of them.

        Parameters
        ----------
        sets : str, path, mapping, pandas.Series or table
            A stored collection's name, or anything that `add_sets` takes.
        which : str, optional
            One set's id, name or gene symbol.

        Returns
        -------
        pandas.DataFrame
            `set`, `set_name`, the member's `id` and `name`, `frequency`, `excluded` and `note`.

        Examples
        --------
        >>> hp.members({"one": ["Myopia"], "two": ["Seizure"]}, "two")["id"].tolist()
        ['HP:0001250']
        """
        from umlsim.resources.sets.opening import open_sets
        from umlsim.scoring.listing import members_frame

        engine = self._engine
        opened = open_sets(engine.snapshot, sets)
        return members_frame(engine, opened if which is None else opened.take(np.array([opened.find(which)])))

    def set_query(self, a: str, b: str, *, within: str, against: str) -> str:
        """The Cypher that draws, in Neo4j Browser, how one stored set matches another.

        Parameters
        ----------
        a, b : str
            The id, name or gene symbol of each set, such as a patient and a disease.
        within, against : str
            The stored collections that hold `a` and `b`.

        Returns
        -------
        str
            The saved query "Draw two sets' match", with its values written in.

        Examples
        --------
        >>> hp.add_sets("clinic", {"one": ["Myopia", "Tall stature"], "two": ["High myopia"]})
        >>> len(db.cypher(hp.set_query("one", "two", within="clinic", against="clinic")))
        2
        """
        from umlsim.io.sets import StoredName
        from umlsim.resources.sets.opening import open_sets

        def id_of(text: str, collection: str) -> str:
            sets = open_sets(self._engine.snapshot, StoredName(collection))
            return str(sets.ids[sets.find(text)])

        return filled(
            "set_picture", taxonomy=self.name, ic=DEFAULT_IC,
            collection_a=within, set_a=id_of(a, within), collection_b=against, set_b=id_of(b, against),
        )  # fmt: skip

    def rank_sets(
        self,
        query: "Concepts | NamedSets",
        named_sets: NamedSets,
        measure: MeasureLike | None = None,
        k: int | None = 10,
        combine: RankCombine | None = None,
        *,
        source: str | None = None,
        aspect: Aspect | None = None,
        evidence: Words | None = None,
        prefix: Words | None = None,
    ) -> pd.DataFrame:
        """Rank sets, such as diseases or genes, for one patient's signs or for a whole cohort.

        The ranking is for research. It is no diagnosis.

        Parameters
        ----------
        query : list of concepts, str, path, mapping, pandas.Series or table
            One set: a list of concepts, or a stored set's id, name or gene symbol. Or many, in any form
            that `named_sets` takes.
        named_sets : str, path, mapping, pandas.Series or table
            The sets to rank: a stored collection's name, or anything that `add_sets` takes.
        measure : str, optional
            The measure that scores two members, with its options. By default `lin`.
        k : int or None, default 10
            How many sets to return for each query. None returns all that have a score.
        combine : {"likelihood", "bma", "pooled", "max", "average", "simui", "simgic"}, optional
            How a set is scored. The default is `likelihood` for HPO's annotations if no measure is named,
            and otherwise `bma`, the best-match average.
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
        pandas.DataFrame
            `query`, `rank`, `id`, `name`, `score` and `note`, best first for each query. In a cohort, a
            query that nothing can be ranked for has one row, with no score and a note.

        Examples
        --------
        >>> signs = ["Ectopia lentis", "Aortic root aneurysm", "Tall stature", "Pneumothorax"]
        >>> hp.rank_sets(signs, "phenotype.hpoa", k=1, prefix="OMIM")["name"].tolist()
        ['Marfan syndrome']
        >>> hp.rank_sets(["Myopia"], {"brain": ["Seizure"], "eye": ["Astigmatism"]})["id"].tolist()
        ['eye', 'brain']
        """
        from umlsim.resources.sets.opening import is_one_set, open_queries, open_sets
        from umlsim.scoring.ranking import Ranking

        engine = self._engine
        ranked = open_sets(
            engine.snapshot, named_sets, source, aspect=aspect, evidence=evidence, prefix=prefix
        )
        queries = open_queries(engine.snapshot, query, source, ranked)
        frame = Ranking(engine, queries, ranked, measure, combine, k).frame()
        return frame.iloc[:0] if is_one_set(query) and pd.isna(frame["score"].iloc[0]) else frame

    def stream_sets(
        self,
        named_sets: NamedSets,
        against: "NamedSets | None" = None,
        measure: MeasureLike | None = None,
        k: int | None = 10,
        combine: RankCombine | None = None,
        *,
        source: str | None = None,
        aspect: Aspect | None = None,
        evidence: Words | None = None,
        prefix: Words | None = None,
    ) -> Iterator[pd.DataFrame]:
        """Score each set against each other one, or rank other sets for each, a block of rows at a time.

        Parameters
        ----------
        named_sets : str, path, mapping, pandas.Series or table
            A stored collection's name, or anything that `add_sets` takes.
        against : str, path, mapping, pandas.Series or table, optional
            The sets to rank for each of `named_sets`. `aspect`, `evidence` and `prefix` then apply to these.
        measure : str, optional
            The measure that scores two members, with its options. By default `lin`.
        k : int or None, default 10
            How many sets to return for each query. None returns all that have a score.
        combine : {"likelihood", "bma", "pooled", "max", "average", "simui", "simgic"}, optional
            How a set is scored. The default is `likelihood` for HPO's annotations if no measure is named,
            and otherwise `bma`, the best-match average.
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
        iterator of pandas.DataFrame
            `a`, `b`, `score` and `note` for each two sets. With `against`, the columns of `rank_sets`.

        Examples
        --------
        >>> patients = {"one": ["Myopia"], "two": ["Seizure"], "three": ["Ataxia"]}
        >>> len(pd.concat(hp.stream_sets(patients)))
        3
        """
        from umlsim.resources.sets.opening import open_queries, open_sets
        from umlsim.scoring.ranking import DEFAULT_COMBINE, Ranking
        from umlsim.scoring.sets import score_set_pairs

        engine = self._engine
        given = named_sets if against is None else against
        opened = open_sets(engine.snapshot, given, source, aspect=aspect, evidence=evidence, prefix=prefix)
        if against is None:
            report(opened.notes)
            return score_set_pairs(engine, opened, measure or DEFAULT_MEASURE, combine or DEFAULT_COMBINE)
        queries = open_queries(engine.snapshot, named_sets, source, opened)
        return Ranking(engine, queries, opened, measure, combine, k).parts()
