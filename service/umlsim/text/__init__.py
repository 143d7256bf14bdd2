"""From what a user types to words and concepts."""
