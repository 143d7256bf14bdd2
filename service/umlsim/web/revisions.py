"""A mark for the state of a taxonomy, by which a client can tell that two answers belong together."""

import hashlib
from collections.abc import Iterable

from umlsim.scoring.engine import Engine

HEADER = "Umlsim-Revision"


def revision(keys: Iterable[str]) -> str:
    """From the catalog keys of a taxonomy and of what is registered with it."""
    return hashlib.sha256(" ".join(sorted(keys)).encode()).hexdigest()[:16]


def revision_of(engine: Engine) -> str:
    return revision(entry.key for entry in engine.snapshot.entries)
