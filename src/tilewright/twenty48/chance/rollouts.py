"""Plays on from an afterstate, and takes the luck of the new tiles out of the result.

A tile's luck is the best reply's chance, less the mean of that over all the tiles that could have
come. Its expectation is 0 however poor the network is, so the result stays unbiased.
"""

from tilewright.native.intrinsics import popcount, scramble
from tilewright.native.jit import Array, Record, inline, kernel
from tilewright.twenty48.chance import moves, replies, search
from tilewright.twenty48.chance.orientation import survey
from tilewright.twenty48.search import tree

# Once a board is so safe, the rest of a rollout would add little but time.
_SAFE = 0.997


@inline
def best_reply(model: Record, work: Record, after: int, position: int) -> float:
    """Gives the chance that a search of `after` has just found for a position that follows it."""
    tile, empty = position ^ after, moves.empty_cells(model, after)
    is_four = tile & empty == 0
    chance: float = work.frames[1].best[2 * popcount(empty & (tile >> is_four) - 1) + is_four]
    return chance


@kernel
def roll_out(
    model: Record,
    index: Record,
    slots: Array,
    work: Record,
    after: int,
    later: Array,
    budget: float,
    most_moves: int,
    seed: int,
) -> tuple[float, float]:
    """Gives an outcome and its luck. One that ends short of the goal takes the search's figure.

    `later` has, for each stretch, the chance of the goal for a player who gets through it.
    """
    draw, luck = scramble(seed), 0.0
    for played in range(most_moves + 1):
        if replies.has_goal(work, after):
            return 1.0, luck
        search.begin(model, work, after)
        mean: float = search.expected(
            model, index, slots, work, after, 1, budget * (played == most_moves)
        )
        if played == most_moves or mean > _SAFE:
            break
        draw = tree.next_draw(draw)
        position = moves.with_new_tile(model, after, draw)
        luck += (best_reply(model, work, after, position) - mean) * later[work.home]
        move = search.choose(model, index, slots, work, position, budget)
        if move < 0:
            return 0.0, luck
        after = moves.afterstates(model, position)[move]
    through: float = later[survey(model, after)[1]]
    return mean * through, luck
