"""The methods of `Taxonomy` that lead from text to concepts."""

import pandas as pd

from umlsim.arrays.strings import as_text
from umlsim.client.base import TaxonomyBase
from umlsim.text import search


class TextMethods(TaxonomyBase):
    def find(self, text: str, k: int = 10) -> pd.DataFrame:
        """The concepts whose terms best match a text that may be partial or misspelt."""
        return search.find(self._engine.snapshot, as_text(text), k)
