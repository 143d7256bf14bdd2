"""Short commands spend most of their time importing, so they import only what they use."""

import subprocess
import sys

import pytest


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "unused"),
    [
        ("umlsim.client.server", {"neo4j", "numpy", "pandas"}),
        ("umlsim.client.database", {"fastapi", "matplotlib", "polars", "rapidfuzz", "scipy.sparse"}),
    ],
)
def test_a_module_imports_no_heavy_library_that_it_does_not_use(module, unused):
    code = f"import sys, {module}; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout
    assert unused & set(imported.split()) == set()


def test_scoring_one_pair_needs_no_compiler_and_no_file_reader(hp):
    code = "import atexit, sys, umlsim.cli; atexit.register(lambda: print(*sys.modules)); umlsim.cli.main()"
    expected = hp.similarity("Seizure", "Ataxia")  # this also fills the caches
    command = [sys.executable, "-c", code, "score", "Seizure", "Ataxia", "-t", "hp"]
    *table, imported = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    assert repr(expected) in table[1]
    unused = {"filelock", "lxml", "numba", "polars", "rich", "scipy", "umlsim.cli.sets", "umlsim.io.table"}
    assert unused & set(imported.split()) == set()
