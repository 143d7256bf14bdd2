"""Judging measures against human ratings."""
