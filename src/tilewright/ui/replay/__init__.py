"""The window that steps through a recorded game."""
