"""Every public call has a full numpydoc docstring, and its examples run.

An example may use `umlsim`, `pd`, `Path`, `db` and `hp` (the Human Phenotype Ontology). It runs in the
`example_folder` of conftest.py.
"""

import inspect
import pydoc
import re
from pathlib import Path

import pandas as pd
import pytest

import umlsim
from examples import run_examples

NOT_RUN = {"Server.backup", "Server.repair", "Server.restore", "Server.stop"}
"""These stop the server that the other tests share. tests/safety and tests/cypher run them."""


def public_calls():
    yield "umlsim", umlsim
    for name in umlsim.__all__:
        thing = getattr(umlsim, name)
        if inspect.isclass(thing) and issubclass(thing, Exception):
            continue
        yield name, thing
        if inspect.isclass(thing) and thing.__module__.startswith("umlsim.client."):
            for method, function in inspect.getmembers(thing, inspect.isfunction):
                if not method.startswith("_"):
                    yield f"{name}.{method}", function


CALLS = dict(public_calls())


def sections(call):
    parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(call) or "", flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@pytest.mark.parametrize("name", CALLS)
def test_sections(name):
    call = CALLS[name]
    found = sections(call)
    assert ">>>" in found.get("Examples", "")
    if not inspect.isfunction(call):
        return
    signature = inspect.signature(call)
    headings = re.findall(r"^(\S.*?) : ", found.get("Parameters", ""), re.MULTILINE)
    documented = {word.lstrip("*") for heading in headings for word in heading.split(", ")}
    assert documented == signature.parameters.keys() - {"self"}
    assert signature.return_annotation is None or "Returns" in found or "Yields" in found
    assert not re.search(r"\bobject\b", str(signature)), "use a type of client/aliases.py"


@pytest.mark.parametrize("name", sorted(CALLS.keys() - NOT_RUN))
def test_examples(name, db, hp, example_folder):
    names = {"umlsim": umlsim, "pd": pd, "Path": Path, "db": db, "hp": hp}
    run_examples(inspect.getdoc(CALLS[name]), names, name)


def test_help_shows_the_calls_that_are_imported_late():
    assert "connect(" in pydoc.render_doc(umlsim, renderer=pydoc.plaintext)
