"""The cosine of gloss vectors, each the sum of a matrix's rows for the gloss's words.

With v = Mᵀa, a pair's dot product is Σ b[w] · (M[w] · v). So only one side's vector is ever made, and each
M[w] · v serves all the glosses that it is compared with. The cells are integers and the sums exact, so it
makes no difference which side that is.
"""

from collections.abc import Mapping
from math import frexp, sqrt
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Array, Scores, frozen, in_parts, offsets_of, score_in_parts, spans
from umlsim.arrays.jit import inlined, kernel
from umlsim.arrays.strings import as_numpy
from umlsim.arrays.wide import Wide, add_product, check_add_product
from umlsim.measures.gloss.scorer import EVIDENCE_SHOWN, GlossScorer
from umlsim.measures.scorer import Evidence
from umlsim.resources.gloss.glosses import Bags, Glosses, digest, open_glosses
from umlsim.resources.gloss.matrices import WordMatrix
from umlsim.resources.options import Options
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.numbering import CONCEPT, ConceptArray
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_common.errors import InputError
from umlsim_common.progress import progress

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LENGTH_BITS = 61
"""No vector's norm exceeds 2 to this power, so its components fit in 64 bits and dot products in 128."""
HIGH, LOW, OWNER = range(3)
PAIRS_PER_THREAD = 50
NORMS_AT_ONCE = 2_000


class Rows(NamedTuple):
    """The word matrix M in CSR form and in fixed point, with a row for each word of the glosses."""

    starts: Array
    columns: Array
    cells: Array


def gloss_rows(glosses: Glosses, words: pa.Array, matrix: "csr_array[np.float64]") -> Rows:
    """Select the rows of the glosses' words, scale them by the largest safe power of two, and round."""
    found = pc.index_in(glosses.words, words)
    kept = matrix[found.drop_null().to_numpy()].astype(np.float64, copy=False)
    lengths = np.zeros(len(found), np.int64)
    lengths[as_numpy(found.is_valid())] = np.diff(kept.indptr)
    if kept.nnz:
        longest = sqrt(kept.power(2).sum(axis=1).max()) * glosses.lengths.max()
        np.rint(np.ldexp(kept.data, LENGTH_BITS - frexp(longest)[1], out=kept.data), out=kept.data)
    return Rows(offsets_of(lengths), kept.indices.astype(np.uint32), kept.data.astype(np.int64))


@inlined
def _as_float(value: Wide) -> float:
    return float(value[HIGH] + (value[LOW] < 0)) * 2.0**64 + float(value[LOW])


@inlined
def _row_range(rows: Rows, word: int) -> range:
    return range(np.uint64(rows.starts[word]), np.uint64(rows.starts[word + 1]))


@inlined
def _scatter(rows: Rows, bags: Bags, bag: int, vector: Array) -> int:
    """Add a gloss's vector to the dense scratch `vector`. Returns how many cells of M were read."""
    cells = 0
    for i in range(bags.starts[bag], bags.starts[bag + 1]):
        word = bags.words[i]
        count = np.int64(bags.counts[i])
        cells += rows.starts[word + 1] - rows.starts[word]
        for place in _row_range(rows, word):
            vector[rows.columns[place]] += count * rows.cells[place]
    return cells


@inlined
def _clear(rows: Rows, bags: Bags, bag: int, vector: Array, cells: int) -> float:
    """Zero the scratch vector, densely or sparsely, whichever is less work. Returns its squared norm."""
    total = (0, 0)
    if 2 * cells > len(vector):
        for column in range(len(vector)):
            total = add_product(total, vector[column], vector[column])
            vector[column] = 0
    else:
        for i in range(bags.starts[bag], bags.starts[bag + 1]):
            for place in _row_range(rows, bags.words[i]):
                part = vector[rows.columns[place]]
                total = add_product(total, part, part)
                vector[rows.columns[place]] = 0
    return _as_float(total)


@kernel
def _squared_norms(rows: Rows, bags: Bags, first: int, vector: Array, out: Scores) -> None:
    for i in range(len(out)):
        out[i] = _clear(rows, bags, first + i, vector, _scatter(rows, bags, first + i, vector))


@kernel
def _dot_products(
    rows: Rows, bags: Bags, first: Array, second: Array, vector: Array, memo: Array, out: Scores
) -> None:
    """The dot product of each pair. `memo` has each word's M[w] · v, and the gloss whose v that was."""
    bag = -1
    cells = 0
    for pair in range(len(out)):
        if first[pair] != bag:
            if bag >= 0:
                _clear(rows, bags, bag, vector, cells)
            bag = first[pair]
            cells = _scatter(rows, bags, bag, vector)
        total = (0, 0)
        for i in range(bags.starts[second[pair]], bags.starts[second[pair] + 1]):
            word = np.uint32(bags.words[i])
            if memo[word, OWNER] != bag + 1:
                product = (0, 0)
                for place in _row_range(rows, np.int64(word)):  # type: ignore[arg-type]
                    product = add_product(product, vector[rows.columns[place]], rows.cells[place])
                memo[word, HIGH] = product[HIGH]
                memo[word, LOW] = product[LOW]
                memo[word, OWNER] = bag + 1
            total = add_product(total, (memo[word, HIGH], memo[word, LOW]), bags.counts[i])
        out[pair] = _as_float(total)


class VectorScorer(GlossScorer):
    """`columns` are the matrix's words. `cache_address` is the key and name under which norms are cached."""

    no_vector = "has no gloss word with a row in the matrix"

    def __init__(
        self, glosses: Glosses, rows: Rows, columns: pa.Array, cache_address: tuple[str, str] | None = None
    ) -> None:
        super().__init__(glosses)
        check_add_product()
        self._rows = Rows(*map(frozen, rows))
        self._columns = columns
        self._cache_address = cache_address
        self._squared_norm_cache = np.zeros(self.size + 1)
        """Each vector's squared norm, or 0 if not yet computed. The extra last one is for concept -1."""

    def _zero_vector(self) -> Array:
        return np.zeros(len(self._columns), np.int64)

    def _squared_norms_of(self, concepts: ConceptArray) -> Scores:
        places = np.maximum(concepts, -1)
        new = np.unique(places[self._squared_norm_cache[places] == 0])
        for batch in self._batches(new):
            self._squared_norm_cache[new[batch]] = self._compute_squared_norms(new[batch])
        return self._squared_norm_cache[places]

    def _compute_squared_norms(self, concepts: ConceptArray) -> Scores:
        bags = self.glosses.bags(concepts)
        out = np.empty(len(concepts))
        in_parts(
            lambda p: _squared_norms(self._rows, bags, p.start, self._zero_vector(), out[p]), len(out), 8
        )
        return out

    def _score(self, concepts: ConceptArray, first: Array, second: Array) -> Scores:
        bags = self.glosses.bags(concepts)
        squared_norms = self._squared_norms_of(concepts)

        def fill(some_first: Array, some_second: Array, out: Scores) -> None:
            memo = np.zeros((len(self.glosses.words), 3), np.int64)
            _dot_products(self._rows, bags, some_first, some_second, self._zero_vector(), memo, out)

        products = score_in_parts(fill, first, second, PAIRS_PER_THREAD)
        with np.errstate(invalid="ignore"):  # a zero vector has no cosine
            return np.clip(products / np.sqrt(squared_norms[first] * squared_norms[second]), -1, 1)

    def nearest(self, queries: ConceptArray, k: int, allowed: Array | None) -> tuple[ConceptArray, Scores]:
        if allowed is None and self._cache_address:  # computing all norms takes far longer than a search
            key, name = self._cache_address
            cached = cached_arrays(key, f"squares-{name}", self._all_squared_norms)
            self._squared_norm_cache[:-1] = cached["squares"]
            self._cache_address = None
        return super().nearest(queries, k, allowed)

    def _all_squared_norms(self) -> Mapping[str, Array]:
        with progress("Measuring gloss vectors", self.size) as advance:
            for part in blocks(self.size, NORMS_AT_ONCE):
                concepts = np.arange(part.start, part.stop, dtype=CONCEPT)
                self._squared_norms_of(concepts)
                advance(len(concepts))
        return {"squares": self._squared_norm_cache[:-1]}

    def gaps(self, concepts: ConceptArray) -> Mapping[str, Array]:
        return {**super().gaps(concepts), self.no_vector: self._squared_norms_of(concepts) == 0}

    def _vector(self, concept: int) -> Scores:
        bag = self.glosses.bags(np.array([concept], CONCEPT))
        rows = self._rows
        lengths = rows.starts[bag.words + 1] - rows.starts[bag.words]
        places = spans(rows.starts[bag.words], lengths)
        weights = rows.cells[places] * np.repeat(bag.counts, lengths).astype(np.float64)
        return np.bincount(rows.columns[places], weights, len(self._columns)).astype(np.float64)

    def evidence(self, a: int, b: int) -> Evidence:
        first = self._vector(a)
        second = self._vector(b)
        if not (first.any() and second.any()):
            return Evidence()
        contributions = first * second / (np.linalg.norm(first) * np.linalg.norm(second))
        shared = np.flatnonzero(contributions)
        best = shared[np.argsort(-contributions[shared], kind="stable")[:EVIDENCE_SHOWN]]
        sizes: dict[str, int] = {
            "a_words": int(np.count_nonzero(first)),
            "b_words": int(np.count_nonzero(second)),
            "shared_words": len(shared),
        }
        working = "cosine of vectors of {a_words:,} and {b_words:,} words, {shared_words:,} of them shared"
        return Evidence(
            working.format_map(sizes),
            {name: float(size) for name, size in sizes.items()},
            list(zip(self._columns.take(best).to_pylist(), contributions[best].tolist(), strict=True)),
        )


def first_order(snapshot: Snapshot, options: Options) -> VectorScorer:
    """`o1vector`, for which M is the identity matrix."""
    glosses = open_glosses(snapshot, options)
    size = len(glosses.words)
    identity = Rows(np.arange(size + 1), np.arange(size, dtype=np.uint32), np.ones(size, np.int64))
    return VectorScorer(glosses, identity, glosses.words)


def second_order(snapshot: Snapshot, options: Options) -> VectorScorer:
    """`o2vector` (Patwardhan and Pedersen 2006)."""
    matrix = WordMatrix(snapshot, options)
    glosses = matrix.glosses
    words = matrix.words
    key = matrix.entry.key
    name = digest(glosses.digest, matrix.mincount)
    rows = Rows(
        **cached_arrays(key, f"rows-{name}", lambda: gloss_rows(glosses, words, matrix.cells())._asdict())
    )
    if not len(rows.cells):
        raise InputError(f"No word of the gloss {glosses.name!r} has a row in the {matrix.entry}.")
    scorer = VectorScorer(glosses, rows, words, (key, name))
    scorer.settings = matrix.settings
    scorer.needs = matrix.needs
    return scorer
