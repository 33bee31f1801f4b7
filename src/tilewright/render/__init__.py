"""Positions and results as text or pixels, with no window."""
