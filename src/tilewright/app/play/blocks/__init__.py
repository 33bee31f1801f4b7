"""What a player of Blocks does."""
