"""The window of Blocks."""
