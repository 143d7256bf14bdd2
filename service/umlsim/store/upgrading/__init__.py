"""Moving to a new release with all that was made from the old one, and saying what changed between two."""
