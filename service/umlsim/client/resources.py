"""The methods of `Taxonomy` for adding, listing and dropping what measures read."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from umlsim.client.aliases import FilePath, ResourceKind, Words
from umlsim.client.base import TaxonomyBase
from umlsim.io.arguments import Paths, as_given
from umlsim.io.source import TablePath
from umlsim.store import ic, inventory
from umlsim_common.errors import InputError

if TYPE_CHECKING:
    from umlsim.resources.embedding.models import Encoder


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
        """Add an information content made from your own counts, for use as in `lin:ic=NAME`.

        A concept's count is added to those of its ancestors, and its IC is −log₁₀ of its share of the total.

        Parameters
        ----------
        name : str
            The name of the new IC.
        counts : path, TableFile or mapping
            A count for each concept; or a file of counts, of probabilities, or of annotations such as a GAF.
        smooth : bool, default False
            Add one to each concept's count. Otherwise a concept with no count at or below it has no IC.
        replace : bool, default False
            Replace the IC of this name, if there is one.
        force : bool, default False
            Agree to lose the stored runs that used what is replaced.

        Examples
        --------
        >>> hp.add_ic("clinic", {"Myopia": 6, "Astigmatism": 4, "Seizure": 90})
        >>> round(hp.similarity("Myopia", "Astigmatism", "res:ic=clinic"), 3)
        1.0
        """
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
        stoplist: FilePath | None = "default",
        compounds: FilePath | None = None,
        stem: bool = False,
        window: int = 1,
        smooth: bool = False,
        replace: bool = False,
        force: bool = False,
    ) -> None:
        """Count the words and concepts of documents, for the corpus measures, `o2vector` and `embedding`.

        This also adds an IC of the same name.

        Parameters
        ----------
        name : str
            The name of the new corpus.
        files : path or list of paths
            Files, folders or zips of PubMed XML, MEDLINE text, tables, or text with a document on each line.
        years : int, str or (int, int), optional
            Keep only the documents of these years, as in `2015`, `"2010-"` or `(2010, 2020)`.
        scheduler : str, optional
            The address of a Dask scheduler. By default this machine's cores do the counting.
        stoplist : path, "default" or None, default "default"
            A file of words to leave out, the built-in English list, or no list.
        compounds : path, optional
            A file of phrases, each of which counts as one word.
        stem : bool, default False
            Stem the words by Porter's algorithm.
        window : int, default 1
            A bigram pairs a word with each of this many words after it.
        smooth : bool, default False
            Add one to each concept's count in the IC.
        replace : bool, default False
            Replace the corpus of this name, if there is one.
        force : bool, default False
            Agree to lose the stored runs that used what is replaced.

        Examples
        --------
        >>> size = Path("notes.txt").write_text("Seizure and ataxia.\\nSeizure with myopia.\\n")
        >>> hp.add_corpus("notes", "notes.txt")
        >>> round(hp.similarity("Seizure", "Ataxia", "dice:corpus=notes"), 2)
        0.67
        """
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
        config: FilePath | None = None,
        sources: Words | None = None,
        items: Words | None = None,
        stoplist: FilePath | None = "default",
        compounds: FilePath | None = None,
        stem: bool = False,
        replace: bool = False,
        force: bool = False,
    ) -> None:
        """Say which text stands for a concept, for use as in `lesk:gloss=NAME`.

        Parameters
        ----------
        name : str
            The name of the new gloss.
        config : path, optional
            A configuration file of UMLS::Similarity, in place of `sources` and `items`.
        sources : Words, optional
            Use only the definitions, links and names of these sources.
        items : Words, optional
            `CUI` for the concept's definitions; `TERM` for its names; `PAR`, `CHD`, `SIB`, `RB`, `RN` or `RO`
            for linked concepts' definitions; `LINKNAME` for their names; and `ST` for its
            semantic types' definitions. By default, those of the vocabulary's default gloss.
        stoplist : path, "default" or None, default "default"
            A file of words to leave out, the built-in English list, or no list.
        compounds : path, optional
            A file of phrases, each of which counts as one word.
        stem : bool, default False
            Stem the words by Porter's algorithm.
        replace : bool, default False
            Replace the gloss of this name, if there is one.
        force : bool, default False
            Agree to lose the stored runs that used what is replaced.

        Examples
        --------
        >>> hp.add_gloss("names", items="TERM")
        >>> hp.similarity("Myopia", "High myopia", "lesk:gloss=names") > 0
        True
        """
        from umlsim.store.glosses import add_gloss
        from umlsim.text.pipeline import make_pipeline

        add_gloss(
            self.graph, self._engine.snapshot, name, make_pipeline(stoplist, compounds, stem),
            config=config, sources=sources, items=items, replace=replace, force=force,
        )  # fmt: skip

    def add_matrix(
        self, name: str, matrix: FilePath, index: FilePath, *, replace: bool = False, force: bool = False
    ) -> None:
        """Add a word co-occurrence matrix of UMLS::Similarity, for use as in `o2vector:matrix=NAME`.

        Parameters
        ----------
        name : str
            The name of the new matrix.
        matrix : path
            Its rows, as in `vector-matrix.dat`.
        index : path
            Its words, as in `vector-index.dat`.
        replace : bool, default False
            Replace the matrix of this name, if there is one.
        force : bool, default False
            Agree to lose the stored runs that used what is replaced.

        Examples
        --------
        >>> size = Path("index.dat").write_text("eye 1 0\\nlens 2 7\\n")
        >>> size = Path("matrix.dat").write_text("1: 2 5\\n2: 1 3\\n")
        >>> hp.add_matrix("tiny", "matrix.dat", "index.dat")
        >>> "tiny" in hp.registered("matrix")["name"].tolist()
        True
        """
        from umlsim.store.glosses import add_matrix

        add_matrix(self.graph, self._engine.snapshot, name, matrix, index, replace=replace, force=force)

    def add_vectors(
        self,
        name: str,
        file: TablePath | None = None,
        *,
        model: "FilePath | Encoder | None" = None,
        replace: bool = False,
        force: bool = False,
    ) -> None:
        """Register your own vectors or a neural encoder, for use as in `embedding:vectors=NAME`.

        A model encodes each concept's name now, and free text whenever some is scored. If the encoding is
        interrupted, the same call resumes it. A model that is an object is kept only by this process: repeat
        the call in another to score free text there, which encodes no concept again.

        Parameters
        ----------
        name : str
            What to call the vectors.
        file : path or TableFile, optional
            word2vec text or binary, GloVe, or a table. Keys may be ids, codes, terms or words.
        model : str, path or encoder, optional
            In place of `file`: a sentence-transformers name or folder, which needs `umlsim[models]`; or
            anything whose `encode(texts)` turns a list of strings into a row of numbers for each.
        replace : bool, default False
            Replace the vectors that have this name.
        force : bool, default False
            Agree to lose the runs that were made with them.

        Raises
        ------
        InputError
            If the file or the model cannot be used. Nothing is stored then.
        NameInUse
            If other vectors have this name.

        Examples
        --------
        >>> class Letters:
        ...     def encode(self, texts):
        ...         return [[text.count(letter) for letter in "123"] for text in texts]
        >>> small = db.load("small.obo")
        >>> small.add_vectors("letters", model=Letters())
        >>> small.similarity("S:2", "stage 2", "embedding:vectors=letters")
        1.0
        """
        from umlsim.store.encoding import add_model_vectors
        from umlsim.store.vectors import add_vectors

        snapshot = self._engine.snapshot
        if file is not None and model is None:
            add_vectors(self.graph, snapshot, name, file, replace=replace, force=force)
        elif model is not None and file is None:
            add_model_vectors(self.graph, snapshot, name, model, replace=replace, force=force)
        else:
            raise InputError("Give either a file of vectors or a model (--model).")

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

    def registered(self, kind: ResourceKind | None = None) -> pd.DataFrame:
        """List the resources that this taxonomy has.

        Parameters
        ----------
        kind : ResourceKind, optional
            Only this kind, such as `"ic"` or `"corpus"`.

        Returns
        -------
        pandas.DataFrame
            Oldest first: `name`, some columns that depend on the kind, and `created`. Without a kind, the
            `kind` and `name` of all that the options of measures can name.

        Examples
        --------
        >>> {"sanchez", "seco"} <= set(hp.registered("ic")["name"])
        True
        """
        if kind is None:
            snapshot = self._engine.snapshot
            rows = [(entry.kind, entry.name) for entry in snapshot.entries if entry is not snapshot.entry]
            return pd.DataFrame(rows, columns=["kind", "name"])
        inventory.check_registered(kind)
        return inventory.listing(self.graph, kind, self.name)

    def drop(self, kind: ResourceKind, name: str, *, force: bool = False) -> None:
        """Delete one of this taxonomy's resources.

        Parameters
        ----------
        kind : ResourceKind
            Such as `"ic"` or `"corpus"`.
        name : str
            The resource.
        force : bool, default False
            Agree to lose the stored runs that used it.

        Examples
        --------
        >>> hp.add_ic("clinic", {"Myopia": 6, "Seizure": 90})
        >>> hp.drop("ic", "clinic")
        """
        inventory.check_registered(kind)
        inventory.drop(self.graph, kind, name, self.name, force)
