"""The virtual board's window. It draws a `Desk`, and gives it the names of the keys."""
