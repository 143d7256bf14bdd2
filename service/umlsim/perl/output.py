"""The Perl's lines of pairs and its matrix, byte for byte."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from umlsim.client.perl import PerlLookup
from umlsim.client.taxonomy import Taxonomy

CELLS_AT_ONCE = 200_000
TEXT = pa.large_string()

Positions = NDArray[np.integer]
Mask = NDArray[np.bool_]


def _joined(*parts: pa.Array | str, separator: str = "") -> pa.Array:
    """Columns and constants, joined row by row. A null is empty."""
    columns = [pa.scalar(part, TEXT) if isinstance(part, str) else part for part in parts]
    return pc.binary_join_element_wise(*columns, pa.scalar(separator, TEXT), null_handling="replace")


def _lines(lines: pa.Array) -> str:
    whole = pa.LargeListArray.from_arrays([0, len(lines)], _joined(lines, "\n"))
    return str(pc.binary_join(whole, pa.scalar("", TEXT))[0].as_py())


class Printer:
    """Pairs and rows are given as positions among the distinct `texts`."""

    def __init__(self, taxonomy: Taxonomy, texts: pa.Array, lookup: PerlLookup, precision: int) -> None:
        self._taxonomy = taxonomy
        self._lookup = lookup
        self._precision = precision
        self._typed = pc.replace_substring_regex(texts, r"[\t\r\n]", " ")
        like_a_cui = pc.match_substring_regex(texts, r"^C\d{7}$").to_numpy(zero_copy_only=False)
        self._is_id: Mask = like_a_cui | taxonomy.names(texts).notna().to_numpy()
        self._is_unknown_term = ~lookup.known & ~self._is_id
        self.scored = 0
        self.total = 0

    def _decimals(self, scores: NDArray[np.float64]) -> pa.Array:
        self.scored += int(np.count_nonzero(~np.isnan(scores)))
        self.total += scores.size
        shown = np.where(np.isnan(scores), -1, scores + 0.0)  # adding 0.0 turns -0.0 into 0.0
        distinct, place = np.unique(shown.ravel(), return_inverse=True)
        return pa.array([f"{score:.{self._precision}f}" for score in distinct.tolist()], TEXT).take(place)

    def _has_unknown_term(self, a: Positions, b: Positions) -> Mask:
        """The Perl prints such a pair once, and as it was typed."""
        return np.asarray(self._is_unknown_term[a] | self._is_unknown_term[b])

    def pairs(self, first: Positions, second: Positions, all_senses: bool, info: bool) -> Iterator[str]:
        typed = pc.replace_substring(self._typed, "'", "\\'")
        for start in range(0, len(first), CELLS_AT_ONCE):
            part = slice(start, start + CELLS_AT_ONCE)
            expanded = all_senses & ~self._has_unknown_term(first[part], second[part])
            scored = self._lookup.pairs(first[part], second[part], expanded)
            a = scored["a"].to_numpy()
            b = scored["b"].to_numpy()
            as_typed = self._has_unknown_term(a, b)
            both_ids = self._is_id[a] & self._is_id[b]
            sides = []
            for positions, ids in (a, scored["a_id"]), (b, scored["b_id"]):
                texts = typed.take(positions)
                labels = self._labels(texts, ids, self._is_id[positions], both_ids)
                sides.append(pc.if_else(as_typed, texts, labels))
            lines = _joined(self._decimals(scored["score"].to_numpy()), *sides, separator="<>")
            if info:
                explained = _joined(lines, "\n    => ", sides[1], " nor ", sides[0], " exist")
                lines = pc.if_else(as_typed, explained, lines)
            yield _lines(lines)

    def _labels(self, texts: pa.Array, found: "pd.Series[str]", is_id: Mask, both_ids: Mask) -> pa.Array:
        """`term(CUI)`; or for a CUI, `Name(CUI)` beside a term and `CUI(Name)` beside another CUI."""
        ids = pa.array(found, TEXT)
        names = pa.array(self._taxonomy.names(found), TEXT)
        as_term = pc.if_else(ids.is_valid(), _joined(texts, "(", ids, ")"), texts)
        ids = pc.coalesce(ids, texts)
        as_id = pc.if_else(both_ids, _joined(ids, "(", names, ")"), _joined(names, "(", ids, ")"))
        return pc.if_else(is_id, as_id, as_term)

    def matrix(self, positions: Positions) -> Iterator[str]:
        texts = self._typed.take(positions)
        yield "".join(_joined(texts, "\t").to_pylist()) + "\n"
        step = max(1, CELLS_AT_ONCE // len(positions))
        for start in range(0, len(positions), step):
            part = slice(start, start + step)
            block = self._lookup.matrix(positions[part], positions)
            unknown = self._has_unknown_term(positions[part, None], positions).ravel()
            cells = pc.if_else(unknown, pa.scalar("-1", TEXT), self._decimals(block))
            rows = pa.LargeListArray.from_arrays(np.arange(len(block) + 1) * len(positions), cells)
            scores = pc.binary_join(rows, pa.scalar("\t", TEXT))
            yield _lines(_joined(texts[part], scores, "", separator="\t"))
