"""Whether the concepts around two concepts are matched with each other too."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Sparse
from umlsim.resources.links import link_matrix
from umlsim.snapshot.vocabulary import Vocabulary

PART_RELATIONS = [
    "part_of",
    "regional_part_of",
    "constitutional_part_of",
    "anatomic_structure_is_physical_part_of",
]
STEPS = 2
"""How far a neighbour may be. One vocabulary often has a level that the other lacks."""


class ReleaseLinks:
    """A release's own links, whatever its taxonomies select, as matrices from children to parents."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    @cached_property
    def is_a(self) -> Sparse:
        return self._matrix(self._vocabulary.relations("CHD", "RN"))

    @cached_property
    def is_a_or_part_of(self) -> Sparse:
        kinds = self._vocabulary.entry.relation_kinds
        if not any(kind.rpartition("|")[2].lower() in PART_RELATIONS for kind in kinds):
            return self.is_a
        others = self._vocabulary.relations("RO")
        is_part = pc.is_in(pc.utf8_lower(others["rela"]), pa.array(PART_RELATIONS))
        return self.is_a + self._matrix(others.filter(is_part))

    def _matrix(self, links: pa.Table) -> Sparse:
        """A suppressed relation is one that its source has withdrawn."""
        return link_matrix(self._vocabulary, links.filter(pc.invert(links["suppressed"].fill_null(False))))


def reachable(links: Sparse, concepts: Array, steps: int | None = STEPS) -> Sparse:
    """A row for each concept, true at what lies one to `steps` links away, or at any distance for None."""
    found: Sparse = links[concepts]
    taken = 1
    while taken != steps:
        further = found + found @ links
        if further.nnz == found.nnz:
            break
        found = further
        taken += 1
    return found


def count_agreeing(
    subject_links: Sparse, object_links: Sparse, anchors: Sparse, subjects: Array, objects: Array
) -> Array:
    """For each pair, how many of the object's neighbours are anchored to one of the subject's."""
    distinct_subjects, subject_rows = np.unique(subjects, return_inverse=True)
    distinct_objects, object_rows = np.unique(objects, return_inverse=True)
    expected = (reachable(subject_links, distinct_subjects) @ anchors)[subject_rows]
    # Only anchored concepts can agree, and a heading may have thousands of others below it.
    anchored = np.unique(anchors.indices)
    actual = reachable(object_links, distinct_objects)[:, anchored][object_rows]
    return np.diff(expected[:, anchored].multiply(actual).tocsr().indptr)
