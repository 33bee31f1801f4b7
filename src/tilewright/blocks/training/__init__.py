"""Trains the players of Blocks: the weights of the linear ones, and the bot's network."""

USUAL_GAMES = 30
"""About how many games each candidate for the weights plays."""
