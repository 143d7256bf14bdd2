"""Stage 2, in the client: apply revisions, look tags up, and give each word one id for the whole corpus.

It holds one part at a time, besides a byte per PMID and the distinct words.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from umlsim.arrays import hashing
from umlsim.arrays.compiled import Array, Sparse
from umlsim.arrays.sparse import incidence
from umlsim.arrays.storage import read_arrays, write_arrays
from umlsim.arrays.strings import TEXT
from umlsim.resources.corpus.reading import RecordState, latest_records
from umlsim.text.lexicon import Lexicon
from umlsim_common.progress import progress

KINDS = ("headings", "mentions")
"""The two document-concept matrices: `headings` has a document's tags, and `mentions` has its tags plus the
concepts that its text mentions.
"""
MAX_UNMERGED_WORDS = 4_000_000
"""The parts' word counts are merged whenever they have this many rows."""

Part = dict[str, Any]
"""The arrays that `CorpusEncoder` gives."""
_NO_WORDS = pa.schema({"word": TEXT, "count": pa.int64()}).empty_table()


@dataclass
class CorpusTotals:
    by_concept: dict[str, Array]
    """For each concept, sums over the documents that have it: `KIND.documents` counts them, `KIND.tokens`
    counts their words, and `KIND.links` their concepts."""
    words: pa.Table
    """`word` and `count`, the commonest first. A word's id is its row."""
    documents: int = 0
    years: set[int] = field(default_factory=set)
    left_out: Counter[str] = field(default_factory=Counter)
    """Records, by the reason."""
    unknown_tags: Counter[str] = field(default_factory=Counter)

    def omissions(self) -> str:
        """Sentences that say what was not counted."""
        sentences = "".join(f" Left out {count:,} {why}." for why, count in self.left_out.items() if count)
        if tags := self.unknown_tags:
            example = tags.most_common(1)[0][0][:60]
            sentences += f" The vocabulary lacks {len(tags):,} distinct tags, such as {example!r}."
        return sentences


def concepts_file(part: Path) -> Path:
    """Holds the mask of the part's `kept` documents, and a document-concept matrix for each kind."""
    return part.with_suffix(".concepts")


def word_ids_file(part: Path) -> Path:
    """Holds the corpus-wide id of each of the part's words."""
    return part.with_suffix(".word_ids")


def compute_totals(parts: Sequence[Path], lexicon: Lexicon) -> CorpusTotals:
    """Add up the totals, and write each part's `concepts_file` and `word_ids_file`."""
    names = [f"{kind}.{total}" for kind in KINDS for total in ("documents", "tokens", "links")]
    totals = CorpusTotals({name: np.zeros(len(lexicon.vocabulary), np.int64) for name in names}, _NO_WORDS)
    unmerged: list[pa.Table] = []
    with progress("Applying revisions", 2 * len(parts)) as advance:
        for path, is_latest in latest_records(parts):
            part = read_arrays(path)
            kept = _count_documents(part, is_latest, totals)
            _count_concepts(part, kept, lexicon, totals, concepts_file(path))
            unmerged.append(_word_counts(part, kept))
            if sum(map(len, unmerged)) > max(MAX_UNMERGED_WORDS, len(totals.words)):
                totals.words = _merged([totals.words, *unmerged])
                unmerged = []
            advance(1)

        commonest_first = [("count", "descending"), ("word", "ascending")]
        totals.words = _merged([totals.words, *unmerged]).sort_by(commonest_first).combine_chunks()
        word_table = hashing.make_slots(totals.words["word"].combine_chunks())
        for path in parts:
            word_ids = hashing.find_all(word_table, read_arrays(path)["words"])
            write_arrays(word_ids_file(path), {"word_ids": word_ids})
            advance(1)
    return totals


def _count_documents(part: Part, is_latest: Array, totals: CorpusTotals) -> Array:
    """Add the part's documents to the totals. Returns a mask, over its live records,
    of those not superseded.
    """
    state = part["state"]
    totals.left_out["revised or deleted later"] += int((~is_latest & (state != RecordState.DELETED)).sum())
    totals.left_out["of other years"] += int((is_latest & (state == RecordState.OTHER_YEAR)).sum())
    totals.left_out["with no year"] += int((is_latest & (state == RecordState.NO_YEAR)).sum())
    kept: Array = is_latest[state == RecordState.LIVE]
    totals.documents += int(kept.sum())
    totals.years.update(np.unique(part["year"][kept & (part["year"] > 0)]).tolist())
    return kept


def _count_concepts(part: Part, kept: Array, lexicon: Lexicon, totals: CorpusTotals, file: Path) -> None:
    """Save the part's binary document-concept matrices in `file`, and add their column sums to the totals."""
    concept_count = len(lexicon.vocabulary)
    tagged = _tagged_concepts(part, kept, lexicon, totals.unknown_tags)
    mentioned = incidence(part["mention_offsets"], part["mentions"], concept_count, kept)
    arrays: dict[str, Array] = {"kept": kept.view(np.uint8)}
    for kind, matrix in ("headings", tagged), ("mentions", tagged + mentioned):
        arrays[f"{kind}.indptr"] = matrix.indptr
        arrays[f"{kind}.indices"] = matrix.indices
        concepts_per_document = np.diff(matrix.indptr)
        per_document = {
            "documents": np.ones_like(concepts_per_document),
            "tokens": np.diff(part["token_offsets"]),
            "links": concepts_per_document,
        }
        for total, amounts in per_document.items():
            sums = np.bincount(matrix.indices, np.repeat(amounts, concepts_per_document), concept_count)
            totals.by_concept[f"{kind}.{total}"] += sums.astype(np.int64)
    write_arrays(file, arrays)


def _tagged_concepts(part: Part, kept: Array, lexicon: Lexicon, unknown_tags: Counter[str]) -> Sparse:
    """The product of the document-tag and tag-concept matrices. Tags that name no concept are counted."""
    names = part["tag_names"]
    document_tags = incidence(part["tag_offsets"], part["tags"], len(names), kept)
    sense_offsets, senses = lexicon.senses(names, every_sense=True).spread()
    is_known = senses[sense_offsets[:-1]] >= 0
    tag_concepts = incidence(sense_offsets, senses, len(lexicon.vocabulary), is_known)

    uses = np.bincount(document_tags.indices, minlength=len(names))
    unknown = ~is_known & (uses > 0)
    unknown_tags.update(dict(zip(names.filter(unknown).to_pylist(), uses[unknown].tolist(), strict=True)))
    return document_tags @ tag_concepts


def _word_counts(part: Part, kept: Array) -> pa.Table:
    tokens = part["tokens"][np.repeat(kept, np.diff(part["token_offsets"]))]
    counts = np.bincount(tokens, minlength=len(part["words"]))
    return pa.table({"word": part["words"], "count": counts}).filter(counts > 0)


def _merged(word_counts: list[pa.Table]) -> pa.Table:
    sums = pa.concat_tables(word_counts).group_by("word", use_threads=False).aggregate([("count", "sum")])
    return pa.table({"word": sums["word"], "count": sums["count_sum"]})
