"""How alike are two biomedical concepts, and why?

`connect` gives a `Database`, which loads vocabularies. Its `taxonomy` gives a `Taxonomy`, which links text to
concepts, scores and explains them, and compares sets of them.

Notes go to the logger `umlsim`. Errors derive from `UmlsimError`, and warnings from `UmlsimWarning`.

Examples
--------
>>> hp = umlsim.connect().taxonomy("hp")
>>> round(hp.similarity("Seizure", "Ataxia", "lin"), 2)
0.55
"""

from importlib import import_module
from typing import TYPE_CHECKING

from umlsim_common.errors import (
    ConsentNeeded,
    InputError,
    InputWarning,
    LimitExceeded,
    NameInUse,
    NotFound,
    ScoreWarning,
    ServerError,
    StaleData,
    UmlsimError,
    UmlsimWarning,
    UnknownConcept,
)

if TYPE_CHECKING:
    from umlsim.client.database import Database, connect
    from umlsim.client.hierarchy import Concept
    from umlsim.client.measures import list_measures, parse_measure
    from umlsim.client.perl import PerlLookup, perl_taxonomy
    from umlsim.client.server import Server, export_browser_files
    from umlsim.client.taxonomy import Taxonomy
    from umlsim.io.source import TableFile
    from umlsim.io.sssom import write_sssom
    from umlsim.measures.hierarchy.facts import Facts
    from umlsim.measures.own.formula import formula

__all__ = [
    "Concept",
    "ConsentNeeded",
    "Database",
    "Facts",
    "InputError",
    "InputWarning",
    "LimitExceeded",
    "NameInUse",
    "NotFound",
    "PerlLookup",
    "ScoreWarning",
    "Server",
    "ServerError",
    "StaleData",
    "TableFile",
    "Taxonomy",
    "UmlsimError",
    "UmlsimWarning",
    "UnknownConcept",
    "connect",
    "export_browser_files",
    "formula",
    "list_measures",
    "parse_measure",
    "perl_taxonomy",
    "write_sssom",
]

# The client takes most of a second to import, which `umlsim --help` must not pay.
_LAZY = {
    "Concept": "client.hierarchy",
    "Database": "client.database",
    "Facts": "measures.hierarchy.facts",
    "PerlLookup": "client.perl",
    "Server": "client.server",
    "TableFile": "io.source",
    "Taxonomy": "client.taxonomy",
    "connect": "client.database",
    "export_browser_files": "client.server",
    "formula": "measures.own.formula",
    "list_measures": "client.measures",
    "parse_measure": "client.measures",
    "perl_taxonomy": "client.perl",
    "write_sssom": "io.sssom",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module 'umlsim' has no attribute {name!r}")
        return getattr(import_module(f"umlsim.{_LAZY[name]}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
