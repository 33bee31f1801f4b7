"""Compilation to machine code. Importing this package alone does not load Numba."""
