"""Notes, warnings and progress bars. They go to standard error, so that standard output holds only data."""

import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from inspect import currentframe
from typing import TYPE_CHECKING

from umlsim_common.errors import UmlsimWarning

if TYPE_CHECKING:
    from rich.console import Console

QUIET = ContextVar("quiet", default=False)
"""Set where the notes are for someone who cannot see this terminal, as in a request to the HTTP API."""


class _DefaultHandler(logging.Handler):
    """Prints to standard error, unless the application's own logging does that already."""

    def emit(self, record: logging.LogRecord) -> None:
        streams = [getattr(handler, "stream", None) for handler in logging.root.handlers]
        # With standard error closed it is None, and `print` would fall back to standard output.
        if sys.stderr and sys.stderr not in streams:
            print(self.format(record), file=sys.stderr, flush=True)


LOGGER = logging.getLogger("umlsim")
LOGGER.addHandler(_DefaultHandler())
if LOGGER.level == logging.NOTSET:
    LOGGER.setLevel(logging.INFO)


def counted(count: int, noun: str) -> str:
    """As in "1 score" and "1,200 scores"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def note(message: str) -> None:
    """Say what is being done, or what was done."""
    if not QUIET.get():
        LOGGER.info(message)


def warn(message: str, category: type[UmlsimWarning]) -> None:
    """Say that a result may not be what the caller expects. The caller may turn this into an error."""
    if QUIET.get():
        return
    stacklevel = 1
    frame = currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("umlsim"):
        stacklevel += 1
        frame = frame.f_back
    warnings.warn(message, category, stacklevel=stacklevel)


@contextmanager
def quietly() -> Iterator[None]:
    """Give no notes, warnings or progress bars in this block, in this thread."""
    token = QUIET.set(True)
    try:
        yield
    finally:
        QUIET.reset(token)


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Show each warning as a note, without the file and line that only a programmer wants."""
    with warnings.catch_warnings(action="always", category=UmlsimWarning):
        warnings.showwarning = lambda message, *_, **__: note(str(message))
        yield


@cache
def _console() -> "Console":
    """All bars share one, so that a bar within another's block is drawn under it and not over it."""
    from rich.console import Console

    return Console(stderr=True)


@contextmanager
def progress(label: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Show a bar with the time left while the block runs. Call what it yields with each amount done."""
    # In a notebook, rich draws with ipywidgets, and warns at every refresh if that is missing.
    can_draw = find_spec("ipywidgets") if "ipykernel" in sys.modules else sys.stderr and sys.stderr.isatty()
    if not can_draw or QUIET.get() or not LOGGER.isEnabledFor(logging.INFO):
        yield lambda amount: None
        return

    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(*columns, TimeRemainingColumn(), console=_console(), transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda amount: bar.advance(task, amount)
