"""The concepts that texts mention, for counting and for context. Only a term's own words count."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array, Numbers
from umlsim.text.spans import SpanFinder, open_span_finder

if TYPE_CHECKING:
    from umlsim.snapshot.taxonomy import Snapshot

MAX_SENSES = 3
"""A phrase that fits more concepts than this equally well is ignored."""


@dataclass(frozen=True)
class Mentions:
    finder: SpanFinder

    def find(self, texts: pa.Array) -> tuple[Array, Numbers]:
        """Text `i` mentions `concepts[offsets[i]:offsets[i + 1]]`, in order and with repeats."""
        spans = self.finder.find(texts, inexact=False, every_sense=True)
        spans = spans.where(~spans.is_nested & (spans.sense_counts <= MAX_SENSES))
        return np.searchsorted(spans.texts, np.arange(len(texts) + 1)), spans.concepts


def open_mentions(snapshot: "Snapshot") -> Mentions:
    return Mentions(open_span_finder(snapshot))
