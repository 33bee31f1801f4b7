"""The window of 2048."""
