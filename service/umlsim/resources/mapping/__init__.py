"""Finding the equivalent concepts of two vocabularies. `alignment.py` describes the method."""
