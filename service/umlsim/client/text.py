"""The methods of `Taxonomy` that lead from text to concepts."""

import os
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from umlsim.arrays.strings import as_text
from umlsim.client.aliases import ConceptLike, FilePath
from umlsim.client.base import TaxonomyBase
from umlsim.client.defaults import MIN_LINK_CONFIDENCE
from umlsim.io.source import is_file
from umlsim_common.errors import InputError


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
        from umlsim.text import search

        return search.find(self._engine.snapshot, as_text(text), k)

    def link(
        self,
        texts: str | Iterable[str | None],
        k: int = 1,
        context: str | Iterable[str | None] | None = None,
        under: ConceptLike | Iterable[ConceptLike] | None = None,
        min_confidence: float = MIN_LINK_CONFIDENCE,
        *,
        abbreviations: FilePath | Mapping[str, str | Sequence[str]] | None = None,
        corpus: FilePath | Iterable[FilePath] | None = None,
        corrections: FilePath | pd.DataFrame | Mapping[str, ConceptLike | None] | None = None,
        vectors: str | None = None,
    ) -> pd.DataFrame:
        """Link short texts, such as problem-list entries or mentions, to concepts.

        Parameters
        ----------
        texts : str or iterable of str
            A list, an array or a Series. A text that cannot be read costs its own row, whose note says why.
        k : int, default 1
            The most candidates for each text, up to 100.
        context : str or iterable of str, optional
            Each text's document, or one for all. Its abbreviations are used, and an ambiguous word takes
            the sense that is most similar to the document's other concepts.
        under : concept or iterable of concepts, optional
            Link only to these and what is below them. A MeSH supplementary record is under its headings.
        min_confidence : float, default 0.25
            Below this, the answer is "no match". With `k` above 1, the first candidate must reach it, and
            its alternatives are then given whatever their confidence.
        abbreviations : path or mapping, optional
            Short forms with their long forms, the likeliest first. They come before the built-in shorthand.
        corpus : path or iterable of paths, optional
            Documents in any format that `add_corpus` reads. The abbreviations that they define are used.
        corrections : path, pandas.DataFrame or mapping, optional
            Texts with the concepts that they mean, or None for no concept; or a review sheet with its
            `correction` column filled in. A blank corrects nothing. For a text that is read as negated, say
            which you mean: "no Seizure" for "no fits", but "has Amenorrhea" for "no monthlies".
        vectors : str, optional
            Vectors from `add_vectors`, such as a neural model's, as a second stage. Where matching words
            leaves doubt, they rank the candidates again and add concepts that share no word with the text.

        Returns
        -------
        pandas.DataFrame
            A row per text and candidate, under the text's index: `text`, `rank`, `id` (null for no match),
            `name`, `confidence` (the probability that the concept is right), `negated`, `historical`,
            `family`, `uncertain`, `note`, the `term` that matched, and `how`.

        Examples
        --------
        >>> links = hp.link(["h/o MI", "no siezures", "zzzz"])
        >>> links[["name", "negated", "historical"]]
                            name  negated  historical
        0  Myocardial infarction    False        True
        1                Seizure     True       False
        2                    NaN    False       False
        """
        from umlsim.io.linking import corpus_texts, read_abbreviations, read_corrections
        from umlsim.scoring.linking import link

        if isinstance(texts, os.PathLike) or (isinstance(texts, str) and "." in texts and is_file(texts)):
            raise InputError(f"{texts} is a file. Give its column of texts, or run `umlsim link FILE`.")
        if isinstance(abbreviations, str | os.PathLike):
            abbreviations = read_abbreviations(abbreviations)
        if isinstance(corrections, str | os.PathLike | pd.DataFrame):
            corrections = read_corrections(corrections)
        return link(
            self._engine,
            texts,
            k,
            context,
            under,
            min_confidence,
            {} if abbreviations is None else dict(abbreviations),
            None if corpus is None else corpus_texts(corpus),
            {} if corrections is None else dict(corrections),
            vectors,
        )
