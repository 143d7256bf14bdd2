"""`o2vector`: second-order gloss vectors (Patwardhan and Pedersen 2006)."""

from typing import TYPE_CHECKING

from umlsim.measures.gloss.vectors import Rows, VectorScorer, gloss_rows
from umlsim.resources.gloss.glosses import digest
from umlsim.resources.gloss.matrices import WordMatrix
from umlsim.resources.options import Options
from umlsim.snapshot.cache import cached_arrays
from umlsim_common.errors import InputError

if TYPE_CHECKING:
    from umlsim.snapshot.taxonomy import Snapshot


def second_order(snapshot: "Snapshot", options: Options) -> VectorScorer:
    matrix = WordMatrix(snapshot, options)
    glosses = matrix.glosses
    words = matrix.words
    key = matrix.entry.key
    name = digest(glosses.digest, matrix.mincount)
    rows = Rows(
        **cached_arrays(key, f"rows-{name}", lambda: gloss_rows(glosses, words, matrix.cells())._asdict())
    )
    if not len(rows.cells):
        raise InputError(f"No word of the gloss {glosses.name!r} has a row in the {matrix.entry}.")
    scorer = VectorScorer(glosses, rows, words, (key, name))
    scorer.settings = matrix.settings
    scorer.needs = matrix.needs
    return scorer
