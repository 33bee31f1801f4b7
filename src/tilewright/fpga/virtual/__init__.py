"""The virtual board: a design with the parts on its pins, its build, and scripts to play it."""
