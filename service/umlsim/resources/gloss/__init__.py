"""The text that stands for each concept, and the word matrices of second-order measures."""
