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
