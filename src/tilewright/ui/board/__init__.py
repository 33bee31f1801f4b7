"""The virtual board's window."""
