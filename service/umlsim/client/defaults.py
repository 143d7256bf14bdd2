"""The defaults of the client's arguments, for programs that offer the same options. Quick to import."""

from umlsim.measures.registry import DEFAULT_MEASURE

__all__ = ["DEFAULT_MEASURE", "DEFAULT_NEAREST_SETS", "MIN_CONFIDENCE"]

DEFAULT_NEAREST_SETS = 10
"""How many of each set's nearest a run keeps."""

MIN_CONFIDENCE = 0.25
"""Below this, `link` answers "no match"."""
