"""The compiled search. It values sixteen placements at once, one in each lane of a vector."""

MAX_DEPTH = 3
