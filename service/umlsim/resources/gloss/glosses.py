"""Super-glosses, put together only for the concepts that are asked about."""

from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array, Numbers, kernel, offsets_of
from umlsim.arrays.strings import as_texts
from umlsim.resources.gloss.passages import Passages, make_passages
from umlsim.resources.gloss.recipe import GlossRecipe
from umlsim.resources.options import Options
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.text.pipeline import Pipeline, make_pipeline
from umlsim_cypher.entry import GlossEntry

DEFAULT_GLOSS = "default"


class Texts(NamedTuple):
    """Super-glosses in reading order. A negative token ends each segment."""

    starts: Array
    tokens: Numbers


class Bags(NamedTuple):
    """Super-glosses as bags of words: a document-term matrix in CSR form."""

    starts: Array
    words: Numbers
    counts: Numbers


def digest(*parts: object) -> str:
    """A short name for what is cached from these settings."""
    return sha256(repr(parts).encode()).hexdigest()[:16]


@kernel
def _concatenate_passages(p: Passages, concepts: Numbers, tokens: Numbers) -> None:
    filled = 0
    for concept in concepts:
        if concept >= 0:
            for passage in p.members[p.member_starts[concept] : p.member_starts[concept + 1]]:
                for i in range(p.token_starts[passage], p.token_starts[passage + 1]):
                    tokens[filled] = p.tokens[i]
                    filled += 1


@kernel
def _to_bags(texts: Texts, seen: Numbers) -> Bags:
    """Turn each text into a bag of words, in place of its tokens. `seen` is scratch, and all zeros."""
    starts = np.zeros(len(texts.starts), np.int64)
    words = texts.tokens
    filled = 0
    counts = np.empty(len(words), np.int32)
    for text in range(len(starts) - 1):
        for word in words[texts.starts[text] : texts.starts[text + 1]]:
            if word >= 0:
                words[filled] = word
                filled += seen[word] == 0
                seen[word] += 1
        for i in range(starts[text], filled):
            counts[i] = seen[words[i]]
            seen[words[i]] = 0
        starts[text + 1] = filled
    return Bags(starts, words[:filled], counts[:filled])


class Glosses:
    """A vocabulary's super-glosses by one recipe and one pipeline. `entry` is None for the default."""

    def __init__(
        self, vocabulary: Vocabulary, recipe: GlossRecipe, pipeline: Pipeline, entry: GlossEntry | None
    ) -> None:
        self.pipeline = pipeline
        self.digest = digest(recipe, pipeline)
        self.name = entry.name if entry else DEFAULT_GLOSS
        self.needs = [entry.key] if entry else []

        def make() -> Mapping[str, Array]:
            passages, words, empty_items = make_passages(vocabulary, recipe, pipeline)
            return passages._asdict() | {"words": words, "empty_items": as_texts(empty_items)}

        arrays = cached_arrays(entry.key if entry else vocabulary.load, f"passages-{self.digest}", make)
        self.words: pa.Array = arrays.pop("words")
        self.empty_items: list[str] = arrays.pop("empty_items").to_pylist()
        self._passages = Passages(**arrays)
        self.lengths = self._passages.lengths

    def lengths_of(self, concepts: Numbers) -> Array:
        """Zero where there is no gloss, or no concept."""
        return np.where(concepts >= 0, self.lengths[np.maximum(concepts, 0)], 0)

    def texts(self, concepts: Numbers) -> Texts:
        starts = offsets_of(self.lengths_of(concepts))
        tokens = np.empty(starts[-1], np.int32)
        _concatenate_passages(self._passages, concepts.astype(np.int32), tokens)
        return Texts(starts, tokens)

    def bags(self, concepts: Numbers) -> Bags:
        return _to_bags(self.texts(concepts), np.zeros(len(self.words), np.int32))


def open_glosses(snapshot: Snapshot, options: Options, pipeline: Pipeline | None = None) -> Glosses:
    """The gloss that a measure's options name. `pipeline` applies only to the default one."""
    vocabulary = snapshot.vocabulary
    name = options.get("gloss", DEFAULT_GLOSS)
    if name == DEFAULT_GLOSS:
        return Glosses(vocabulary, GlossRecipe.default(vocabulary), pipeline or make_pipeline(), None)
    entry = snapshot.named(GlossEntry, name)
    return Glosses(vocabulary, GlossRecipe.of(entry), Pipeline.from_json(entry.pipeline), entry)
