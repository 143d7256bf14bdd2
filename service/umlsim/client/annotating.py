"""The methods of `Taxonomy` that find concepts in whole documents."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from umlsim.arrays.frames import frame_of
from umlsim.client.aliases import ConceptLike, Concepts, FilePath
from umlsim.client.base import TaxonomyBase
from umlsim.client.defaults import MIN_MENTION_CONFIDENCE
from umlsim_common.errors import InputError
from umlsim_common.progress import progress

Documents: TypeAlias = "FilePath | Iterable[FilePath | None] | Mapping[Any, str | None] | pd.Series[Any]"
"""One text, several, texts by their keys, or files and folders of documents."""


class AnnotationMethods(TaxonomyBase):
    def annotate(
        self,
        documents: Documents,
        under: ConceptLike | Concepts | None = None,
        *,
        min_confidence: float = MIN_MENTION_CONFIDENCE,
        nested: bool = True,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """Find the concepts that documents mention.

        Parameters
        ----------
        documents : Documents
            A text, a list of texts, a mapping or Series of texts, or files and folders in any format that
            `add_corpus` reads. A string is a path only if it looks like a file's name.
        under : concept or list of concepts, optional
            Report only these concepts and those below them.
        min_confidence : float, default 0.6
            Leave out mentions that match their term less closely. The confidence is not a probability.
        nested : bool, default True
            Also report a broader concept inside a longer mention, as "colitis" in "ulcerative colitis".
        scheduler : str, optional
            The address of a Dask cluster that is to read the files. By default, local processes do.

        Returns
        -------
        pandas.DataFrame
            A row for each mention, in order: `document` (its position, key or PMID), `start` and `end` in
            characters, the `text` between them, `id`, `name`, `confidence`, and the flags `negated`,
            `historical`, `family` and `uncertain`. `add_sets` and `rank_sets` take it as a set per document.

        Examples
        --------
        >>> found = hp.annotate("Hypoplasia of the radius and ulna, but no seizures.")
        >>> found[["start", "end", "name", "negated"]]
           start  end                      name  negated
        0      0   24  Hypoplasia of the radius    False
        1      0   33    Hypoplasia of the ulna    False
        2     42   50                   Seizure     True
        """
        blocks = list(
            self.stream_annotations(
                documents,
                under,
                min_confidence=min_confidence,
                nested=nested,
                scheduler=scheduler,
            )
        )
        return blocks[0] if len(blocks) == 1 else pd.concat(blocks, ignore_index=True)

    def stream_annotations(
        self,
        documents: Documents,
        under: ConceptLike | Concepts | None = None,
        *,
        min_confidence: float = MIN_MENTION_CONFIDENCE,
        nested: bool = True,
        scheduler: str | None = None,
    ) -> Iterator[pd.DataFrame]:
        """Give the result of `annotate` in blocks, so that it need not fit in memory.

        Parameters
        ----------
        documents : Documents
            As for `annotate`.
        under : concept or list of concepts, optional
            Report only these concepts and those below them.
        min_confidence : float, default 0.6
            Leave out mentions that match their term less closely. The confidence is not a probability.
        nested : bool, default True
            Also report a broader concept inside a longer mention.
        scheduler : str, optional
            The address of a Dask cluster that is to read the files.

        Returns
        -------
        iterator of pandas.DataFrame
            At least one block. No document is divided between two.

        Examples
        --------
        >>> sum(len(block) for block in hp.stream_annotations(["Ataxia", "Short stature and myopia"]))
        3
        """
        from umlsim.io.documents.given import KeyedTexts, given_documents
        from umlsim.resources.corpus.annotating import annotate_files, annotate_texts
        from umlsim.text.annotating import Annotator
        from umlsim.text.cues import Assertion
        from umlsim.text.lexicon import open_lexicon
        from umlsim.text.spans import open_span_finder
        from umlsim.text.under import under_mask

        if not (isinstance(min_confidence, int | float) and 0 <= min_confidence <= 1):
            raise InputError(f"min_confidence is a number from 0 to 1, not {min_confidence!r}.")
        given = given_documents(documents)
        if scheduler and isinstance(given, KeyedTexts):
            raise InputError("A cluster annotates files. Save the texts in one, or leave `scheduler` out.")
        engine = self._engine
        vocabulary = engine.vocabulary
        allowed = np.ones(len(vocabulary), np.bool_) if under is None else under_mask(engine.snapshot, under)
        annotator = Annotator(open_span_finder(engine.snapshot), allowed, nested, min_confidence)

        def as_frame(found: pa.Table, keys: "pd.Index[Any]") -> pd.DataFrame:
            concepts = found["concept"].to_numpy()
            assertions = found["assertion"].to_numpy()
            columns = {
                "start": found["start"].to_numpy().copy(),
                "end": found["end"].to_numpy().copy(),
                "text": found["text"],
                "id": vocabulary.ids_of(concepts),
                "name": vocabulary.names_of(concepts),
                "confidence": found["confidence"].to_numpy().round(2),
            }
            for flag in Assertion:
                columns[str(flag.name).lower()] = assertions & flag != 0
            frame = frame_of(columns, engine.provenance([]))
            frame.insert(0, "document", keys.take(found["row"].to_numpy()))
            return frame

        def from_texts(keyed: KeyedTexts) -> Iterator[pd.DataFrame]:
            done = 0
            with progress("Annotating", len(keyed.texts)) as advance:
                for found in annotate_texts(annotator, keyed.texts):
                    reached = found["row"][-1].as_py() if len(found) else done
                    advance(reached - done)
                    done = reached
                    yield as_frame(found, keyed.keys)

        if isinstance(given, KeyedTexts):
            return from_texts(given)
        parts = annotate_files(annotator, given, open_lexicon(vocabulary).knows, scheduler)
        return (as_frame(found, pd.Index(keys.to_pandas())) for found, keys in parts)
