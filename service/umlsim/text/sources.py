"""Look-up as UMLS::Similarity does it: a term counts only if one of the configured sources has it."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from umlsim.arrays.strings import TEXT, folded
from umlsim.text.lexicon import Lexicon
from umlsim.text.senses import UNKNOWN, Senses
from umlsim_loader.config import Selection


def within_sources(lexicon: Lexicon, senses: Senses, sources: Selection) -> Senses:
    """Without the senses that a term has only in other sources. Ids and codes are left as they are."""
    if senses.remark_of is None or senses.remarks is None:
        return senses
    starts, concepts = senses.spread()
    rows = np.repeat(np.arange(len(senses)), np.diff(starts))
    kept = concepts >= 0
    typed = folded(senses.texts)
    are_ids = lexicon.numbers(senses.texts) >= 0
    table = lexicon.vocabulary.concepts
    for place in np.flatnonzero(kept & ~are_ids[rows]):
        name, synonyms, having = (
            table[column][int(concepts[place])].as_py() for column in ("name", "synonyms", "term_sources")
        )
        terms = folded(pa.array([name, *synonyms], TEXT)).to_pylist()
        text = typed[rows[place]].as_py()
        found = [
            s for term, some in zip(terms, having, strict=False) if term == text for s in some.split("|")
        ]
        kept[place] = not found or bool(sources.among(found))
    counts = np.bincount(rows[kept], minlength=len(senses))

    lost = np.flatnonzero((counts == 0) & (senses.codes != UNKNOWN))
    remark_of = np.where(counts < np.diff(starts), -1, senses.remark_of).astype(np.int32)
    remark_of[senses.codes == UNKNOWN] = senses.remark_of[senses.codes == UNKNOWN]
    remark_of[lost] = len(senses.remarks) + np.arange(len(lost))
    why = [f"{text!r} is a term of other sources only" for text in senses.texts.take(lost).to_pylist()]
    remarks = pa.concat_arrays([senses.remarks, pa.array(why, TEXT)])
    return replace(Senses.of(senses.texts, rows[kept], concepts[kept]), remark_of=remark_of, remarks=remarks)
