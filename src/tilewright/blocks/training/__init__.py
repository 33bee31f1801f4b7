"""Trains the players of Blocks: the weights of the linear ones, and the bot's network."""

USUAL_GENERATIONS = 50
USUAL_GAMES = 30
"""About how many games each candidate for the weights plays."""
USUAL_BEAM, USUAL_ALPHA = 6, 0.002
"""The width of the bot's search while it trains, and its learning rate."""
