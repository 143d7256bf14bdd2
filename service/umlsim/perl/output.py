"""The Perl's lines of pairs and its matrix, byte for byte."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers, Scores, every_pair
from umlsim.arrays.strings import TEXT, flags
from umlsim.measures.scorer import Scorer
from umlsim.scoring.engine import Engine
from umlsim.scoring.senses import best_block, best_pairs
from umlsim.text.lexicon import joined
from umlsim.text.senses import UNKNOWN, Senses

CELLS_AT_ONCE = 200_000


def _lines(lines: pa.Array) -> str:
    whole = pa.LargeListArray.from_arrays([0, len(lines)], joined(lines, "\n"))
    return str(pc.binary_join(whole, pa.scalar("", TEXT))[0].as_py())


@dataclass
class Printer:
    engine: Engine
    scorer: Scorer
    items: Senses
    """The distinct texts. Pairs and rows are given as places among them."""
    precision: int
    scored: int = 0
    total: int = 0

    def _decimals(self, scores: Scores) -> pa.Array:
        self.scored += int(np.count_nonzero(~np.isnan(scores)))
        self.total += scores.size
        distinct, place = np.unique(np.where(np.isnan(scores), -1, scores + 0.0).ravel(), return_inverse=True)
        return pa.array([f"{score:.{self.precision}f}" for score in distinct.tolist()], TEXT).take(place)

    def _are_ids(self) -> Array:
        cuis = flags(pc.match_substring_regex(self.items.texts, r"^C\d{7}$"))
        return np.asarray(cuis | (self.engine.lexicon.numbers(self.items.texts) >= 0))

    def _typed(self) -> pa.Array:
        return pc.replace_substring_regex(self.items.texts, r"[\t\r\n]", " ")

    def pairs(self, first: Array, second: Array, all_senses: bool, info: bool) -> Iterator[str]:
        typed = pc.replace_substring(self._typed(), "'", "\\'")
        are_ids = self._are_ids()
        no_such_term = (self.items.codes == UNKNOWN) & ~are_ids
        for start in range(0, len(first), CELLS_AT_ONCE):
            a = first[start : start + CELLS_AT_ONCE]
            b = second[start : start + CELLS_AT_ONCE]
            codes = self.items.codes[a], self.items.codes[b]
            if all_senses:
                bare = no_such_term[a] | no_such_term[b]
                (a_starts, a_all), (b_starts, b_all) = (
                    self.items.spread(np.where(bare, UNKNOWN, side)) for side in codes
                )
                counts = np.diff(a_starts) * np.diff(b_starts)
                a = a.repeat(counts)
                b = b.repeat(counts)
                codes = every_pair(a_starts, a_all, b_starts, b_all)
            best = best_pairs(self.scorer, self.items, self.items, codes)
            bare = no_such_term[a] | no_such_term[b]
            both_ids = are_ids[a] & are_ids[b]
            sides = [
                pc.if_else(bare, texts, self._label(texts, concepts, are_ids[side], both_ids))
                for side, texts, concepts in ((a, typed.take(a), best.a), (b, typed.take(b), best.b))
            ]
            lines = joined(self._decimals(best.scores), *sides, separator="<>")
            if info:
                lines = pc.if_else(
                    bare, joined(lines, "\n    => ", sides[1], " nor ", sides[0], " exist"), lines
                )
            yield _lines(lines)

    def _label(self, texts: pa.Array, concepts: Numbers, are_ids: Array, both_ids: Array) -> pa.Array:
        """`term(CUI)`; or for a CUI, `Name(CUI)` beside a term and `CUI(Name)` beside another CUI."""
        known = pa.array(concepts, mask=(concepts < 0) | (concepts >= len(self.engine.vocabulary)))
        ids = self.engine.vocabulary.ids.take(known)
        names = self.engine.vocabulary.names.take(known)
        as_term = pc.if_else(known.is_valid(), joined(texts, "(", ids, ")"), texts)
        ids = pc.coalesce(ids, texts)
        as_id = pc.if_else(both_ids, joined(ids, "(", names, ")"), joined(names, "(", ids, ")"))
        return pc.if_else(are_ids, as_id, as_term)

    def matrix(self, places: Array) -> Iterator[str]:
        texts = self._typed().take(places)
        codes = self.items.codes[places]
        no_such_term = (codes == UNKNOWN) & ~self._are_ids()[places]
        yield "".join(joined(texts, "\t").to_pylist()) + "\n"
        step = max(1, CELLS_AT_ONCE // len(places))
        for start in range(0, len(places), step):
            part = slice(start, start + step)
            block = best_block(self.scorer, self.items, self.items, (codes[part], codes))
            bare = (no_such_term[part, None] | no_such_term).ravel()
            cells = pc.if_else(bare, pa.scalar("-1", TEXT), self._decimals(block))
            rows = pa.LargeListArray.from_arrays(np.arange(len(block) + 1) * len(places), cells)
            yield _lines(joined(texts[part], pc.binary_join(rows, pa.scalar("\t", TEXT)), "", separator="\t"))
