"""Making, storing and finding the vectors that a measure asks for."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from umlsim.corpus.store import open_corpus
from umlsim.kept_files import UnreadableFiles
from umlsim.measures.embedding.scorer import EmbeddingScorer
from umlsim.measures.embedding.space import FORMAT, ONE, Space, read_space, save_space
from umlsim.measures.registry import Options
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.view import View
from umlsim_cypher import vectors
from umlsim_cypher.catalog import Entry
from umlsim_cypher.change import Change, changing
from umlsim_cypher.errors import InputError
from umlsim_cypher.graph import Graph, Row
from umlsim_cypher.progress import note

VOCABULARY = "vocabulary"
"""The name of the vectors that are learnt without a corpus. A corpus's have its name."""
BATCH_VALUES = 500_000


def store_learnt(graph: Graph, view: View, name: str | None) -> None:
    """Copy learnt vectors to Neo4j: the vocabulary's, a corpus's, or by default those of `embedding`."""
    name = _chosen(view, {} if name is None else {"vectors": name})
    if any(entry.kind == "vectors" and entry.name == name for entry in view.entries):
        note(f"The vectors {name!r} are in Neo4j already.")
        return
    space = _learnt(view, name, None)  # before the change, so that other writers need not wait for it
    entry = _learnt_entry(view, name)
    with changing(graph) as change:
        store(change, view, entry, space)
        save_space(entry, space)
    note(f"Stored the vectors {name!r}, of {entry.details['concepts']:,} concepts.")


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


def _learnt_entry(view: View, name: str) -> Entry:
    if name == VOCABULARY:
        return view.entry.child("vectors", name, source="the vocabulary", learnt=True)
    corpus = view.named("corpus", name)
    return view.entry.child("vectors", name, [corpus.key], source=f"the {corpus}", learnt=True)


def _learnt(view: View, name: str, stored: Entry | None) -> Space:
    """Learnt again, and cached, where there is no file: the same inputs give the same vectors."""
    if stored:
        with suppress(UnreadableFiles):
            return read_space(stored)
    corpus = None if name == VOCABULARY else open_corpus(view, name)

    def make() -> dict[str, np.ndarray]:
        from umlsim.measures.embedding.training import learn

        note(f"Learning vectors from the {corpus.entry if corpus else view.vocabulary.entry}, once.")
        return learn(view, corpus).arrays()

    key = corpus.entry.key if corpus else view.entry.key
    return Space.from_arrays(cached_arrays(key, f"embedding-{FORMAT}", make))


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
