"""The `embedding` measure: the cosine of two vectors."""
