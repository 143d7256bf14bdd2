"""The defaults of the client's arguments, for programs that offer the same options. Quick to import."""

from umlsim.measures.registry import DEFAULT_MEASURE

__all__ = [
    "DEFAULT_MEASURE",
    "DEFAULT_NEAREST_SETS",
    "HUB_DEGREE",
    "MIN_LINK_CONFIDENCE",
    "MIN_MAPPING_CONFIDENCE",
    "MIN_MENTION_CONFIDENCE",
]

DEFAULT_NEAREST_SETS = 10
"""How many of each set's nearest a run keeps."""

HUB_DEGREE = 1_000
"""A concept with more relations than this joins so much that a path through it says little."""

MIN_LINK_CONFIDENCE = 0.25
MIN_MAPPING_CONFIDENCE = 0.5
MIN_MENTION_CONFIDENCE = 0.6
