"""Making, storing and finding the vectors that a measure asks for."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from umlsim.corpus.store import Corpus, open_corpus
from umlsim.kept_files import UnreadableFiles
from umlsim.measures.embedding.scorer import EmbeddingScorer
from umlsim.measures.embedding.space import FORMAT, ONE, Space, read_space, save_space
from umlsim.measures.registry import Options
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.view import View
from umlsim_cypher import vectors
from umlsim_cypher.catalog import Entry
from umlsim_cypher.change import Change, changing
from umlsim_cypher.errors import InputError, NameInUse, ServerError, StaleData
from umlsim_cypher.graph import Graph, Row
from umlsim_cypher.progress import note

VOCABULARY = "vocabulary"
"""The name of the vectors that are learnt without a corpus. A corpus's have its name."""
BATCH_VALUES = 500_000


def write_embedding(change: Change, view: View, corpus: Corpus | None) -> None:
    """Learn vectors, and add them to the change under the corpus's name."""
    entry = _learnt_entry(view, corpus)
    change.check(entry)
    space = _learn(view, corpus)
    store(change, view, entry, space)
    save_space(entry, space)


def store(change: Change, view: View, entry: Entry, space: Space, replace: bool = False) -> None:
    """Add the entry, and write its concepts' vectors to Neo4j under an index of their own."""
    having, dimensions = np.flatnonzero(space.concepts.any(axis=1)), space.concepts.shape[1]
    entry.details |= {"dimensions": dimensions, "concepts": len(having)}
    entry.details["index"] = vectors.index_name(entry.key)
    change.add(entry, replace)

    def batches() -> Iterator[Row]:
        for first in range(0, len(having), step := BATCH_VALUES // dimensions):
            part = having[first : first + step]
            ids = view.vocabulary.ids.take(part).to_pylist()
            yield {"id": ids, "vector": (space.concepts[part] / ONE).tolist()}

    vectors.write(change.writer, entry, batches())


def _learn(view: View, corpus: Corpus | None) -> Space:
    from umlsim.measures.embedding.training import learn

    return learn(view, corpus)


def _learnt_entry(view: View, corpus: Corpus | None) -> Entry:
    if corpus:
        made_from = corpus.entry
        return view.entry.child(
            "vectors", made_from.name, [made_from.key], source=f"the {made_from}", learnt=True
        )
    return view.entry.child("vectors", VOCABULARY, source="the vocabulary", learnt=True)


def _store_if_free(view: View, entry: Entry, space: Space) -> None:
    """Scores need no copy in Neo4j, so neither a read-only user nor another writer may hold them up."""
    if isinstance(graph := view.runner, Graph) and not graph.row("vectors/writing")["writing"]:
        with suppress(NameInUse, StaleData):  # another process was quicker
            try:
                with changing(graph) as change:
                    store(change, view, entry, space)
            except ServerError as error:
                note(f"The vectors are kept on this machine only. {error}")


def _learnt(view: View, name: str, stored: Entry | None) -> Space:
    """Learnt again, and cached, where there is no file: the same inputs give the same vectors."""
    if stored:
        with suppress(UnreadableFiles):
            return read_space(stored)
    corpus = None if name == VOCABULARY else open_corpus(view, name)

    def make() -> dict[str, np.ndarray]:
        note(f"Learning vectors from the {corpus.entry if corpus else view.vocabulary.entry}, once.")
        return _learn(view, corpus).arrays()

    key = corpus.entry.key if corpus else view.entry.key
    space = Space.from_arrays(cached_arrays(key, f"embedding-{FORMAT}", make))
    if not stored:
        _store_if_free(view, _learnt_entry(view, corpus), space)
    return space


def _chosen(view: View, options: Options) -> str:
    if len(options) > 1:
        raise InputError("embedding takes either corpus= or vectors=, not both.")
    corpora = [entry.name for entry in view.entries if entry.kind == "corpus"]
    if "vectors" in options:
        name = options["vectors"]
        return name if name in (VOCABULARY, *corpora) else view.named("vectors", name).name
    if "corpus" in options:
        return view.named("corpus", options["corpus"]).name
    if len(corpora) > 1:
        open_corpus(view, None)  # asks for a name
    return corpora[0] if corpora else VOCABULARY


def open_scorer(view: View, options: Options) -> EmbeddingScorer:
    name = _chosen(view, options)
    named = {entry.kind: entry for entry in view.entries if entry.name == name}
    stored = named.get("vectors")
    own = stored if stored and not stored.details.get("learnt") else None
    space = read_space(own) if own else _learnt(view, name, stored)
    scorer, basis = EmbeddingScorer(view, space), own or named.get("corpus")
    scorer.settings, scorer.needs = {"vectors": name}, [basis.key] if basis else []
    return scorer
