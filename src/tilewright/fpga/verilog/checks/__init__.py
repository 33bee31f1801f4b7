"""Checks for the mistakes that beginners make, and that the language lets pass. Each has a file."""
