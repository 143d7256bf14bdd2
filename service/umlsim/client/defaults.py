"""The defaults of the client's arguments, for programs that offer the same options. Quick to import."""

from umlsim.measures.registry import DEFAULT_MEASURE

__all__ = ["DEFAULT_MEASURE"]
