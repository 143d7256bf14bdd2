"""Counting words and concepts in documents, and keeping the counts."""
