"""The second stage, in the client: which documents count, what their tags mean, and a number for each word.

It holds one part at a time, beside a byte per PMID and the distinct words.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from umlsim.arrays import hashing
from umlsim.arrays.compiled import Array
from umlsim.arrays.sparse import incidence
from umlsim.arrays.storage import read_arrays, write_arrays
from umlsim.arrays.strings import TEXT
from umlsim.resources.corpus.parts import DELETED, LIVE, NO_YEAR, OTHER_YEAR
from umlsim.text.lexicon import Lexicon
from umlsim_common.progress import progress

KINDS = ("headings", "mentions")
"""A document's concepts are its tags alone, or its tags and what it mentions."""
WORDS_HELD = 4_000_000


@dataclass
class CorpusTotals:
    by_concept: dict[str, Array]
    """For each kind: `documents`, their `tokens`, and the `links` to concepts in those documents."""
    words: pa.Table
    """`word` and `count`, the commonest first."""
    documents: int = 0
    years: set[int] = field(default_factory=set)
    left_out: Counter[str] = field(default_factory=Counter)
    unknown_tags: Counter[str] = field(default_factory=Counter)

    def omissions(self) -> str:
        """Sentences that say what was not counted."""
        said = "".join(f" Left out {count:,} {why}." for why, count in self.left_out.items() if count)
        if tags := self.unknown_tags:
            example = tags.most_common(1)[0][0][:60]
            said += f" The vocabulary lacks {len(tags):,} distinct tags, such as {example!r}."
        return said


def concepts_file(part: Path) -> Path:
    """The file of the part's `kept` documents, and of their concepts."""
    return part.with_suffix(".verdict")


def word_ids_file(part: Path) -> Path:
    """The file of the corpus's number for each of the part's words."""
    return part.with_suffix(".numbers")


def compute_totals(parts: Sequence[Path], lexicon: Lexicon) -> CorpusTotals:
    size = len(lexicon.vocabulary)
    totals = [f"{kind}.{what}" for kind in KINDS for what in ("documents", "tokens", "links")]
    no_words = pa.table({"word": pa.array([], TEXT), "count": pa.array([], pa.int64())})
    census = CorpusTotals({name: np.zeros(size, np.int64) for name in totals}, no_words)
    seen = np.zeros(1 + max((int(read_arrays(path)["pmid"].max()) for path in parts), default=0), bool)
    held: list[pa.Table] = []
    with progress("Applying revisions", 2 * len(parts)) as advance:
        for path in reversed(parts):
            part = read_arrays(path)
            kept = _last_versions(part, seen, census.left_out)
            census.documents += int(kept.sum())
            census.years.update(np.unique(part["year"][kept & (part["year"] > 0)]).tolist())
            write_arrays(concepts_file(path), _concepts(part, kept, lexicon, census))
            held.append(_word_counts(part, kept))
            if sum(map(len, held)) > max(WORDS_HELD, len(census.words)):
                census.words, held = _summed([census.words, *held]), []
            advance(1)
        order = [("count", "descending"), ("word", "ascending")]
        census.words = _summed([census.words, *held]).sort_by(order).combine_chunks()
        slots = hashing.make_slots(census.words["word"].combine_chunks())
        for path in parts:
            write_arrays(
                word_ids_file(path), {"numbers": hashing.find_all(slots, read_arrays(path)["words"])}
            )
            advance(1)
    return census


def _last_versions(part: dict[str, Any], seen: Array, left_out: Counter[str]) -> Array:
    """Which live records no later one revises or deletes. `seen` has the PMIDs of all later parts."""
    pmid, state = part["pmid"], part["state"]
    last = np.zeros(len(pmid), bool)
    last[len(pmid) - 1 - np.unique(pmid[::-1], return_index=True)[1]] = True
    last = (last & ~seen[pmid]) | (pmid == 0)
    seen[pmid] = True
    left_out["revised or deleted later"] += int((~last & (state != DELETED)).sum())
    left_out["of other years"] += int((last & (state == OTHER_YEAR)).sum())
    left_out["with no year"] += int((last & (state == NO_YEAR)).sum())
    kept: Array = last[state == LIVE]
    return kept


def _concepts(part: dict[str, Any], kept: Array, lexicon: Lexicon, census: CorpusTotals) -> dict[str, Array]:
    size, names = len(lexicon.vocabulary), part["tag_names"]
    starts, concepts = lexicon.senses(names, every_sense=True).spread()
    unknown = concepts[starts[:-1]] < 0
    tags = incidence(part["tag_starts"], part["tags"], len(names), kept)
    uses = np.bincount(tags.indices, minlength=len(names))
    unknown &= uses > 0
    census.unknown_tags.update(
        dict(zip(names.filter(unknown).to_pylist(), uses[unknown].tolist(), strict=True))
    )
    headings = tags @ incidence(starts, concepts, size, concepts[starts[:-1]] >= 0)
    mentions = headings + incidence(part["mention_starts"], part["mentions"], size, kept)

    verdict: dict[str, Array] = {"kept": kept.view(np.uint8)}
    lengths = np.diff(part["token_starts"])
    for kind, matrix in zip(KINDS, (headings, mentions), strict=True):
        verdict |= {f"{kind}.starts": matrix.indptr, f"{kind}.concepts": matrix.indices}
        breadth = np.diff(matrix.indptr)
        for what, amounts in ("documents", np.ones_like(breadth)), ("tokens", lengths), ("links", breadth):
            sums = np.bincount(matrix.indices, np.repeat(amounts, breadth), size)
            census.by_concept[f"{kind}.{what}"] += sums.astype(np.int64)
    return verdict


def _word_counts(part: dict[str, Any], kept: Array) -> pa.Table:
    tokens = part["tokens"][np.repeat(kept, np.diff(part["token_starts"]))]
    counts = np.bincount(tokens, minlength=len(part["words"]))
    return pa.table({"word": part["words"], "count": counts}).filter(counts > 0)


def _summed(tables: list[pa.Table]) -> pa.Table:
    sums = pa.concat_tables(tables).group_by("word", use_threads=False).aggregate([("count", "sum")])
    return pa.table({"word": sums["word"], "count": sums["count_sum"]})
