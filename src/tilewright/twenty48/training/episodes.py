"""The compiled part of training: self-play, and TD(lambda) with temporal coherence.

Learning waits on memory, not on arithmetic. So a thread plays several games in turn: it asks for
the weights that one game will need, and plays a move in each of the others while they arrive.
The requests are spread among the arithmetic, since a burst of them would stall the core.

The network and the rules are symmetric, so a move along the columns leaves the board transposed.
"""

from typing import Any

import numpy as np

from tilewright.native import simd
from tilewright.native.intrinsics import (
    lowest_bit,
    narrow,
    prefetch,
    prefetch_to_write,
    scramble,
    unsigned,
    without_lowest_bit,
    wrapping_product,
)
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.twenty48.endgame import book
from tilewright.twenty48.network.shape import MOST_TUPLES, RANKS, SYMMETRIES, UNITS_PER_POINT
from tilewright.twenty48.search import bitboard, ntuples, tree
from tilewright.twenty48.training import formations

GAMES_AT_ONCE = 3

_RECENT_STEPS = 32
_LAST_TILE = 1 << RANKS
_MOVES_BETWEEN_MARKS = 16
_MARKS = 4096
_FEWEST_MARKS_BACK = 2
_LATE_LIFE_MOVES = 1024
_ENDLESS = 2**62
_LEARN_ROW = 4
_HALF = SYMMETRIES // 2
# Added to both sums of errors, so that a weight with no history learns at the full rate.
_NO_HISTORY = np.float32(1e-3)

# The gain is the score, and the reward is what is learned: the same, unless that is survival.
_STEP = np.dtype([(name, "i8") for name in ("after", "stage", "gain", "reward", "value")])
_GAME = np.dtype(
    [
        # Where the weights are: for each move, and last for the step that is due to be learned.
        ("slots", "i8", (_LEARN_ROW + 1, MOST_TUPLES * SYMMETRIES)),
        ("options", _STEP, 4),
        ("recent", _STEP, _RECENT_STEPS),
        # Positions to restart from.
        ("marks", "i8", _MARKS),
        ("first_mark", "i8"),
        ("legal", "i8"),
        ("steps", "i8"),
        ("score", "i8"),
        ("is_restarted", "i8"),
        ("is_running", "i8"),
        ("is_late", "i8"),
        ("late_starts_left", "i8"),
        ("moves_left", "i8"),
        ("position", "i8"),
        ("padding", "i8", 2),
    ]
)
WORKER = np.dtype(
    [
        ("game", _GAME, GAMES_AT_ONCE),
        ("moves", "i8"),
        ("lives_by_top_rank", "i8", RANKS),
        # These three leave out restarts.
        ("games", "i8"),
        ("score", "i8"),
        ("games_by_top_rank", "i8", RANKS),
        ("games_to_start", "i8"),
        ("draws", "i8"),
        ("start_tiles", "i8"),
        ("horizon", "i8"),
        ("restarts", "i8"),
        ("corner", "i8"),
        ("late_starts", "i8"),
        # For survival: the rewards of a move that keeps a block, of another, and of a game won.
        ("move_reward", "i8"),
        ("outside_reward", "i8"),
        ("prize", "i8"),
        ("discount", "f8"),
        # For each weight.
        ("rate", "f8"),
        ("trace_decay", "f8"),
    ],
    align=True,
)


@inline
def draw(worker: Record) -> int:
    worker.draws += 1
    return scramble(wrapping_product(worker.draws, 0x2545_F491_4F6C_DD1D))


@inline
def _address(table: Array) -> Any:
    return np.int64(table.ctypes.data)


@inline
def _slot(game: Record, row: int, which: int, view: int) -> int:
    slot: int = game.slots[unsigned(row), unsigned(SYMMETRIES * which + view)]
    return slot


@inline
def _locate(model: Record, step: Record, game: Record, row: int, weights: Array) -> None:
    """Finds a step's weights and prefetches them: all if they are to change, or else half."""
    views = ntuples.symmetries(step.after)
    for which in range(model.tuples):
        upright, turned = ntuples.indices(model, views, step.stage, which)
        simd.store(game.slots[unsigned(row)], SYMMETRIES * which, upright)
        simd.store(game.slots[unsigned(row)], SYMMETRIES * which + _HALF, turned)
        if row == _LEARN_ROW:
            for view in range(SYMMETRIES):
                prefetch_to_write(_address(weights) + 4 * _slot(game, row, which, view))
        else:
            for view in range(_HALF):
                prefetch(_address(weights) + 4 * _slot(game, row, which, view))


@inline
def _request_coherence(model: Record, game: Record, coherence: Array) -> None:
    for which in range(model.tuples):
        for view in range(SYMMETRIES):
            prefetch_to_write(_address(coherence) + 8 * _slot(game, _LEARN_ROW, which, view))


@inline
def _value(model: Record, game: Record, row: int, weights: Array, other: Record) -> int:
    """Sums a step's weights, and prefetches the second half of those of another game's move."""
    total = 0
    for which in range(model.tuples):
        for view in range(SYMMETRIES):
            total += weights[unsigned(_slot(game, row, which, view))]
        if row != _LEARN_ROW:
            for view in range(_HALF, SYMMETRIES):
                prefetch(_address(weights) + 4 * _slot(other, row, which, view))
    return narrow(total)


@inline
def _offer(model: Record, game: Record, move: int, board: int) -> int:
    """Notes both moves along the rows, and returns a bit for each that changes the board."""
    left, right, gain, stage = ntuples.row_moves(model, board)
    first, second = game.options[move], game.options[move + 1]
    first.after, second.after = left, right
    first.stage = second.stage = stage
    first.gain = second.gain = gain * UNITS_PER_POINT
    return ((left != board) | (right != board) << 1) << move


@inline
def _enter(model: Record, game: Record, position: int, weights: Array) -> None:
    """Lists the moves of a position, and asks for their weights."""
    legal = _offer(model, game, 0, position) | _offer(model, game, 2, bitboard.transposed(position))
    game.legal = legal = 15 if tree.may_idle(position, model) else legal
    game.marks[game.first_mark + game.steps // _MOVES_BETWEEN_MARKS & _MARKS - 1] = position
    game.position = position
    while legal:
        move = lowest_bit(legal)
        legal = without_lowest_bit(legal)
        _locate(model, game.options[unsigned(move)], game, move, weights)


@inline
def _corner_bonus(board: int) -> int:
    """Gives twice the largest tile in a corner, which sways a choice and is not learned."""
    rank = max(board & 15, board >> 12 & 15, board >> 48 & 15, board >> 60 & 15)
    return 2 * UNITS_PER_POINT << rank


@inline
def _moves_by_tables(index: Record, slots: Array, game: Record) -> int:
    """Gives a bit for each move with the best chance, or 0 if no table knows one above 0."""
    for which in range(index.tables):
        if book.table_applies(index.table[which], game.position):
            best, moves = 0.0, 0
            for move in range(4):
                if game.legal >> move & 1:
                    chance = book.chance_after(index.table[which], slots, game.options[move].after)
                    moves = moves * (chance <= best) | (chance >= best) << move
                    best = max(best, chance)
            if best > 0:
                return moves
    return 0


@inline
def _move_reward(worker: Record, after: int) -> int:
    reward: int = worker.move_reward if formations.fits_a_block(after) else worker.outside_reward
    return reward


@inline
def _best_option(
    model: Record, worker: Record, game: Record, other: Record, weights: Array, by_tables: int
) -> int:
    best, allowed = -(2**62), by_tables or game.legal
    # An illegal move has old slots. Valuing it anyway is cheaper than a branch.
    for move in range(4):
        option = game.options[unsigned(move)]
        option.value = _value(model, game, move, weights, other)
        bonus = _corner_bonus(option.after) if worker.corner else 0
        option.reward = _move_reward(worker, option.after) if worker.move_reward else option.gain
        appeal = (option.reward + option.value + bonus) << 2 | move
        best = max(best, appeal if allowed >> move & 1 else best)
    return best & 3


@inline
def _recent(game: Record, step: int) -> Record:
    return game.recent[step & _RECENT_STEPS - 1]


@inline
def _learn(
    model: Record, worker: Record, game: Record, due: int, weights: Array, coherence: Array
) -> None:
    """Moves the value of step `due`, whose weights are located, toward its lambda-return."""
    target = float(_recent(game, game.steps - 1).value)
    for later in range(game.steps - 1, due, -1):
        step = _recent(game, later)
        ahead = step.value + worker.trace_decay * (target - step.value)
        target = step.reward + worker.discount * ahead
    error = np.float32(target - _value(model, game, _LEARN_ROW, weights, game))
    change = np.float32(worker.rate) * error
    if not len(coherence):
        for which in range(model.tuples):
            for view in range(SYMMETRIES):
                weights[unsigned(_slot(game, _LEARN_ROW, which, view))] += int(change)
        return
    for feature in range(unsigned(SYMMETRIES * model.tuples)):
        slot = unsigned(game.slots[_LEARN_ROW, feature])
        net, gross = coherence[slot, 0], coherence[slot, 1]
        weights[slot] += int(change * (abs(net) + _NO_HISTORY) / (gross + _NO_HISTORY))
        coherence[slot, 0], coherence[slot, 1] = net + error, gross + abs(error)


@subroutine
def _begin(model: Record, worker: Record, game: Record, weights: Array) -> None:
    game.is_late = game.late_starts_left > 0
    game.is_running = game.is_late or worker.games_to_start > 0
    if game.is_running:
        game.first_mark = game.steps = game.score = game.is_restarted = position = 0
        if game.is_late:
            game.late_starts_left -= 1
            game.moves_left = _LATE_LIFE_MOVES
            position = formations.dealt(draw(worker))
        else:
            worker.games_to_start -= 1
            game.moves_left, game.late_starts_left = _ENDLESS, worker.late_starts
        for _ in range(worker.start_tiles):
            position = tree.with_tile_in(position, bitboard.zero_cells(position), draw(worker))
        _enter(model, game, position, weights)


@subroutine
def _end(model: Record, worker: Record, game: Record, weights: Array, coherence: Array) -> None:
    """Learns the last steps. Then goes back to the middle of this life, or starts a new game."""
    lived = game.steps
    last = _recent(game, lived)
    has_won = _recent(game, lived - 1).gain >= _LAST_TILE * UNITS_PER_POINT
    last.reward, last.value = worker.prize * has_won, 0
    game.steps += 1
    for due in range(max(0, lived - worker.horizon), lived):
        _locate(model, _recent(game, due), game, _LEARN_ROW, weights)
        _learn(model, worker, game, due, weights, coherence)
    final, top = game.marks[game.first_mark + lived // _MOVES_BETWEEN_MARKS & _MARKS - 1], 0
    for cell in range(0, 64, 4):
        top = max(top, final >> cell & 15)
    worker.lives_by_top_rank[top] += not game.is_late
    if not game.is_restarted and not game.is_late:
        worker.games += 1
        worker.score += game.score // UNITS_PER_POINT
        worker.games_by_top_rank[top] += 1
    marks_back = lived // _MOVES_BETWEEN_MARKS // 2
    if worker.restarts and marks_back >= _FEWEST_MARKS_BACK:
        game.first_mark += marks_back
        game.steps, game.is_restarted = 0, 1
        _enter(model, game, game.marks[game.first_mark & _MARKS - 1], weights)
    else:
        _begin(model, worker, game, weights)


@inline
def _step(
    model: Record,
    worker: Record,
    game: Record,
    other: Record,
    weights: Array,
    coherence: Array,
    by_tables: int,
) -> None:
    move = _best_option(model, worker, game, other, weights, by_tables)
    chosen = game.options[unsigned(move)]
    step = _recent(game, game.steps)
    step.after, step.stage, step.gain = chosen.after, chosen.stage, chosen.gain
    step.reward, step.value = chosen.reward, chosen.value
    game.score += step.gain
    game.steps += 1
    game.moves_left -= 1
    worker.moves += 1
    due = game.steps - 1 - worker.horizon
    if due >= 0:
        _learn(model, worker, game, due, weights, coherence)
    if due >= -1:
        if worker.horizon == 1:
            # The step that is due next is the move just chosen, whose weights are at hand.
            for feature in range(unsigned(SYMMETRIES * model.tuples)):
                game.slots[_LEARN_ROW, feature] = game.slots[unsigned(move), feature]
        else:
            _locate(model, _recent(game, due + 1), game, _LEARN_ROW, weights)
        if len(coherence):
            _request_coherence(model, game, coherence)
    if step.gain >= _LAST_TILE * UNITS_PER_POINT:
        game.legal = 0
    else:
        position = tree.with_tile_in(step.after, tree.spawn_cells(step.after, model), draw(worker))
        _enter(model, game, position, weights)


@kernel
def play_and_learn(
    model: Record,
    index: Record,
    slots: Array,
    worker: Record,
    weights: Array,
    coherence: Array,
    rounds: int,
) -> bool:
    """Gives each game `rounds` turns. Returns whether any game is still running.

    `index` and `slots` are those of a `Book`.
    """
    for _ in range(rounds):
        is_busy = False
        for which in range(GAMES_AT_ONCE):
            game = worker.game[which]
            if not game.is_running or (game.legal and not game.moves_left):
                _begin(model, worker, game, weights)
            elif game.legal:
                before = worker.game[(which + GAMES_AT_ONCE - 1) % GAMES_AT_ONCE]
                by_tables = _moves_by_tables(index, slots, game)
                _step(model, worker, game, before, weights, coherence, by_tables)
            else:
                _end(model, worker, game, weights, coherence)
            is_busy |= game.is_running != 0
        if not is_busy:
            return False
    return True
