"""A board on the desk: what a user does with a design on the virtual board, or for a real one."""
