"""The evidence behind a score, as data, as a tree of text and as a picture."""
