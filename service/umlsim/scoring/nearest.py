"""The exact nearest concepts, to one or to each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.compiled import Array, Numbers, Scores
from umlsim.frames import frame_of
from umlsim.lookup.senses import UNKNOWN
from umlsim.lookup.texts import as_text, as_texts
from umlsim.measures.ranking import check_k
from umlsim.measures.scorer import Scorer
from umlsim.runs import Edges
from umlsim.scoring.notes import member_notes, report
from umlsim.scoring.single import concepts_of, known_senses
from umlsim.snapshot.view import View
from umlsim_cypher.errors import InputError, LimitExceeded, NotFound
from umlsim_cypher.progress import progress

MAX_ROWS_IN_MEMORY = 100_000_000
ROWS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Among:
    """Which concepts may be neighbours. All of the conditions that are given must hold."""

    under: object = None
    semantic_type: str | None = None
    candidates: Iterable[object] | None = None

    def __post_init__(self) -> None:
        if self.candidates is not None:  # an iterator could be read only once
            object.__setattr__(self, "candidates", as_texts(self.candidates))

    def record(self) -> dict[str, object]:
        """The conditions, for a run's record."""
        under = None if self.under is None else as_text(self.under)
        candidates = None if self.candidates is None else as_texts(self.candidates).to_pylist()
        return {"under": under, "semantic_type": self.semantic_type, "candidates": candidates}

    def mask(self, view: View) -> tuple[Array | None, list[str]]:
        """None where all may; and what to say about unknown candidates."""
        chosen, notes = [], []
        if self.under is not None:
            tops = view.ancestry.nodes_of(concepts_of(view, self.under))
            if (tops < 0).all():
                raise InputError(
                    f"{as_text(self.under)!r} is outside the {view.entry}, so nothing is under it."
                )
            chosen.append(
                np.concatenate([view.ancestry.concept[view.ancestry.below(top)] for top in tops[tops >= 0]])
            )
        if self.semantic_type is not None:
            chosen.append(_of_type(view, self.semantic_type))
        if self.candidates is not None:
            senses = view.lexicon.senses(self.candidates)
            notes = list(
                dict.fromkeys(senses.remark(int(row)) for row in np.flatnonzero(senses.codes == UNKNOWN))
            )
            chosen.append((concepts := senses.spread()[1])[concepts >= 0])
        masks = [np.bincount(some, minlength=len(view.vocabulary)) > 0 for some in chosen]
        return (np.logical_and.reduce(masks) if masks else None), notes


def _of_type(view: View, name: str) -> Array:
    lists = view.vocabulary.concepts["semantic_types"]
    types = pc.list_flatten(lists)
    matching = pc.equal(pc.utf8_lower(types), name.strip().lower())
    if not pc.any(matching).as_py():
        raise NotFound.among("semantic type", name, types.unique().to_pylist())
    return pc.list_parent_indices(lists).filter(matching).to_numpy()  # type: ignore[no-any-return]


def _kept(scorer: Scorer, concepts: Numbers, scores: Scores, above: float | None) -> Array:
    return concepts >= 0 if above is None else scorer.sign * scores > scorer.sign * above


def nearest(
    view: View, concept: object, measure: str, k: int, among: Among, above: float | None
) -> tuple[Edges, pd.DataFrame]:
    check_k(k)
    scorer, (allowed, notes) = view.scorer(measure), among.mask(view)
    if isinstance(concept, str) and (number := view.lexicon.number(concept)) >= 0:
        senses, own = None, np.array([number], np.int32)
    else:
        scorer, (senses,) = known_senses(view, scorer, concept)
        own = senses.spread()[1]
    found = scorer.nearest(own, min(k + len(own) - 1, scorer.size), allowed)
    concepts, scores = found[0].ravel(), found[1].ravel()
    rows = np.flatnonzero(_kept(scorer, concepts, scores, above))
    if len(own) > 1:  # each neighbour by the sense that is closest to it
        rows = rows[~np.isin(concepts[rows], own)]
        rows = rows[np.lexsort((concepts[rows], -scorer.sign * scores[rows]))]
        rows = rows[np.sort(np.unique(concepts[rows], return_index=True)[1])][:k]
    edges = Edges(own[rows // found[0].shape[1]], concepts[rows], scores[rows], np.arange(1, len(rows) + 1))
    if senses is not None or not len(rows):
        notes += member_notes(view, scorer, senses or view.lexicon.senses([concept]))
    report(notes)
    places = pa.array(edges.b)
    columns = {
        "id": view.vocabulary.ids.take(places),
        "name": view.vocabulary.names.take(places),
        "score": edges.scores,
    }
    if len(own) > 1:
        columns["sense"] = view.vocabulary.ids_of(edges.a)
    return edges, frame_of(columns, view.provenance([measure]) | {"notes": notes})


class Neighbours:
    """The neighbours of every allowed concept among the others, in memory or a part at a time."""

    def __init__(self, view: View, measure: str, k: int, among: Among, above: float | None) -> None:
        check_k(k)
        self.view, self.measure, self.above = view, measure, above
        self.scorer, (self.allowed, self.notes) = view.scorer(measure), among.mask(view)
        domain = self.scorer.domain()
        self.queries = domain if self.allowed is None else domain[self.allowed[domain]]
        self.k = min(k, max(len(self.queries) - 1, 1))
        report(self.notes)

    def parts(self) -> Iterator[Edges]:
        step = max(1, ROWS_AT_ONCE // self.k)
        with progress("Finding neighbours", len(self.queries)) as advance:
            for first in range(0, max(len(self.queries), 1), step):
                part = self.queries[first : first + step]
                concepts, scores = self.scorer.nearest(part, self.k, self.allowed)
                kept = _kept(self.scorer, concepts, scores, self.above)
                rows, places = np.nonzero(kept)
                yield Edges(part[rows], concepts[kept], scores[kept], places + 1)
                advance(len(part))

    def whole(self) -> Edges:
        if (rows := self.k * len(self.queries)) > MAX_ROWS_IN_MEMORY:
            raise LimitExceeded(f"{rows:,} neighbours are past the limit of {MAX_ROWS_IN_MEMORY:,}. Lower k.")
        return Edges.joined(self.parts())

    def frame(self, edges: Edges) -> pd.DataFrame:
        a, b = (self.view.vocabulary.ids.take(end) for end in (edges.a, edges.b))
        columns = {"a_id": a, "b_id": b, "rank": edges.ranks, "score": edges.scores}
        return frame_of(columns, self.view.provenance([self.measure]) | {"notes": self.notes})
