"""What a player of 2048 does."""
