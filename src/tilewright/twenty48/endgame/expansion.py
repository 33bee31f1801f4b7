"""A problem's rules for compiled code: from afterstates, through a new tile, to the next ones."""

import numpy as np

from tilewright.native.intrinsics import (
    lowest_bit,
    popcount,
    reverse_bytes,
    shift_right,
    unsigned,
    without_lowest_bit,
)
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.native.memory import aligned_record
from tilewright.twenty48.endgame.formation import CELLS, MOST_PLACINGS
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.words import LARGE, word_of
from tilewright.twenty48.rules import Movement
from tilewright.twenty48.search.bitboard import (
    line_of,
    mirrored,
    transposed,
    upside_down,
    zero_cells,
)
from tilewright.twenty48.search.lines import move_line
from tilewright.twenty48.search.spawns import DISTANCE_SIGN, by_distance

BATCH = 64
"""Afterstates are expanded so many at a time, so that memory can be fetched ahead."""

_LINES = 1 << 16
# The odd extra keeps the arrays from all starting in the same set of the CPU's cache.
_MOST_POSITIONS = BATCH * CELLS + 40
_MOST_MOVES = 4 * _MOST_POSITIONS

_GAME = np.dtype(
    [
        # By rows or columns, and by line: it moved both ways in 16 bits each, and then its gain.
        ("line_moves", "i8", (2, _LINES)),
        # By placing: sets of cells, as a bitboard has them.
        ("large", "i8", MOST_PLACINGS),
        ("goal_cells", "i8", MOST_PLACINGS),
        ("placings", "i8"),
        ("exponent", "i8", LARGE + 1),
        ("cells", "i8"),
        ("width", "i8"),
        ("height", "i8"),
        ("steps", "i8"),
        ("idle_moves", "i8"),
        ("distance_sign", "i8"),
        ("symmetries", "i8"),
        # A board with the tile that ends play in every cell.
        ("end_tiles", "i8"),
        ("is_score", "i8"),
        # Boards that have made the goal are then listed, to be valued by the next table.
        ("has_sequel", "i8"),
    ],
    align=True,
)

EXPANSION = np.dtype(
    [
        # For each position: the afterstate that it came from, the chance of its cell, and the
        # value of its best move so far.
        ("parent", "i8", _MOST_POSITIONS),
        ("chance", "f8", _MOST_POSITIONS),
        ("best", "f8", _MOST_POSITIONS),
        ("now", "i8", _MOST_POSITIONS),
        ("turned", "i8", _MOST_POSITIONS),
        # By left, right, up and down. Opposite moves gain the same.
        ("moved", "i8", (4, _MOST_POSITIONS)),
        # For one way of moving: the large tiles' cells, whether they keep a placing, the cells
        # where the goal then counts, and whether play goes on.
        ("large", "i8", _MOST_POSITIONS),
        ("is_kept", "i8", _MOST_POSITIONS),
        ("goal_cells", "i8", _MOST_POSITIONS),
        ("is_open", "i8", _MOST_POSITIONS),
        ("gains", "i8", (2, _MOST_POSITIONS)),
        # For each move that leaves play open.
        ("after", "i8", _MOST_MOVES),
        ("position", "i8", _MOST_MOVES),
        ("gain", "i8", _MOST_MOVES),
        # Where its probe of a hash table starts and ends, and a list of such moves.
        ("start", "i8", _MOST_MOVES),
        ("slot", "i8", _MOST_MOVES),
        ("waiting", "i8", _MOST_MOVES),
    ]
)


@inline
def _moved_line(game: Record, line: int, length: int, is_reversed: bool) -> int:
    # Each large tile gets a rank of its own, so that none merges.
    cells = 0
    for at in range(length):
        rank = line >> 4 * at & 15
        cells |= (rank + at * (rank == LARGE)) << 8 * at
    spare = 64 - 8 * length
    cells = move_line(game, shift_right(reverse_bytes(cells), spare) if is_reversed else cells)
    cells = shift_right(reverse_bytes(cells), spare) if is_reversed else cells
    moved = 0
    for at in range(length):
        moved |= min(cells >> 8 * at & 0xFF, LARGE) << 4 * at
    return moved


@inline
def _points_in(line: int) -> int:
    """Gives what building these tiles from 2s scores, but for a sum that no move changes."""
    points = 0
    for at in range(0, 16, 4):
        points += (line >> at & 15) << (line >> at & 15)
    return points


@kernel
def _fill_line_moves(game: Record) -> None:
    for axis in range(2):
        length = game.height if axis else game.width
        for line in range(1 << 4 * length):
            first = _moved_line(game, line, length, False)
            last = _moved_line(game, line, length, True)
            gain = (_points_in(first) - _points_in(line)) * game.is_score
            game.line_moves[axis, line] = first | last << 16 | gain << 32


def compiled_game(problem: Problem) -> Record:
    game, rules = aligned_record(_GAME), problem.rules
    game["width"], game["height"] = rules.width, rules.height
    game["cells"] = word_of([1] * len(problem.places), problem.places)
    game["steps"], game["idle_moves"] = rules.movement is Movement.STEP, rules.idle_moves
    game["distance_sign"], game["exponent"] = DISTANCE_SIGN[rules.spawn], range(LARGE + 1)
    game["symmetries"] = sum(1 << symmetry for symmetry in problem.symmetries)
    game["is_score"] = problem.goal is None
    game["has_sequel"] = problem.sequel is not None
    game["placings"] = len(problem.placings)
    for number, (large, goal_cells) in enumerate(problem.placings):
        game["large"][number] = word_of([1] * len(large), large)
        if problem.end_tile is not None:
            game["goal_cells"][number] = word_of([1] * len(goal_cells), goal_cells)
            game["end_tiles"] = word_of([problem.end_tile.bit_length() - 1] * CELLS, range(CELLS))
    _fill_line_moves(game)
    return game


@inline
def _lowest_reflection(game: Record, board: int, symmetries: int, lowest: int) -> int:
    across = shift_right(mirrored(board), 16 - 4 * game.width)
    spare_rows = 64 - 16 * game.height
    lowest = min(lowest, board) if symmetries & 1 else lowest
    lowest = min(lowest, across) if symmetries & 2 else lowest
    lowest = min(lowest, shift_right(upside_down(board), spare_rows)) if symmetries & 4 else lowest
    return min(lowest, shift_right(upside_down(across), spare_rows)) if symmetries & 8 else lowest


@inline
def _stored_word(game: Record, board: int) -> int:
    lowest = _lowest_reflection(game, board, game.symmetries, board)
    return _lowest_reflection(game, transposed(board), game.symmetries >> 4, lowest)


@inline
def _both_ways(game: Record, axis: int, board: int) -> tuple[int, int, int]:
    """Returns the board with its rows moved toward each of their ends, and the gain."""
    first = last = gain = 0
    for row in range(4):
        entry = game.line_moves[axis, unsigned(line_of(board, row))]
        first |= (entry & 0xFFFF) << 16 * row
        last |= (entry >> 16 & 0xFFFF) << 16 * row
        gain += entry >> 32
    return first, last, gain


@inline
def _has_ended(game: Record, board: int) -> bool:
    large, made, ends = zero_cells(~board), zero_cells(board ^ game.end_tiles), 0
    for placing in range(game.placings):
        ends |= (game.large[placing] == large) * (game.goal_cells[placing] & made)
    return ends != 0


@inline
def _list_positions(game: Record, boards: Array, first: int, rank: int, out: Record) -> int:
    count = 0
    for parent in range(first, min(first + BATCH, len(boards))):
        board = boards[unsigned(parent)]
        if game.has_sequel and _has_ended(game, board):
            continue
        cells = zero_cells(board) & game.cells
        if game.distance_sign:
            cells = by_distance(board, game, cells)
        chance = 1 / popcount(cells)
        while cells:
            at = unsigned(count)
            out.parent[at], out.chance[at] = parent, chance
            out.now[at] = board | rank << lowest_bit(cells)
            cells = without_lowest_bit(cells)
            count += 1
    return count


@inline
def _make_moves(game: Record, out: Record, count: int) -> None:
    for at in range(unsigned(count)):
        out.turned[at], out.best[at] = transposed(out.now[at]), 0
    for at in range(unsigned(count)):
        out.moved[0, at], out.moved[1, at], out.gains[0, at] = _both_ways(game, 0, out.now[at])
        out.moved[2, at], out.moved[3, at], out.gains[1, at] = _both_ways(game, 1, out.turned[at])
    for at in range(unsigned(count)):
        out.moved[2, at] = transposed(out.moved[2, at])
        out.moved[3, at] = transposed(out.moved[3, at])


@inline
def _judge_moves(game: Record, out: Record, count: int, way: int) -> None:
    """Notes what the moves that end play are worth, and marks those that leave it open."""
    for at in range(unsigned(count)):
        out.large[at], out.is_kept[at], out.goal_cells[at] = zero_cells(~out.moved[way, at]), 0, 0
    for placing in range(game.placings):
        large, goal_cells = game.large[placing], game.goal_cells[placing] * (1 - game.has_sequel)
        for at in range(unsigned(count)):
            is_kept = out.large[at] & large == large
            out.is_kept[at] |= is_kept
            out.goal_cells[at] |= goal_cells if is_kept else 0
    idle_cells, end_tiles, is_score = game.cells * game.idle_moves, game.end_tiles, game.is_score
    for at in range(unsigned(count)):
        now, after = out.now[at], out.moved[way, at]
        is_legal = (after != now) | (zero_cells(now) & idle_cells != 0)
        is_allowed = is_legal & (out.is_kept[at] != 0)
        has_ended = zero_cells(after ^ end_tiles) & out.goal_cells[at] != 0
        prize = out.gains[way >> 1, at] * is_score + 1 - is_score
        out.best[at] = max(out.best[at], float(prize * (is_allowed & has_ended)))
        out.is_open[at] = is_allowed & (not has_ended)


@subroutine
def expand(game: Record, boards: Array, first: int, rank: int, out: Record) -> tuple[int, int]:
    """Lists what follows a batch of boards when a tile of this rank appears.

    Returns how many positions and moves that makes. Each stage is a loop that can be vectorised,
    or has no branch.
    """
    positions, moves = _list_positions(game, boards, first, rank, out), 0
    _make_moves(game, out, positions)
    for way in range(4):
        _judge_moves(game, out, positions, way)
        for at in range(unsigned(positions)):
            move = unsigned(moves)
            out.after[move], out.position[move] = out.moved[way, at], at
            out.gain[move] = out.gains[way >> 1, at]
            moves += out.is_open[at]
    if game.symmetries != 1:
        for move in range(unsigned(moves)):
            out.after[move] = _stored_word(game, out.after[move])
    return positions, moves
