"""A release's relations as a sparse matrix."""

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from umlsim.arrays.compiled import Sparse
from umlsim.snapshot.vocabulary import Vocabulary


def link_matrix(vocabulary: Vocabulary, relations: pa.Table) -> Sparse:
    """True from each relation's start to its end, such as from a child to its parent."""
    ends = relations["start"].to_numpy(), relations["end"].to_numpy()
    return csr_array((np.ones(len(relations), np.bool_), ends), (len(vocabulary), len(vocabulary)))
