"""The search for good weights."""
