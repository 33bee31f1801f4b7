"""Many seeded games, and what they say about the players."""
