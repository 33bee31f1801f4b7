"""A game of the chance network's player, wholly in compiled code. `autoplay` is its plain twin."""

from tilewright.core import compiled_generator as generator
from tilewright.native.jit import Array, Record, kernel
from tilewright.twenty48.chance import moves, search
from tilewright.twenty48.search import tree
from tilewright.twenty48.search.whole_game import LARGEST_SUM, OUTGROWN


@kernel
def play_game(
    model: Record,
    index: Record,
    slots: Array,
    work: Record,
    state: Array,
    seed: int,
    tiles: int,
    budget: float,
    most_moves: int,
) -> tuple[int, int, int, int, bool]:
    """Returns the last board, the 4s dealt, the moves, their depths, and whether it is over."""
    generator.start(state, seed)
    board = dealt = fours = depths = 0
    while 2 * (dealt + fours) < LARGEST_SUM:
        board, rank = tree.with_dealt_tile(board, moves.empty_cells(model, board), state)
        dealt, fours = dealt + 1, fours + rank - 1
        if dealt < tiles:
            continue
        is_last = dealt - tiles == most_moves
        move = search.choose(model, index, slots, work, board, budget * (not is_last))
        if move < 0 or is_last:
            return board, fours, dealt - tiles, depths, move < 0
        board, depths = moves.afterstates(model, board)[move], depths + work.deepest
    return 0, 0, OUTGROWN, 0, False
