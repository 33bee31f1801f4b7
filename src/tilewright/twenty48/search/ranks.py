"""Renumbers tiles so that huge ones fit in a few bits, without changing what can merge."""

from tilewright.twenty48.board import Board

_LARGEST_SPAWN = 4


def exponents_by_rank(board: Board, horizon: int, top_rank: int) -> tuple[int, ...]:
    """Gives the exponent that each rank stands for, for every tile of the next `horizon` moves.

    Exponents that no tile can have by then are left out, as far as it takes to end at `top_rank`.
    If too few can be left out, there are more ranks than that.
    """
    total = _LARGEST_SPAWN * horizon
    if (total + board.tile_sum).bit_length() <= top_rank + 1:
        return tuple(range(top_rank + 1))
    unreachable: list[int] = []
    for exponent in sorted(filter(None, board.exponents)):
        unreachable += range(total.bit_length(), exponent)
        total += 1 << exponent
    excess = total.bit_length() - 1 - top_rank
    left_out = set(unreachable[-excess:])
    return tuple(exponent for exponent in range(total.bit_length()) if exponent not in left_out)


def squeezed(board: Board, top_rank: int) -> bytes:
    """Gives the board's exponents, with the highest gaps closed until they end at `top_rank`."""
    exponents = board.exponents
    if max(exponents) <= top_rank:
        return bytes(exponents)
    ranks, rank = {0: 0}, top_rank
    for exponent in sorted(set(exponents) - {0}, reverse=True):
        ranks[exponent] = rank = min(rank, exponent)
        rank -= 1
    return bytes(ranks[exponent] for exponent in exponents)
