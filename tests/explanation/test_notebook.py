"""The example notebook runs from top to bottom."""

import nbformat
from nbclient import NotebookClient

from support import ROOT


def test_the_example_notebook(hp, tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", 4)
    assert any("Marfan syndrome" in str(cell.get("outputs")) for cell in notebook.cells), "commit its outputs"
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert "Warning" not in str(notebook.cells)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in data for data in shown) == 2
    assert any("Abnormal morphology of the great vessels" in data.get("image/svg+xml", "") for data in shown)
    ranking = next(data["text/plain"] for data in shown if "OMIM:" in data.get("text/plain", ""))
    assert "OMIM:154700" in ranking
    assert (tmp_path / "why.pdf").read_bytes().startswith(b"%PDF")
