"""Three kinds of int32 that look alike and mean different things, as types that mypy tells apart.

The type is that of the items, so indexing, `repeat` and `concatenate` keep it. A new array gets it from its
dtype, as in `np.full(size, -1, CONCEPT)`. Only `Ancestry` and `Senses` turn one kind into another.
"""

from typing import NewType, cast

import numpy as np
from numpy.typing import NDArray

SenseCode = NewType("SenseCode", np.int32)
"""What a text names: a concept, or -1 for none, or below -1 a group of concepts in one `Senses`."""
ConceptNumber = NewType("ConceptNumber", SenseCode)
"""A position among the vocabulary's sorted ids, or -1. Beyond the last, a free text of one scorer."""
Node = NewType("Node", np.int32)
"""A position among the taxonomy's concepts, or -1."""

CodeArray = NDArray[SenseCode]
ConceptArray = NDArray[ConceptNumber]
NodeArray = NDArray[Node]

SENSE_CODE = cast("np.dtype[SenseCode]", np.dtype(np.int32))
CONCEPT = cast("np.dtype[ConceptNumber]", np.dtype(np.int32))
NODE = cast("np.dtype[Node]", np.dtype(np.int32))
