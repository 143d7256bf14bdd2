"""The methods of `Taxonomy` that say what a concept is."""

import pandas as pd

from umlsim.arrays.frames import frame_of
from umlsim.client.aliases import Concepts
from umlsim.client.base import TaxonomyBase
from umlsim.scoring.alignment import shared_index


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
        return self._engine.lexicon.knower(source)(text)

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
