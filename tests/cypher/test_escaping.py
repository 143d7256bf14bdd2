"""Neo4j reads back exactly what was escaped."""

import math

from hypothesis import given, settings
from hypothesis import strategies as st

from umlsim_cypher.escaping import identifier, literal

PIECES = [
    "\\",
    "'",
    '"',
    "`",
    "u0027",
    "u0060",
    "u005C",
    "u",
    "n",
    "\n",
    "\r",
    "\0",
    "$a",
    "//",
    ";",
    "é",
    "😀",
]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


@settings(max_examples=10)
@given(st.lists(texts, min_size=20, max_size=20))
def test_text_is_read_back_unchanged(db, some):
    assert db.graph.cypher(f"RETURN [{', '.join(map(literal, some))}]", {})[1] == [[some]]
    keys = {text.replace("\0", " "): 1 for text in some}  # Neo4j allows no NUL in a name
    assert db.graph.cypher(f"RETURN {{{', '.join(f'{identifier(key)}: 1' for key in keys)}}}", {})[1] == [
        [keys]
    ]


def test_other_values_keep_their_type(db):
    values = [None, True, False, 0, -1, 2**62, 1.0, -2.5e-9, 1e300, math.inf, -math.inf, math.nan, ""]
    assert repr(db.graph.cypher(f"RETURN [{', '.join(map(literal, values))}]", {})[1]) == repr([[values]])
