"""Pairs, matrices, neighbours and sets, for any measure."""
