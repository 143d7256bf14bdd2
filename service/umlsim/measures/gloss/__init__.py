"""The measures that compare what is written about two concepts."""
