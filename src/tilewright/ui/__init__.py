"""The Pygame windows."""
