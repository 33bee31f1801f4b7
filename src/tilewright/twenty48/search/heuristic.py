"""The default evaluation: a sum over rows and columns, which suits any size of board.

The kinds of term are those known from Robert Xiao's and Petr Moravek's work on nneonneo/2048-ai,
here told apart by their distance from the edge. `benchmarks/tune_heuristic.py` found the weights.
"""

from typing import NamedTuple


class Weights(NamedTuple):
    """The evaluation's weights. A term with a power has its weight at rank 8, which is 256."""

    empty: float = 483
    # Equal tiles with nothing between them.
    pair: float = 2_600
    pair_power: float = 0.697
    # The cost of having a tile, by where it stands.
    corner_mass: float = 11_900
    side_mass: float = 5_600
    centre_mass: float = 9_470
    mass_power: float = 2.64
    # How far a line is from only rising or only falling.
    edge_disorder: float = 19_300
    inner_disorder: float = 19_200
    disorder_power: float = 2.83
    # The steps between neighbouring tiles.
    edge_roughness: float = 1_590
    inner_roughness: float = 371
    roughness_power: float = 0.93
    # How much worse than the present position a lost game is, by the highest tile.
    loss: float = 23_900_000
    loss_power: float = 0.869


def scaled(weight: float, power: float, rank: int) -> float:
    return float(weight * (rank / 8) ** power)
