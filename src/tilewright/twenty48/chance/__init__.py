"""The chance of getting through: a network that learns it, and the search that deepens it."""
