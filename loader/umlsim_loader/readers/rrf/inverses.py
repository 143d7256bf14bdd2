"""Choosing one direction for each kind of UMLS relation, since MRREL lists every fact in both."""

from collections.abc import Collection, Mapping

import polars as pl

INVERSE_RELS = {"PAR": "CHD", "CHD": "PAR", "RB": "RN", "RN": "RB", "AQ": "QB", "QB": "AQ"}
_TURNED_RELS = ("PAR", "RB", "QB")
_USUAL = {"isa": "inverse_isa", "part_of": "has_part", "mapped_to": "mapped_from"}
_SAMPLE = 200


class Inverses:
    """The inverse of each RELA: as MRDOC states it, or else inferred from a sample of the rows.

    A RELA's sample is a min-hash sample: the rows whose unordered pair of concepts has the smallest hash. A
    row and its mirror have the same hash, so both are sampled wherever they are in the file.
    """

    def __init__(self, stated: Mapping[str, str]) -> None:
        self._known = {"": ""} | _both_ways(_USUAL) | _both_ways(stated)
        self._sample: pl.DataFrame | None = None

    def observe(self, rows: pl.DataFrame) -> None:
        start = pl.col("start")
        end = pl.col("end")
        rows = rows.filter(~pl.col("rela").is_in(list(self._known)), start != end).select(
            "start", "end", "rel", "rela", "source", draw=start.hash() ^ end.hash()
        )
        if self._sample is not None:
            rows = pl.concat([self._sample, rows])
        least = pl.col("draw").rank("dense").over("rela") <= _SAMPLE
        self._sample = rows.filter(least).unique()

    def orient(self, kinds: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, str]]:
        """Each kind (rel, rela) as it is stored, with `turned` and `symmetric`; and the turned relas."""
        inverse = self._learn()
        pairs = set(kinds.select("rel", "rela").rows())
        for rel, rela in sorted(pairs):
            if rel in _TURNED_RELS and rela not in inverse:
                guess = rela.removeprefix("inverse_") if rela.startswith("inverse_") else f"inverse_{rela}"
                inverse = _both_ways({rela: guess}) | inverse
        upward = {inverse[a] if rel in _TURNED_RELS else a for rel, a in pairs if rel in INVERSE_RELS}
        rows = []
        renamed = {}
        for rel, rela in pairs:
            other = inverse.get(rela, rela)
            if rel in INVERSE_RELS:
                turned = rel in _TURNED_RELS
            else:
                turned = _preference(other, upward) < _preference(rela, upward)
            symmetric = rel not in INVERSE_RELS and inverse.get(rela) == rela
            stored = (INVERSE_RELS.get(rel, rel), other) if turned else (rel, rela)
            rows.append((rel, rela, *stored, turned, symmetric))
            if stored[1] != rela:
                renamed[rela] = other
        schema = dict.fromkeys(["rel", "rela", "stored_rel", "stored_rela"], pl.String)
        ways = pl.DataFrame(rows, {**schema, "turned": pl.Boolean, "symmetric": pl.Boolean}, orient="row")
        return kinds.join(ways, on=["rel", "rela"]), dict(sorted(renamed.items()))

    def _learn(self) -> dict[str, str]:
        inverse = dict(self._known)
        sample = self._sample
        if sample is None:
            return inverse
        mirrors = sample.select(
            "source", start="end", end="start", rel=pl.col("rel").replace(INVERSE_RELS), other="rela"
        )
        votes = sample.join(mirrors, on=["start", "end", "rel", "source"]).group_by("rela", "other").len()
        sizes = dict(sample.group_by("rela").len().rows())
        for rela, other, count in votes.sort("len", "rela", "other", descending=True).rows():
            if rela not in inverse and other not in inverse and 2 * count > min(sizes[rela], sizes[other]):
                inverse |= _both_ways({rela: other})
        return inverse


def _both_ways(pairs: Mapping[str, str]) -> dict[str, str]:
    return {b: a for a, b in pairs.items()} | dict(pairs)


def _preference(rela: str, upward: Collection[str]) -> tuple[bool, bool, bool, bool, str]:
    """A sort key: of two inverse RELAs, the smaller is stored. One used by the hierarchy always wins."""
    passive = rela.startswith("inverse_") or rela.endswith(("_of", "_by", "_from"))
    return rela not in upward, rela != "isa", not rela.startswith("has_"), passive, rela
