"""Vectors for concepts and words in one space, and for any text from those."""
