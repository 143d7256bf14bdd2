"""The methods of `Taxonomy` for adding, listing and dropping what measures read."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from umlsim.client.base import TaxonomyBase
from umlsim.io.arguments import Paths, as_given
from umlsim.io.source import TablePath
from umlsim.store import ic, inventory


class ResourceMethods(TaxonomyBase):
    def add_ic(
        self,
        name: str,
        counts: ic.CountsSource,
        *,
        smooth: bool = False,
        replace: bool = False,
        force: bool = False,
    ) -> None:
        """Information content from counts, probabilities or annotations, for use as in `lin:ic=NAME`."""
        ic.add_ic(
            self.graph, self._engine.snapshot, name, counts, smooth=smooth, replace=replace, force=force
        )

    def add_corpus(
        self,
        name: str,
        files: Paths,
        *,
        years: str | int | Sequence[int | None] | None = None,
        scheduler: str | None = None,
        stoplist: str | Path | None = "default",
        compounds: str | Path | None = None,
        stem: bool = False,
        window: int = 1,
        smooth: bool = False,
        replace: bool = False,
        force: bool = False,
    ) -> None:
        """Count documents for the corpus measures, `o2vector` and `embedding`. Adds an IC of that name."""
        from umlsim.store.corpora import add_corpus
        from umlsim.text.pipeline import make_pipeline

        pipeline = make_pipeline(stoplist, compounds, stem)
        add_corpus(
            self.graph, self._engine.snapshot, name, as_given(files), pipeline,
            years=years, scheduler=scheduler, window=window, smooth=smooth, replace=replace, force=force,
        )  # fmt: skip

    def add_gloss(
        self,
        name: str,
        *,
        config: str | Path | None = None,
        sources: str | Iterable[str] | None = None,
        items: str | Iterable[str] | None = None,
        stoplist: str | Path | None = "default",
        compounds: str | Path | None = None,
        stem: bool = False,
        replace: bool = False,
        force: bool = False,
    ) -> None:
        """Say what text stands for a concept, for use as in `lesk:gloss=NAME`."""
        from umlsim.store.glosses import add_gloss
        from umlsim.text.pipeline import make_pipeline

        add_gloss(
            self.graph, self._engine.snapshot, name, make_pipeline(stoplist, compounds, stem),
            config=config, sources=sources, items=items, replace=replace, force=force,
        )  # fmt: skip

    def add_matrix(
        self, name: str, matrix: str | Path, index: str | Path, *, replace: bool = False, force: bool = False
    ) -> None:
        """Register a word matrix of UMLS::Similarity, for use as in `o2vector:matrix=NAME`."""
        from umlsim.store.glosses import add_matrix

        add_matrix(self.graph, self._engine.snapshot, name, matrix, index, replace=replace, force=force)

    def add_vectors(self, name: str, file: TablePath, *, replace: bool = False, force: bool = False) -> None:
        """Register your own word or concept vectors, for use as in `embedding:vectors=NAME`."""
        from umlsim.store.vectors import add_vectors

        add_vectors(self.graph, self._engine.snapshot, name, file, replace=replace, force=force)

    def store_vectors(self, name: str | None = None) -> None:
        """Copy the vectors of `embedding` to Neo4j, for the saved query `embedding_neighbours`.

        Scores need no such copy. If the vectors are stored already, nothing changes.

        Parameters
        ----------
        name : str, optional
            `"vocabulary"`, or the name of a corpus. By default, the vectors that `embedding` uses: those of
            the only corpus, or with no corpus those of the vocabulary.

        Raises
        ------
        NotFound
            If there are no vectors of this name.
        InputError
            If there are several corpora, and none is named.

        Examples
        --------
        >>> hp.store_vectors()
        >>> hp.registered("vectors")["name"].tolist()
        ['vocabulary']
        """
        from umlsim.store.vectors import store_learnt

        store_learnt(self.graph, self._engine.snapshot, name)

    def registered(self, kind: str) -> pd.DataFrame:
        """What is registered with this taxonomy, of one kind, such as `ic`."""
        inventory.check_registered(kind)
        return inventory.listing(self.graph, kind, self.name)

    def drop(self, kind: str, name: str, *, force: bool = False) -> None:
        """Drop something registered with this taxonomy. `force` agrees to lose the runs that used it."""
        inventory.check_registered(kind)
        inventory.drop(self.graph, kind, name, self.name, force)
