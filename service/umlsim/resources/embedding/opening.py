"""Making, storing and finding the vectors that a measure asks for."""

from contextlib import suppress

import numpy as np

from umlsim.resources.corpus.store import open_corpus
from umlsim.resources.embedding.space import FORMAT, Space, read_space
from umlsim.resources.kept_files import UnreadableFiles
from umlsim.resources.options import Options
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_common.errors import InputError
from umlsim_common.progress import note
from umlsim_cypher.entry import CorpusEntry, Entry, VectorsEntry

VOCABULARY = "vocabulary"
"""The name of the vectors that are learnt without a corpus. A corpus's have its name."""


def learnt_space(snapshot: Snapshot, name: str, stored: Entry | None) -> Space:
    """Read learnt vectors from `stored`, or else train and cache them. Training is deterministic."""
    if stored:
        with suppress(UnreadableFiles):
            return read_space(stored)
    corpus = None if name == VOCABULARY else open_corpus(snapshot, name)

    def make() -> dict[str, np.ndarray]:
        from umlsim.resources.embedding.training import learn

        note(f"Learning vectors from the {corpus.entry if corpus else snapshot.vocabulary.entry}, once.")
        return learn(snapshot, corpus).arrays()

    key = corpus.entry.key if corpus else snapshot.entry.key
    return Space.from_arrays(cached_arrays(key, f"embedding-{FORMAT}", make))


def chosen_vectors(snapshot: Snapshot, options: Options) -> str:
    if len(options) > 1:
        raise InputError("embedding takes either corpus= or vectors=, not both.")
    corpora = [entry.name for entry in snapshot.of_kind(CorpusEntry)]
    if "vectors" in options:
        name = options["vectors"]
        return name if name in (VOCABULARY, *corpora) else snapshot.named(VectorsEntry, name).name
    if "corpus" in options:
        return snapshot.named(CorpusEntry, options["corpus"]).name
    if len(corpora) > 1:
        open_corpus(snapshot, None)  # Raises an error that asks for a corpus's name.
    return corpora[0] if corpora else VOCABULARY
