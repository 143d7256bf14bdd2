"""The measures that come from two concepts' ancestors."""
