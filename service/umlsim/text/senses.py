"""What a column of texts means: for each, one concept, several, or none."""

from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array, Numbers, offsets_of, spans
from umlsim.snapshot.numbering import CONCEPT, SENSE_CODE, CodeArray, ConceptArray

UNKNOWN = -1


@dataclass(frozen=True)
class Senses:
    texts: pa.LargeStringArray
    codes: CodeArray
    """Each text's concept, or `UNKNOWN`, or `-2 - g` where it names all those of group `g`."""
    group_starts: Array = field(default_factory=lambda: np.zeros(1, np.int64))
    group_concepts: ConceptArray = field(default_factory=lambda: np.zeros(0, CONCEPT))
    remark_of: Numbers | None = None
    """Each text's place in `remarks`, or -1. None where every text is exactly an id."""
    remarks: pa.LargeStringArray | None = None

    @classmethod
    def of(cls, texts: pa.LargeStringArray, rows: Array, concepts: ConceptArray) -> "Senses":
        """Without remarks. The text at `rows[i]` names `concepts[i]`, and the rows are sorted."""
        sizes = np.bincount(rows, minlength=len(texts))
        several = sizes > 1
        codes = np.full(len(texts), UNKNOWN, SENSE_CODE)
        codes[rows] = concepts
        codes[several] = -2 - np.arange(np.count_nonzero(several))
        return cls(texts, codes, offsets_of(sizes[several]), concepts[several[rows]])

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def ambiguous(self) -> bool:
        return len(self.group_concepts) > 0

    def take(self, rows: Array) -> "Senses":
        remark_of = None if self.remark_of is None else self.remark_of[rows]
        return replace(self, texts=self.texts.take(rows), codes=self.codes[rows], remark_of=remark_of)

    def sole(self, codes: CodeArray | None = None) -> ConceptArray:
        """The one concept of each code, or -1 where it names none or several. Do not write to the result."""
        codes = self.codes if codes is None else codes
        return (np.maximum(codes, UNKNOWN) if self.ambiguous else codes).view(CONCEPT)

    def spread(self, codes: CodeArray | None = None) -> tuple[Array, ConceptArray]:
        """The senses of each code in CSR form, as offsets and concepts. An unknown text has one sense, -1."""
        codes = self.codes if codes is None else codes
        groups = -2 - codes[several := codes < UNKNOWN]
        counts = np.ones(len(codes), np.int64)
        counts[several] = np.diff(self.group_starts)[groups]
        concepts = np.repeat(codes, counts).view(CONCEPT)
        concepts[concepts < UNKNOWN] = self.group_concepts[spans(self.group_starts[groups], counts[several])]
        return offsets_of(counts), concepts

    def remark(self, row: int) -> str:
        """Why a text is unknown, or how it was understood, where that needs saying."""
        if self.remarks is None or self.remark_of is None or self.remark_of[row] < 0:
            return ""
        return str(self.remarks[self.remark_of[row]].as_py())
