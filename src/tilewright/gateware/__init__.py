"""The games as synthesizable Amaranth, and the way from there to a real board."""
