"""Cosines between the vectors of concepts and of free texts."""

import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Array, Scores, frozen, inlined, kernel, score_in_parts
from umlsim.arrays.strings import as_numpy, as_texts, folded
from umlsim.measures.scorer import Evidence, Scorer
from umlsim.resources.embedding.models import encode_texts
from umlsim.resources.embedding.opening import chosen_vectors, learnt_space
from umlsim.resources.embedding.space import Space, read_space
from umlsim.resources.embedding.texts import TextVectors
from umlsim.resources.options import Options
from umlsim.snapshot.numbering import CONCEPT, ConceptArray
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_cypher.entry import CorpusEntry, VectorsEntry

if TYPE_CHECKING:
    from umlsim.resources.embedding.composing import Composer

FEW_ROWS = 8
"""With no more rows than this, converting the columns for a matrix product costs more than it saves."""
BLOCK_SIDE = 2048
PAIRS_PER_THREAD = 5_000
QUERIES_AT_ONCE = 64
"""Enough for a fast matrix product at any size of vocabulary, within `MAX_SEARCH_CELLS`."""
MAX_SEARCH_CELLS = 32_000_000
SHARED_SHOWN = 10
NEGATION = (
    r"\b(?:no|not|non|never|neither|nor|none|without|w/o|cannot|den(?:y|ies|ied|ying)|absent|absence|"
    r"negative|neg|free of|lack of|lacks|ruled out|excluded)\b|n't\b|-free\b"
)


@inlined
def _cosine(x: Array, y: Array) -> float:
    dot = x_squared = y_squared = np.int64(0)
    for i in range(len(x)):
        x_i = np.int64(x[i])
        y_i = np.int64(y[i])
        dot += x_i * y_i
        x_squared += x_i * x_i
        y_squared += y_i * y_i
    return float(dot / np.sqrt(np.float64(x_squared) * np.float64(y_squared)))


@kernel
def _cosines(concepts: Array, texts: Array, a: ConceptArray, b: ConceptArray, out: Scores) -> None:
    size = len(concepts)
    for i in range(len(out)):
        if a[i] < 0 or b[i] < 0:
            out[i] = np.nan
        else:
            x = concepts[a[i]] if a[i] < size else texts[a[i] - size]
            y = concepts[b[i]] if b[i] < size else texts[b[i] - size]
            out[i] = _cosine(x, y)


def _frozen(array: Array) -> Array:
    return frozen(np.asarray(array, np.int32))


class EmbeddingScorer(Scorer):
    """Scores by cosine. A free text has the number `size + i`, in the copy that `with_texts` returns."""

    takes_text = True

    def __init__(
        self, snapshot: Snapshot, space: Space, embed_texts: Callable[[Sequence[str]], TextVectors]
    ) -> None:
        super().__init__(len(space.concepts))
        self.search_cells = min(QUERIES_AT_ONCE * self.size, MAX_SEARCH_CELLS)
        self.has_model = space.has_model
        self._names = snapshot.vocabulary.names
        self._concepts = _frozen(space.concepts)
        self._embed_texts = embed_texts
        self._texts: Sequence[str] = ()
        self._text_vectors = self._concepts[:0]
        self._embedded: TextVectors | None = None
        # A closure, so that the copies share its result.
        self._domain = cache(lambda: np.flatnonzero(space.concepts.any(axis=1)).astype(CONCEPT))

    def pairs(self, a: ConceptArray, b: ConceptArray) -> Scores:
        cosines = partial(_cosines, self._concepts, self._text_vectors)
        return score_in_parts(cosines, _frozen(a), _frozen(b), PAIRS_PER_THREAD)

    def _vectors(self, numbers: ConceptArray) -> tuple[Array, Array]:
        """As float64, with their squared lengths."""
        vectors = self._concepts[np.clip(numbers, 0, self.size - 1)].astype(np.float64)
        vectors[numbers < 0] = 0
        vectors[numbers >= self.size] = self._text_vectors[numbers[numbers >= self.size] - self.size]
        return vectors, np.einsum("ij,ij->i", vectors, vectors)

    def block(self, rows: ConceptArray, columns: ConceptArray) -> Scores:
        if min(len(rows), len(columns)) <= FEW_ROWS:
            return super().block(rows, columns)
        out = np.empty((len(rows), len(columns)))
        for some_rows in blocks(len(rows), BLOCK_SIDE):
            x, x_squared = self._vectors(rows[some_rows])
            for some_columns in blocks(len(columns), BLOCK_SIDE):
                y, y_squared = self._vectors(columns[some_columns])
                with np.errstate(invalid="ignore"):
                    out[some_rows, some_columns] = x @ y.T / np.sqrt(np.outer(x_squared, y_squared))
        return out

    def domain(self) -> ConceptArray:
        return self._domain()

    def gaps(self, concepts: ConceptArray) -> Mapping[str, Array]:
        return {"has no vector": ~np.isin(concepts, self.domain())}

    def with_texts(self, texts: Sequence[str]) -> tuple[Scorer, ConceptArray]:
        known = len(self._texts)
        scorer = copy(self)
        scorer._texts = [*self._texts, *texts]
        scorer._embedded = self._embed_texts(scorer._texts)
        scorer._text_vectors = _frozen(scorer._embedded.vectors)
        numbers = self.size + np.arange(known, len(scorer._texts))
        return scorer, np.where(scorer._text_vectors[known:].any(axis=1), numbers, -1).astype(CONCEPT)

    def text_problems(self) -> Mapping[str, str]:
        problems = self._embedded.problems if self._embedded else np.zeros(0, np.str_)
        return {self._texts[text]: str(problems[text]) for text in np.flatnonzero(problems != "").tolist()}

    def text_remarks(self, numbers: ConceptArray) -> Iterator[tuple[Array, pa.Array | str]]:
        if self._embedded:
            yield self._texts_among(numbers, self._embedded.has_remark), self._embedded.remark
            yield self.cautions(numbers)

    def cautions(self, numbers: ConceptArray) -> tuple[Array, pa.Array]:
        if not self._embedded:
            return super().cautions(numbers)
        places = self._texts_among(numbers, self._embedded.is_composed)
        texts = as_texts(self._texts).take(numbers[places] - self.size)
        negated = as_numpy(pc.match_substring_regex(folded(texts), NEGATION))
        remarks = [
            f"{text[:100]!r} is negated, and embedding ignores negation"
            for text in texts.filter(negated).to_pylist()
        ]
        return places[negated], as_texts(remarks)

    def _texts_among(self, numbers: ConceptArray, chosen: Array) -> Array:
        """The places in `numbers` of the free texts that are `chosen`."""
        places = np.flatnonzero(numbers >= self.size)
        return np.asarray(places[chosen[numbers[places] - self.size]])

    def evidence(self, a: int, b: int) -> Evidence:
        """The shared contexts are the concepts closest to both sides, each with the lesser of its cosines."""
        score = self.one(a, b)
        if np.isnan(score):
            return Evidence()
        sentences = [f"cosine of the two vectors, in {self._concepts.shape[1]} dimensions = {score:.4f}"]
        sides = np.array([a, b], CONCEPT)
        if self._embedded:
            for text in dict.fromkeys(sides[self._texts_among(sides, self._embedded.has_remark)] - self.size):
                start = textwrap.shorten(self._texts[text], 200, placeholder=" …")
                sentences.append(f"{start!r} was {self._embedded.describe(text)}")
        others = np.setdiff1d(self.domain(), sides).view(CONCEPT)
        closeness = self.block(sides, others).min(axis=0)
        best = np.argsort(-closeness, kind="stable")[:SHARED_SHOWN]
        best = best[closeness[best] > 0]
        shared = zip(self._names.take(others[best]).to_pylist(), closeness[best].tolist(), strict=True)
        return Evidence(". ".join(sentences), {"cosine": score}, list(shared))


def open_scorer(snapshot: Snapshot, options: Options) -> EmbeddingScorer:
    name = chosen_vectors(snapshot, options)
    stored = snapshot.find(VectorsEntry, name)
    users_vectors = stored if stored and not stored.learnt else None
    space = read_space(users_vectors) if users_vectors else learnt_space(snapshot, name, stored)

    @cache
    def composer() -> "Composer":
        from umlsim.resources.embedding.composing import Composer

        return Composer(snapshot, space)

    def embed_texts(texts: Sequence[str]) -> TextVectors:
        return (
            encode_texts(users_vectors, space, texts)
            if users_vectors and space.has_model
            else composer().compose(texts)
        )

    scorer = EmbeddingScorer(snapshot, space, embed_texts)
    basis = users_vectors or snapshot.find(CorpusEntry, name)
    scorer.settings = {"vectors": name}
    scorer.needs = [basis.key] if basis else []
    return scorer
