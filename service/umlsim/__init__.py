"""How alike are two biomedical concepts, and why? Start with `umlsim.connect()`."""

from importlib import import_module
from typing import TYPE_CHECKING

from umlsim_common.errors import (
    ConsentNeeded,
    InputError,
    LimitExceeded,
    NameInUse,
    NotFound,
    ServerError,
    StaleData,
    UmlsimError,
    UnknownConcept,
)

if TYPE_CHECKING:
    from umlsim.client.database import Database, connect
    from umlsim.client.hierarchy import Concept
    from umlsim.client.taxonomy import Taxonomy
    from umlsim.io.source import TableFile

__all__ = [
    "Concept",
    "ConsentNeeded",
    "Database",
    "InputError",
    "LimitExceeded",
    "NameInUse",
    "NotFound",
    "ServerError",
    "StaleData",
    "TableFile",
    "Taxonomy",
    "UmlsimError",
    "UnknownConcept",
    "connect",
]

# The client takes most of a second to import, which `umlsim --help` must not pay.
_LAZY = {
    "Concept": "client.hierarchy",
    "Database": "client.database",
    "TableFile": "io.source",
    "Taxonomy": "client.taxonomy",
    "connect": "client.database",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module 'umlsim' has no attribute {name!r}")
        return getattr(import_module(f"umlsim.{_LAZY[name]}"), name)
