"""Trains n-tuple networks by self-play, and packs them for play."""
