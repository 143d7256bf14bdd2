"""Cosines between the vectors of concepts and of composed texts."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers, Scores, frozen, in_parts, inlined, kernel
from umlsim.arrays.ranking import best_of_rows
from umlsim.arrays.strings import as_texts, flags, folded
from umlsim.measures.scorer import Evidence, Scorer
from umlsim.resources.embedding.opening import chosen_vectors, learnt_space
from umlsim.resources.embedding.space import Space, read_space
from umlsim.resources.options import Options
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_cypher.entry import CorpusEntry, VectorsEntry

if TYPE_CHECKING:
    from umlsim.resources.embedding.composing import Composed, Composer

FEW_ROWS = 8
"""With no more rows than this, converting the columns for a matrix product costs more than it saves."""
AT_ONCE = 2048
QUERIES_AT_ONCE = 64
CELLS_AT_ONCE = 32_000_000
SHARED_SHOWN = 10
NEGATION = (
    r"\b(?:no|not|non|never|neither|nor|none|without|w/o|cannot|den(?:y|ies|ied|ying)|absent|absence|"
    r"negative|neg|free of|lack of|lacks|ruled out|excluded)\b|n't\b|-free\b"
)


@inlined
def _cosine(x: Array, y: Array) -> float:
    xy = xx = yy = 0
    for i in range(len(x)):
        p = np.int64(x[i])
        q = np.int64(y[i])
        xy, xx, yy = xy + p * q, xx + p * p, yy + q * q  # type: ignore[assignment]
    return xy / np.sqrt(np.float64(xx) * np.float64(yy))  # type: ignore[no-any-return]


@kernel
def _cosines(concepts: Array, texts: Array, a: Numbers, b: Numbers, out: Scores) -> None:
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
    takes_text = True

    def __init__(self, snapshot: Snapshot, space: Space) -> None:
        super().__init__(len(space.concepts))
        self._names = snapshot.vocabulary.names
        self._concepts = _frozen(space.concepts)
        self._texts: Sequence[str] = ()
        self._of_texts = self._concepts[:0]
        self._composed: Composed | None = None

        @cache
        def composer() -> "Composer":
            from umlsim.resources.embedding.composing import Composer

            return Composer(snapshot, space)

        self._composer = composer
        self._domain = cache(lambda: np.flatnonzero(space.concepts.any(axis=1)).astype(np.int32))

    def pairs(self, a: Numbers, b: Numbers) -> Scores:
        a, b, out = _frozen(a), _frozen(b), np.empty(len(a))
        in_parts(lambda p: _cosines(self._concepts, self._of_texts, a[p], b[p], out[p]), len(out), 5_000)
        return out

    def _vectors(self, numbers: Numbers) -> tuple[Array, Array]:
        """As float64, with their squared lengths."""
        vectors = self._concepts[np.clip(numbers, 0, self.size - 1)].astype(np.float64)
        vectors[numbers < 0] = 0
        vectors[numbers >= self.size] = self._of_texts[numbers[numbers >= self.size] - self.size]
        return vectors, np.einsum("ij,ij->i", vectors, vectors)

    def block(self, rows: Numbers, columns: Numbers) -> Scores:
        if min(len(rows), len(columns)) <= FEW_ROWS:
            return super().block(rows, columns)
        out = np.empty((len(rows), len(columns)))
        for top in range(0, len(rows), AT_ONCE):
            x, xx = self._vectors(rows[top : top + AT_ONCE])
            for left in range(0, len(columns), AT_ONCE):
                y, yy = self._vectors(columns[left : left + AT_ONCE])
                with np.errstate(invalid="ignore"):
                    out[top : top + AT_ONCE, left : left + AT_ONCE] = x @ y.T / np.sqrt(np.outer(xx, yy))
        return out

    def nearest(self, queries: Numbers, k: int, allowed: Array | None) -> tuple[Numbers, Scores]:
        """Unlike the general scan, this keeps its blocks tall enough for a fast product at any size."""
        candidates = self.domain() if allowed is None else self.domain()[allowed[self.domain()]]
        concepts = np.full((len(queries), k), -1, np.int32)
        scores = np.full((len(queries), k), np.nan)
        step = min(QUERIES_AT_ONCE, max(1, CELLS_AT_ONCE // max(len(candidates), 1)))
        for first in range(0, len(queries), step):
            part = slice(first, first + step)
            block = self.block(queries[part], candidates)
            best_of_rows(block, queries[part], candidates, self.sign, concepts[part], scores[part])
        return concepts, scores

    def domain(self) -> Numbers:
        return self._domain()

    def gaps(self, concepts: Numbers) -> Mapping[str, Array]:
        return {"has no vector": ~np.isin(concepts, self.domain())}

    def with_texts(self, texts: Sequence[str]) -> tuple[Scorer, Numbers]:
        known = len(self._texts)
        scorer = copy(self)
        scorer._texts = [*self._texts, *texts]
        scorer._composed = self._composer().compose(scorer._texts)
        scorer._of_texts = _frozen(scorer._composed.vectors)
        numbers = self.size + np.arange(known, len(scorer._texts))
        return scorer, np.where(scorer._of_texts[known:].any(axis=1), numbers, -1).astype(np.int32)

    def text_remarks(self, numbers: Numbers) -> Iterator[tuple[Array, pa.Array | str]]:
        yield self._composed_among(numbers), "embedding composed the text from its words"
        yield self.cautions(numbers)

    def cautions(self, numbers: Numbers) -> tuple[Array, pa.Array]:
        places = self._composed_among(numbers)
        texts = as_texts(self._texts).take(numbers[places] - self.size)
        negated = flags(pc.match_substring_regex(folded(texts), NEGATION))
        remarks = [
            f"{text[:100]!r} is negated, and embedding ignores negation"
            for text in texts.filter(negated).to_pylist()
        ]
        return places[negated], as_texts(remarks)

    def _composed_among(self, numbers: Numbers) -> Array:
        if not self._composed:
            return np.zeros(0, np.int64)
        places = np.flatnonzero(numbers >= self.size)
        return places[~self._composed.is_key[numbers[places] - self.size]]

    def evidence(self, a: int, b: int) -> Evidence:
        """The shared contexts are the concepts closest to both sides, each with the lesser of its cosines."""
        if (score := self.one(a, b)) != score:
            return Evidence()
        said = [f"cosine of the two vectors, in {self._concepts.shape[1]} dimensions = {score:.4f}"]
        sides = np.array([a, b], np.int32)
        for text in dict.fromkeys(sides[self._composed_among(sides)] - self.size):
            assert self._composed
            parts = self._composer().describe(self._composed, text)
            start = textwrap.shorten(self._texts[text], 200, placeholder=" …")
            said.append(f"{start!r} was composed from {parts}")
        others = np.setdiff1d(self.domain(), [a, b])
        closeness = self.block(sides, others).min(axis=0)
        best = np.argsort(-closeness, kind="stable")[:SHARED_SHOWN]
        best = best[closeness[best] > 0]
        shared = zip(self._names.take(others[best]).to_pylist(), closeness[best].tolist(), strict=True)
        return Evidence(". ".join(said), {"cosine": score}, list(shared))


def open_scorer(snapshot: Snapshot, options: Options) -> EmbeddingScorer:
    name = chosen_vectors(snapshot, options)
    stored = snapshot.find(VectorsEntry, name)
    own = stored if stored and not stored.learnt else None
    space = read_space(own) if own else learnt_space(snapshot, name, stored)
    scorer = EmbeddingScorer(snapshot, space)
    basis = own or snapshot.find(CorpusEntry, name)
    scorer.settings = {"vectors": name}
    scorer.needs = [basis.key] if basis else []
    return scorer
