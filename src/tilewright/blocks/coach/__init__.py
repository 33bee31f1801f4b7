"""Hints, reviews and past games of Blocks."""
