"""Notes and progress bars. They go to standard error, so that standard output holds only data."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

QUIET = ContextVar("quiet", default=False)
"""Set where the notes are for someone who cannot see this terminal, as in a request to the HTTP API."""


def note(message: str) -> None:
    # With standard error closed it is None, and `print` would fall back to standard output.
    if sys.stderr and not QUIET.get():
        print(message, file=sys.stderr, flush=True)


@contextmanager
def progress(label: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Show a bar with the time left while the block runs. Call what it yields with each amount done."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(
        *columns,
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=QUIET.get() or not (console.is_terminal or console.is_jupyter),
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda amount: bar.advance(task, amount)
