"""The methods of `Taxonomy` that lead from text to concepts."""

import pandas as pd

from umlsim.arrays.strings import as_text
from umlsim.client.base import TaxonomyBase
from umlsim.text import search


class TextMethods(TaxonomyBase):
    def find(self, text: str, k: int = 10) -> pd.DataFrame:
        """Find the concepts whose terms best match a text.

        Parameters
        ----------
        text : str
            An id or a term, which may be partial or misspelt.
        k : int, default 10
            The most concepts to return.

        Returns
        -------
        pandas.DataFrame
            Best first: `id`, `name`, the `term` that matched, its `match` from 0 to 1, and `in_taxonomy`.

        Examples
        --------
        >>> hp.find("hart atack", k=1)["name"].tolist()
        ['Myocardial infarction']
        """
        return search.find(self._engine.snapshot, as_text(text), k)
