"""What every measure offers once it is bound to a taxonomy. Only `pairs` must be written."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

import numpy as np
import pyarrow as pa

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Array, Scores
from umlsim.arrays.ranking import best_of_rows
from umlsim.snapshot.numbering import CONCEPT, ConceptArray

BLOCK_CELLS = 4_000_000


@dataclass(frozen=True)
class Evidence:
    """What a pair's score was made from."""

    working: str = ""
    """The formula with the numbers filled in."""
    facts: Mapping[str, float] = field(default_factory=dict)
    shared: Sequence[tuple[str, float]] = ()
    """The phrases, words or concepts that contribute most, each with its contribution."""


class Scorer(ABC):
    """Concepts come as numbers. A negative one is no concept, and scores NaN. Threads may share a scorer."""

    sign = 1.0
    """-1 for a distance, where less is closer."""
    settings: Mapping[str, str] = MappingProxyType({})
    """The options in force, defaults included."""
    needs: Sequence[str] = ()
    """The keys of the catalog entries, beyond the taxonomy, that the scores depend on."""
    takes_text = False
    """Whether `with_texts` is written."""
    search_cells = BLOCK_CELLS
    """How many scores `nearest` holds at a time."""
    spelled_out = ""
    """The measure's name with `settings`."""

    def __init__(self, size: int) -> None:
        self.size = size
        """How many concepts the vocabulary has."""

    @abstractmethod
    def pairs(self, a: ConceptArray, b: ConceptArray) -> Scores: ...

    def one(self, a: int, b: int) -> float:
        return float(self.pairs(np.array([a], CONCEPT), np.array([b], CONCEPT))[0])

    def block(self, rows: ConceptArray, columns: ConceptArray) -> Scores:
        """Every row against every column."""
        return self.pairs(np.repeat(rows, len(columns)), np.tile(columns, len(rows))).reshape(
            len(rows), len(columns)
        )

    def nearest(self, queries: ConceptArray, k: int, allowed: Array | None) -> tuple[ConceptArray, Scores]:
        """For each query, the k best other concepts among the `allowed`: best first, then by id.

        Undefined scores never count, and a short row is filled with -1 and NaN.
        """
        candidates = self.domain()
        candidates = candidates if allowed is None else candidates[allowed[candidates]]
        concepts = np.empty((len(queries), k), CONCEPT)
        scores = np.empty((len(queries), k))
        for part in blocks(len(queries), self.search_cells // max(len(candidates), 1)):
            block = self.block(queries[part], candidates)
            concepts[part], scores[part] = best_of_rows(block, k, self.sign, candidates, queries[part])
        return concepts, scores

    def domain(self) -> ConceptArray:
        """The concepts that can have a score. More than those does no harm but to speed."""
        return np.arange(self.size, dtype=CONCEPT)

    def gaps(self, concepts: ConceptArray) -> Mapping[str, Array]:
        """Why these concepts may have no score: each reason, as in `has no gloss`, with a mask."""
        return {}

    def subsumers(self, a: ConceptArray, b: ConceptArray) -> ConceptArray | None:
        """The common ancestor behind each pair's score, for a measure that rests on one."""
        return None

    def evidence(self, a: int, b: int) -> Evidence:
        return Evidence()

    def with_texts(self, texts: Sequence[str]) -> "tuple[Scorer, ConceptArray]":
        """For a measure that scores free text: a scorer that also knows these texts, and their numbers.

        The numbers lie beyond the vocabulary's, or are -1 where a text means nothing.
        """
        raise NotImplementedError

    def text_problems(self) -> Mapping[str, str]:
        """Why each text that `with_texts` could not read got no number."""
        return {}

    def text_remarks(self, numbers: ConceptArray) -> Iterator[tuple[Array, pa.Array | str]]:
        """How the free texts among `numbers` were read: places in `numbers`, and their remarks."""
        yield self.cautions(numbers)

    def cautions(self, numbers: ConceptArray) -> tuple[Array, pa.Array]:
        """The remarks of `text_remarks` without which a score would mislead, such as an ignored negation."""
        return np.zeros(0, np.int64), pa.array([], pa.large_string())
