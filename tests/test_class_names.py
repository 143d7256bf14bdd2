"""A search for a class's name finds one class."""

import re
from collections import Counter

from support import ROOT


def test_no_two_classes_have_the_same_name():
    files = [file for top in ("common", "cypher", "loader", "service") for file in (ROOT / top).rglob("*.py")]
    names = Counter(
        name for file in files for name in re.findall(r"^class (\w+)", file.read_text("utf-8"), re.MULTILINE)
    )
    assert len(names) > 300
    assert [name for name, count in names.items() if count > 1] == []
