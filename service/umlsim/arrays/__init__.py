"""Compiled kernels' helpers, Arrow columns and sparse algebra. Nothing here knows of concepts."""
