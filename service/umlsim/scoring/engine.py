"""A snapshot of a taxonomy, with the scorers that have been built on it."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from umlsim.measures.measure import Measure, MeasureLike
from umlsim.measures.registry import build_scorer
from umlsim.measures.scorer import Scorer
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.lexicon import Lexicon, open_lexicon

SCORERS_KEPT = 64


class Engine:
    """Looks concepts up and scores them. When the database changes, the client opens another."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.vocabulary = snapshot.vocabulary
        self._scorers: dict[str | Measure, Scorer] = {}

    @cached_property
    def lexicon(self) -> Lexicon:
        return open_lexicon(self.vocabulary)

    def scorer(self, measure: MeasureLike) -> Scorer:
        """The scorer of a measure with its options, as in `lin:ic=seco`, or of a user's own."""
        if not isinstance(measure, (str, Measure)):  # cheap to build, and a function need not be hashable
            return build_scorer(self.snapshot, measure)
        if not (scorer := self._scorers.get(measure)):
            if len(self._scorers) >= SCORERS_KEPT:
                self._scorers.clear()
            scorer = self._scorers[measure] = build_scorer(self.snapshot, measure)
        return scorer

    def provenance(self, measures: Iterable[MeasureLike]) -> dict[str, Any]:
        """The taxonomy, release and measures that a result was made from."""
        spelled_out = [self.scorer(measure).spelled_out for measure in measures]
        return self.snapshot.provenance() | {"measures": spelled_out}
