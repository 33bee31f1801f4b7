"""The search for good weights."""

USUAL_GAMES = 30
"""About how many games each candidate plays."""
