"""Priors: features of a concept that make it a likelier match, whatever the text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers
from umlsim.arrays.strings import TEXT, as_numpy
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.subtrees import concepts_under
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_common.errors import StaleData

BROAD = 100
"""The number of descendants at which `breadth` reaches 1."""
TOPS_OF_FINDINGS = (
    *("disease", "diseases", "diseases category", "mental disorders", "behavioral symptoms"),
    *("clinical finding", "clinical finding (finding)", "phenotypic abnormality", "symptom"),
)
"""The names under which vocabularies keep their diseases, signs and symptoms."""


def breadth(snapshot: Snapshot, concepts: Numbers) -> Array:
    """From 0 for a leaf, or a concept outside the taxonomy, to 1 for a broad concept."""
    return _priors(snapshot)["breadth"][concepts]


def is_finding(snapshot: Snapshot, concepts: Numbers) -> Array:
    """Whether each is a disease, a sign or a symptom. None is, in a taxonomy that has no such branch."""
    return _priors(snapshot)["finding"][concepts] > 0


def _priors(snapshot: Snapshot) -> dict[str, Array]:
    def make() -> dict[str, Array]:
        ancestry = snapshot.ancestry
        below = np.ones(len(snapshot.vocabulary), np.float32)
        below[ancestry.concept] = np.bincount(ancestry.ancestors, minlength=len(ancestry))
        names = pc.utf8_lower(snapshot.vocabulary.names_of(ancestry.concept))
        tops = ancestry.concept[as_numpy(pc.is_in(names, pa.array(TOPS_OF_FINDINGS, TEXT)))]
        try:
            finding = concepts_under(snapshot, tops)
        except StaleData:  # a MeSH that was loaded without tree numbers can still be linked to
            finding = np.zeros(len(below), np.bool_)
        return {"breadth": np.minimum(np.log(below) / np.log(BROAD), 1), "finding": finding.astype(np.uint8)}

    return cached_arrays(snapshot.entry.key, "priors", make)
