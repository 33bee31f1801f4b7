"""The default evaluation: a sum over rows and columns, which suits any size of board.

The kinds of term are those known from Robert Xiao's and Petr Moravek's work on nneonneo/2048-ai,
here told apart by their distance from the edge. `benchmarks/tune_heuristic.py` found the weights.
"""

from typing import NamedTuple


class Weights(NamedTuple):
    """A tile's rank is its exponent. A term with a power is scaled to its weight at rank 8."""

    empty: float = 270.0
    # Equal tiles with nothing between them.
    pair: float = 1400.0
    pair_power: float = 0.2
    # The cost of having a tile, by where it stands.
    corner_mass: float = 14000.0
    side_mass: float = 16000.0
    centre_mass: float = 18000.0
    mass_power: float = 3.5
    # How far a line is from only rising or only falling.
    edge_disorder: float = 190000.0
    inner_disorder: float = 190000.0
    disorder_power: float = 4.0
    # The steps between neighbouring tiles.
    edge_roughness: float = 2000.0
    inner_roughness: float = 2000.0
    roughness_power: float = 2.0
    # How much worse than the present position a lost game is, by the highest tile.
    loss: float = 500000.0
    loss_power: float = 2.0


def scaled(weight: float, power: float, rank: int) -> float:
    return float(weight * (rank / 8) ** power)
