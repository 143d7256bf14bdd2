"""Cooperative cancellation. A thread cannot be killed, so long loops poll a stop event."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

STOP: ContextVar[Event | None] = ContextVar("stop", default=None)
"""The event by which another thread can stop the current work, if there is one."""


class Cancelled(Exception):
    """Ends the work whose stop event was set."""


def check_cancelled(stop: Event | None) -> None:
    if stop and stop.is_set():
        raise Cancelled


@contextmanager
def stopped_by(stop: Event | None) -> Iterator[None]:
    """Let `stop` end the work of this block. With None, the block always runs to its end."""
    token = STOP.set(stop)
    try:
        yield
    finally:
        STOP.reset(token)
