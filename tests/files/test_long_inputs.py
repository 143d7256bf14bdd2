"""Long lists and large matrices take faster routes, which must give what the plain ones do."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from umlsim.arrays.strings import JOINED_FROM, as_text, as_texts
from umlsim.io.cells import json_value
from umlsim.io.encoding import json_matrix


@given(st.lists(st.text() | st.sampled_from(["", "\0", "a\0b", None, 7]), min_size=1, max_size=5))
def test_a_long_list_of_concepts(some):
    concepts = ["first", *some * (JOINED_FROM // len(some) + 1)]
    texts = as_texts(concepts)
    texts.validate(full=True)
    assert texts.to_pylist() == [as_text(concept) for concept in concepts]


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (1, 1), (700, 300), (2, 60_000)])
def test_a_matrix_as_json(shape):
    matrix = np.random.default_rng(0).choice([0, 1, 0.1, 1e-9, 1e12, np.nan, np.inf, -np.inf], shape)
    assert json.loads(json_matrix(matrix)) == json_value(matrix.tolist())
