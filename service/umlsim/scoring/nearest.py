"""The exact nearest concepts, to one or to each."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Array
from umlsim.arrays.frames import frame_of
from umlsim.arrays.ranking import check_k
from umlsim.arrays.strings import as_text, as_texts
from umlsim.measures.measure import MeasureLike
from umlsim.measures.scorer import Scorer
from umlsim.scoring.edges import Edges
from umlsim.scoring.engine import Engine
from umlsim.scoring.notes import NOTES_SHOWN, member_notes, report
from umlsim.scoring.single import known_senses
from umlsim.snapshot.numbering import CONCEPT, ConceptArray
from umlsim.text.senses import UNKNOWN
from umlsim.text.under import one_or_several, under_mask
from umlsim_common.errors import LimitExceeded, NotFound
from umlsim_common.progress import progress

MAX_ROWS_IN_MEMORY = 100_000_000
ROWS_AT_ONCE = 500_000
DEFAULT_K = 10
FIRST_K = 64
"""To find all neighbours above a score, the search starts with this k and multiplies it by `WIDENING`."""
WIDENING = 8


class Among:
    """Which concepts may be neighbours. All of the conditions that are given must hold."""

    def __init__(
        self,
        under: object = None,
        semantic_type: str | None = None,
        candidates: Iterable[object] | None = None,
    ) -> None:
        self.under = None if under is None else one_or_several(under)
        self.semantic_type = semantic_type
        self.candidates = None if candidates is None else as_texts(candidates)

    def record(self) -> dict[str, object]:
        """The conditions, for a run's record."""
        under = self.under[0] if self.under and len(self.under) == 1 else self.under or None
        candidates = None if self.candidates is None else self.candidates.to_pylist()
        return {"under": under, "semantic_type": self.semantic_type, "candidates": candidates}

    def mask(self, engine: Engine) -> tuple[Array | None, list[str]]:
        """A mask of the allowed concepts, or None if all are; and notes on unknown candidates."""
        chosen: list[Array] = []
        notes = []
        if self.under is not None:
            chosen.append(np.flatnonzero(under_mask(engine.snapshot, self.under)))
        if self.semantic_type is not None:
            chosen.append(_of_type(engine, self.semantic_type))
        if self.candidates is not None:
            senses = engine.lexicon.senses(self.candidates)
            notes = list(
                dict.fromkeys(senses.remark(int(row)) for row in np.flatnonzero(senses.codes == UNKNOWN))
            )
            concepts = senses.spread()[1]
            chosen.append(concepts[concepts >= 0])
        masks = [np.bincount(some, minlength=len(engine.vocabulary)) > 0 for some in chosen]
        return (np.logical_and.reduce(masks) if masks else None), notes


def _of_type(engine: Engine, name: str) -> Array:
    lists = engine.vocabulary.concepts["semantic_types"]
    types = pc.list_flatten(lists)
    matching = pc.equal(pc.utf8_lower(types), name.strip().lower())
    if not pc.any(matching).as_py():
        raise NotFound.among("semantic type", name, types.unique().to_pylist())
    return pc.list_parent_indices(lists).filter(matching).to_numpy()  # type: ignore[no-any-return]


def wanted(k: int | None, above: float | None) -> int | None:
    """How many neighbours to keep. None is all that pass `above`."""
    if k is not None:
        check_k(k)
        return k
    return DEFAULT_K if above is None else None


def _search(
    scorer: Scorer, queries: ConceptArray, k: int, allowed: Array | None, above: float | None, widen: bool
) -> Iterator[tuple[int, Edges]]:
    """Yield the queries' `k` nearest in batches, each with the number of queries that it covers.

    With `widen`, a batch is searched again with a larger k if any query's k-th neighbour passes `above`.
    """
    k = min(k, scorer.size)
    for block in blocks(len(queries), ROWS_AT_ONCE // k):
        part = queries[block]
        concepts, scores = scorer.nearest(part, k, allowed)
        kept = concepts >= 0 if above is None else scorer.sign * scores > scorer.sign * above
        if widen and k < scorer.size and kept[:, -1].any():
            yield from _search(scorer, part, WIDENING * k, allowed, above, widen)
        else:
            rows, places = np.nonzero(kept)
            yield len(part), Edges(part[rows], concepts[kept], scores[kept], places + 1)


def _named(engine: Engine, concept: object, own: ConceptArray) -> tuple[list[dict[str, str]], list[str]]:
    """The concepts that the text resolved to, and a note unless the text is their exact id or name."""
    vocabulary = engine.vocabulary
    named = [
        {"id": vocabulary.ids[number].as_py(), "name": vocabulary.names[number].as_py()}
        for number in own.tolist()
        if number < len(vocabulary)
    ]
    text = as_text(concept)
    if not named or (len(named) == 1 and text in named[0].values()):
        return named, []
    listed = " and ".join(f"{one['name']} ({one['id']})" for one in named[:NOTES_SHOWN])
    return named, [f"{text!r} names {listed}, and a concept is not its own neighbour"]


def nearest(
    engine: Engine, concept: object, measure: MeasureLike, k: int | None, among: Among, above: float | None
) -> tuple[Edges, pd.DataFrame]:
    k = wanted(k, above)
    scorer = engine.scorer(measure)
    allowed, notes = among.mask(engine)
    if isinstance(concept, str) and (number := engine.lexicon.number(concept)) >= 0:
        senses = None
        own = np.array([number], CONCEPT)
    else:
        scorer, (senses,) = known_senses(engine, scorer, concept)
        own = senses.spread()[1]
    search = _search(scorer, own, (k or FIRST_K) + len(own) - 1, allowed, above, widen=k is None)
    found = Edges.concat(part for _, part in search)
    if len(own) > 1:  # an ambiguous text: each neighbour counts once, by its closest sense
        found = found.take(~np.isin(found.b, own))
        found = found.take(np.lexsort((found.b, -scorer.sign * found.scores)))
        found = found.take(np.sort(np.unique(found.b, return_index=True)[1])[:k])
    edges = Edges(found.a, found.b, found.scores, ranks=np.arange(1, len(found.b) + 1))
    named, naming = _named(engine, concept, own)
    notes += naming
    if senses is not None or not len(edges.b):
        notes += member_notes(engine, scorer, senses or engine.lexicon.senses([concept]))
    report(notes)
    vocabulary = engine.vocabulary
    ids, names = vocabulary.ids_and_names_of(edges.b)
    columns = {"id": ids, "name": names, "score": edges.scores}
    if len(own) > 1:
        columns["sense"] = vocabulary.ids_of(edges.a)
    return edges, frame_of(columns, engine.provenance([measure]) | {"concepts": named, "notes": notes})


class NeighboursJob:
    """The neighbours of every allowed concept among the others, in memory or a part at a time."""

    def __init__(
        self, engine: Engine, measure: MeasureLike, k: int | None, among: Among, above: float | None
    ) -> None:
        k = wanted(k, above)
        self.engine = engine
        self.measure = measure
        self.above = above
        self.scorer = engine.scorer(measure)
        self.allowed, self.notes = among.mask(engine)
        domain = self.scorer.domain()
        self.queries = domain if self.allowed is None else domain[self.allowed[domain]]
        self.k = None if k is None else min(k, max(len(self.queries) - 1, 1))
        report(self.notes)

    def parts(self) -> Iterator[Edges]:
        search = _search(self.scorer, self.queries, self.k or FIRST_K, self.allowed, self.above, not self.k)
        with progress("Finding neighbours", len(self.queries)) as advance:
            for done, edges in search:
                yield edges
                advance(done)

    def collect(self, limit: int = MAX_ROWS_IN_MEMORY) -> Edges:
        if self.k and (rows := self.k * len(self.queries)) > limit:
            raise LimitExceeded(f"{rows:,} neighbours are past the limit of {limit:,}. Lower k.")
        parts = []
        rows = 0
        for part in self.parts():
            rows += len(part.a)
            if rows > limit:
                raise LimitExceeded(f"Over {limit:,} neighbours pass `above`, which is the limit. Give k.")
            parts.append(part)
        return Edges.concat(parts)

    def frame(self, edges: Edges) -> pd.DataFrame:
        a, b = (self.engine.vocabulary.ids.take(end) for end in (edges.a, edges.b))
        columns = {"a_id": a, "b_id": b, "rank": edges.ranks, "score": edges.scores}
        return frame_of(columns, self.engine.provenance([self.measure]) | {"notes": self.notes})
