"""The methods of `Taxonomy` that say what a concept is."""

from typing import Any

import numpy as np
import pandas as pd

from umlsim.arrays.frames import frame_of
from umlsim.arrays.strings import as_text
from umlsim.client.aliases import ConceptLike, Concepts, MeasureNames
from umlsim.client.base import TaxonomyBase
from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.measures.hierarchy.scorers import DEFAULT_IC
from umlsim.measures.registry import by_name
from umlsim.scoring.alignment import shared_index
from umlsim.scoring.single import concepts_of, require_known
from umlsim_common.errors import InputError
from umlsim_cypher.entry import IcEntry


class ConceptMethods(TaxonomyBase):
    def knows(self, text: str, source: str | None = None) -> bool:
        """Say whether a text names a concept exactly.

        Parameters
        ----------
        text : str
            An id, a code or a term.
        source : str, optional
            The text is a bare code of this source.

        Returns
        -------
        bool
            True if it names one concept or several, in the taxonomy or outside it.

        Examples
        --------
        >>> hp.knows("nearsightedness"), hp.knows("can't see far")
        (True, False)
        """
        return self._engine.lexicon.knows_codes_of(source)(text)

    def require_known(
        self, concepts: Concepts, measures: MeasureNames = DEFAULT_MEASURE, *, source: str | None = None
    ) -> None:
        """Refuse an unknown concept, which in `score` would cost only its row.

        Parameters
        ----------
        concepts : list of concepts
            Ids, codes or terms.
        measures : str or list of str, default "lin"
            The measures that will score them. If one reads free text, any text that it can read passes.
        source : str, optional
            The concepts are bare codes of this source.

        Raises
        ------
        UnknownConcept
            For the first that is unknown, with near spellings.

        Examples
        --------
        >>> hp.require_known(["Myopia", "HP:0001250"])
        """
        require_known(self._engine, list(concepts), list(by_name(measures).values()), source)

    def senses(self, concept: ConceptLike) -> list[str]:
        """List the concepts that a text names.

        Parameters
        ----------
        concept : ConceptLike
            An id, a code or a term.

        Returns
        -------
        list of str
            Their ids, in order. An ambiguous term has several.

        Raises
        ------
        UnknownConcept
            If it names none.

        Examples
        --------
        >>> hp.senses("Heart attack")
        ['HP:0001658']
        """
        engine = self._engine
        return list(engine.vocabulary.ids_of(concepts_of(engine, concept)).to_pylist())

    def describe(
        self, concept: ConceptLike, *, ic: str | None = None, offset: int = 0, limit: int = 200
    ) -> list[dict[str, Any]]:
        """Read all that is stored about a concept.

        Parameters
        ----------
        concept : ConceptLike
            An id, a code or a term.
        ic : str, optional
            The information content to give, if not `sanchez`.
        offset, limit : int, default 0 and 200
            A page of the children, and of each stored run's scores.

        Returns
        -------
        list of dict
            One for each sense: `id`, `name`, `synonyms`, `codes`, `semantic_types`, `definitions`, `depth`,
            `ic`, `ic_name`, `parents`, `children`, `child_count`, the `runs` that scored it with the `count`
            of each, their scores as `stored`, closest first, and a `note`, as for a retired id.

        Raises
        ------
        UnknownConcept
            If it names no concept.

        Examples
        --------
        >>> (myopia,) = hp.describe("Nearsightedness")
        >>> myopia["name"], myopia["parents"][0]["name"]
        ('Myopia', 'Abnormality of refraction')
        """
        if offset < 0 or limit < 0:
            raise InputError(f"offset and limit cannot be negative, as {min(offset, limit)} is.")
        engine = self._engine
        ic = DEFAULT_IC if ic is None else ic
        rows = self.graph.rows(
            "explore/concepts",
            ids=self.senses(concept),
            load=engine.vocabulary.load,
            taxonomy=engine.snapshot.name,
            stored_taxonomy=engine.snapshot.entry.stored_name,
            ic=engine.snapshot.named(IcEntry, ic).property_key,
            offset=offset,
            limit=limit,
        )
        note = engine.lexicon.senses_of_one(as_text(concept)).remark(0)
        for row in rows:
            row["note"] = note
            row["ic_name"] = ic
            row["stored"] = [score for run in row["runs"] for score in run.pop("scores")]
        return rows

    def sample(self, n: int = 1, *, seed: int | None = None) -> list[str]:
        """Draw concepts of the taxonomy at random, with replacement.

        Parameters
        ----------
        n : int, default 1
            How many.
        seed : int, optional
            The same seed draws the same concepts.

        Returns
        -------
        list of str
            Their ids.

        Examples
        --------
        >>> hp.sample(3, seed=1) == hp.sample(3, seed=1)
        True
        """
        if n < 0:
            raise InputError(f"n cannot be negative, as {n} is.")
        engine = self._engine
        drawn = np.random.default_rng(seed).choice(engine.snapshot.ancestry.concept, n)
        return list(engine.vocabulary.ids_of(drawn).to_pylist())

    def names(self, ids: Concepts) -> "pd.Series[str]":
        """Look up the preferred terms of many ids.

        Parameters
        ----------
        ids : list or pandas.Series of str
            Ids as umlsim's results give them, such as the column `a_id` of `score`.

        Returns
        -------
        pandas.Series
            A name for each, with the index of a Series. Missing where the vocabulary has no such id.

        Examples
        --------
        >>> hp.names(["HP:0000545", "HP:0001250"]).tolist()
        ['Myopia', 'Seizure']
        """
        engine = self._engine
        index = shared_index(ids, None)
        names = engine.vocabulary.names_of(engine.lexicon.numbers(ids))
        return frame_of({"name": names}, index=index)["name"]
