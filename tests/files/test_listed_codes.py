"""Which cells list several codes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from umlsim.io.listed_codes import codes_in

CODES = ["I21.x", "I42.5 – I42.9", "HP:0001250", "HP_0001250", "D005123", "22298006", "A01.456.505.420"]


@given(st.lists(st.sampled_from(CODES), min_size=2), st.sampled_from([",", ", ", " ; ", "|", "\r\n"]))
def test_a_list_gives_each_code_once(codes, separator):
    assert codes_in(separator.join(codes)) == list(dict.fromkeys(codes))


@pytest.mark.parametrize(
    "cell", ["I21", "", ",", "250,01", "22,298,006", "2,4-D", "Diabetes, type 2", "I21, old"]
)
def test_one_code_a_number_and_a_term_are_no_list(cell):
    assert codes_in(cell) == []


@given(st.text("I21.x,;| -:\n"))
def test_any_text_gives_only_its_own_parts(cell):
    assert all(code and code in cell and "," not in code for code in codes_in(cell))
