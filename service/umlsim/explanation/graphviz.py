"""Running Graphviz, which comes inside the pygraphviz wheel."""

import os
import sys
import threading
from functools import cache
from tempfile import TemporaryFile

_lock = threading.Lock()  # Graphviz keeps its state in globals
STDERR = 2


def render(source: str, format: str) -> bytes:
    with _lock:
        if sys.platform == "linux" and sys.__stderr__:
            _load_fonts()
        return _dot(source, format)


def _dot(source: str, format: str) -> bytes:
    import pygraphviz

    graph = pygraphviz.AGraph(string=source)
    try:
        return bytes(graph.draw(format=format, prog="dot"))
    finally:
        graph.close()


@cache
def _load_fonts() -> None:
    """The wheel's old Fontconfig warns, from C, of a newer system's settings. All else is passed on."""
    with TemporaryFile() as said, os.fdopen(os.dup(STDERR), "wb") as stderr:
        os.dup2(said.fileno(), STDERR)
        try:
            _dot("digraph { a }", "svg")
        finally:
            os.dup2(stderr.fileno(), STDERR)
            said.seek(0)
            stderr.writelines(line for line in said if not line.startswith(b"Fontconfig warning"))
