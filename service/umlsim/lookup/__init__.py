"""From what a user types to concepts."""
