"""The compiled part of training a chance network: short lives, each learned from its end back.

The method is TD(lambda) on the chance, with AdaGrad. A tenth of the lives are joined into whole
games, which measure the progress. `starts.py` says where the others begin.
"""

import math

import numpy as np

from tilewright.native.intrinsics import prefetch, store_short, unsigned
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.twenty48.chance import evaluation, moves, replies, rollouts, search
from tilewright.twenty48.chance.orientation import survey
from tilewright.twenty48.endgame import book
from tilewright.twenty48.network.chance_file import UNITS_PER_LOGIT
from tilewright.twenty48.network.features import MOST_FEATURES
from tilewright.twenty48.network.quantised import LARGEST
from tilewright.twenty48.network.shape import RANKS
from tilewright.twenty48.stretches import STRETCH, STRETCHES
from tilewright.twenty48.training import starts
from tilewright.twenty48.training.episodes import draw

# Much shorter lives learn far worse: their errors feed on each other, with no outcome to check.
_MOST_STEPS = 250
# By how it began: practice ends after so many moves in a table.
_STEPS_IN_TABLES = 60, 4, 40
_PRACTICE_A_GAME_MOVE = 9
# After a loss, so often a life begins again from up to so many moves earlier.
_RETRY, _FEWEST_BACK, _MOST_BACK = 0.2, 4, 44
# At first a loss is worth up to this, by how far it got. Otherwise every board would be lost alike.
_CONSOLATION, _CONSOLED_MOVES = 0.7, 10_000_000
# By how a life began: a table's move is preferred by this share. Half of practice does without, to
# correct the errors that would lead away from the tables. The other half of the shuffled lives must
# stay in them, or an ending that is too low would never be reached and raised.
_TABLE_PREFERENCES = 0.02, 0.02, 1.0
# Errors are divided by the root of the risk, to learn small risks too, but of no less than this.
_LEAST_RISK = 0.003
_FIRST_SQUARES = np.float32(0.02)
# Par is the chance that this share of tidy arrivals fall short of.
_PAR_QUANTILE, _PAR_RATE, _HIGHEST_PAR = 0.75, 0.02, 1 - 1e-6
# A good order is met often and must be known finely. A poor one is rare, and learns faster.
_ENDING_RATE, _POOR_ENDING_RATE = 0.002, 0.03

_STEP = np.dtype(
    [
        ("places", "i4", MOST_FEATURES),
        ("after", "i8"),
        ("stretch", "i8"),
        # The table that knows it, or -1.
        ("table", "i8"),
        ("chance", "f8"),
        # That of the tile that followed it. It is only known where a search chooses the moves.
        ("luck", "f8"),
    ]
)
WORKER = np.dtype(
    [
        ("work", replies.WORKSPACE),
        # That of the search, or 0 for none.
        ("budget", "f8"),
        ("steps", _STEP, _MOST_STEPS),
        ("options", _STEP, 4),
        ("changes", "f4", MOST_FEATURES),
        *starts.START_FIELDS,
        ("table_preference", "f8"),
        ("rate", "f8"),
        ("trace_decay", "f8"),
        ("moves_before", "i8"),
        ("moves", "i8"),
        # The whole game at hand: its last afterstate or 0, and how many tiles it has been dealt.
        ("game_board", "i8"),
        ("game_tiles", "i8"),
        ("practice_due", "i8"),
        ("games_to_start", "i8"),
        ("games", "i8"),
        ("score", "i8"),
        ("games_by_top_rank", "i8", RANKS),
    ],
    align=True,
)


@inline
def _place(step: Record, feature: int) -> int:
    return unsigned(2 * step.places[unsigned(feature)])


@inline
def _by_network(model: Record, step: Record, weights: Array) -> float:
    # Four sums, so that no addition waits for the one before.
    a = b = c = d = np.float32(0)
    for first in range(0, model.features, 4):
        a += weights[_place(step, first)]
        b += weights[_place(step, first + 1)]
        c += weights[_place(step, first + 2)]
        d += weights[_place(step, first + 3)]
    return evaluation.logistic(float(a + b + c + d))


@inline
def _request(model: Record, step: Record, weights: Array) -> None:
    for feature in range(model.features):
        prefetch(np.int64(weights.ctypes.data) + 8 * step.places[unsigned(feature)])


@subroutine
def _describe(model: Record, index: Record, slots: Array, after: int, step: Record) -> None:
    board, stretch, present = survey(model, after)
    step.after, step.stretch, step.luck = board, stretch, 0
    step.table, step.chance, _ = evaluation.by_table(model, index, slots, board, stretch, present)
    evaluation.locate(model, board, stretch, present, step.places)


@subroutine
def _by_search(
    model: Record, index: Record, slots: Array, worker: Record, last: Record, position: int
) -> int:
    """Notes the luck of the last step's tile, and gives the afterstate that a search chooses."""
    work = worker.work
    if last.table < 0:
        search.begin(model, work, last.after)
        mean = search.expected(model, index, slots, work, last.after, 1, 0.0)
        last.luck = rollouts.best_reply(model, work, last.after, position) - mean
    move = search.choose(model, index, slots, work, position, worker.budget)
    after: int = work.frames[0].board[max(move, 0)]
    return after


@inline
def _best_option(
    model: Record, index: Record, slots: Array, worker: Record, weights: Array, last: Record
) -> int:
    """Puts a new tile on the last step's board, and gives the best move then, or -1."""
    position = moves.with_new_tile(model, last.after, draw(worker))
    count, chosen, best, searched = 0, -1, -1.0, position
    if worker.budget and worker.table_preference < 1:
        searched = _by_search(model, index, slots, worker, last, position)
    for after in moves.afterstates(model, position):
        if after != position and searched in (position, after):
            _describe(model, index, slots, after, worker.options[unsigned(count)])
            _request(model, worker.options[unsigned(count)], weights)
            count += 1
    for which in range(count):
        option = worker.options[unsigned(which)]
        if option.table < 0:
            option.chance = _by_network(model, option, weights)
        worth = evaluation.seen_from(model, last.stretch, option.stretch, option.chance)
        worth *= 1 + worker.table_preference * (option.table >= 0)
        if worth > best:
            chosen, best = which, worth
    return chosen


@subroutine
def _learn_ending(model: Record, table: Record, slots: Array, last: Record, step: Record) -> None:
    """Learns from a step that leaves a table, if it does so by making the goal."""
    known = book.chance_after(table, slots, step.after)
    if known > 0:
        endings = model.endings[last.table, model.kind[last.stretch]]
        order = evaluation.order_of(last.after, table.large_count)
        worth = evaluation.seen_from(model, last.stretch, step.stretch, step.chance)
        rate = _ENDING_RATE + _POOR_ENDING_RATE * max(1 - endings[order], 0)
        endings[order] += rate * (worth - endings[order] * known)


@inline
def _learn_par(model: Record, arrival: Record) -> None:
    par = model.par[model.kind[arrival.stretch]]
    par += _PAR_RATE * (_PAR_QUANTILE - (arrival.chance <= par)) * par * (1 - par)
    model.par[model.kind[arrival.stretch]] = min(par, _HIGHEST_PAR)


@inline
def _correct(model: Record, worker: Record, step: Record, weights: Array, error: float) -> None:
    change, square = np.float32(worker.rate * error / model.features), np.float32(error * error)
    for feature in range(model.features):
        weights[_place(step, feature) + unsigned(1)] += square
        worker.changes[unsigned(feature)] = weights[_place(step, feature) + unsigned(1)]
    # A loop of its own, which is vectorised.
    for feature in range(MOST_FEATURES):
        squares = abs(worker.changes[feature]) + _FIRST_SQUARES
        worker.changes[feature] = change / np.sqrt(squares)
    for feature in range(model.features):
        weights[_place(step, feature)] += worker.changes[unsigned(feature)]
    # The search reads a copy of the weights, as a player holds them.
    for feature in range(model.features if worker.budget else 0):
        units = round(UNITS_PER_LOGIT * weights[_place(step, feature)])
        address = model.weights + 2 * step.places[unsigned(feature)]
        store_short(address, min(max(units, -LARGEST), LARGEST))


@subroutine
def _learn(model: Record, worker: Record, weights: Array, count: int, target: float) -> None:
    """Moves each step's chance toward its lambda-return, or toward what a table says."""
    for at in range(count - 1, -1, -1):
        step = worker.steps[unsigned(at)]
        _request(model, worker.steps[unsigned(max(at - 2, 0))], weights)
        chance = _by_network(model, step, weights)
        target = step.chance if step.table >= 0 else target - step.luck
        error = (target - chance) / math.sqrt(1 - chance + _LEAST_RISK)
        _correct(model, worker, step, weights, error)
        chance = step.chance if step.table >= 0 else chance
        target = chance + worker.trace_decay * (target - chance)
        home = worker.steps[unsigned(max(at - 1, 0))].stretch
        if home != step.stretch:
            target = evaluation.seen_from(model, home, step.stretch, chance)


@subroutine
def _live(
    model: Record,
    index: Record,
    slots: Array,
    worker: Record,
    weights: Array,
    start: int,
    is_untidy: int,
    most_in_tables: int,
) -> tuple[int, int]:
    """Plays and learns a life. Returns its steps, and the board to go on from, or 0 if it lost."""
    last, count, in_tables = worker.steps[0], 1, 0
    _describe(model, index, slots, start, last)
    pool = starts.pool_of(last.stretch, start)
    while True:
        chosen = _best_option(model, index, slots, worker, weights, last)
        if chosen < 0:
            fading = max(1 - (worker.moves_before + worker.moves) / _CONSOLED_MOVES, 0.0)
            end, target = 0, _CONSOLATION * fading * min(starts.small_sum(last.after) / STRETCH, 1)
            break
        step = worker.options[unsigned(chosen)]
        if last.table >= 0 and step.table != last.table:
            _learn_ending(model, index.table[last.table], slots, last, step)
        if step.stretch != last.stretch and not is_untidy:
            _learn_par(model, step)
        reached = starts.pool_of(step.stretch, step.after)
        if reached != pool:
            pool = reached
            starts.keep(worker, is_untidy, pool, step.after)
        in_tables = in_tables + 1 if step.table >= 0 else 0
        if count == _MOST_STEPS or in_tables > most_in_tables:
            end = step.after
            target = evaluation.seen_from(model, last.stretch, step.stretch, step.chance)
            break
        worker.steps[unsigned(count)] = step
        last = worker.steps[unsigned(count)]
        count += 1
    worker.moves += count
    _learn(model, worker, weights, count, target)
    return count, end


@inline
def _count_game(worker: Record, final: int) -> None:
    """Scores a game by its last afterstate. A new 4 has not scored the points of its making."""
    points = total = top = 0
    for cell in range(0, 64, 4):
        rank = final >> cell & 15
        points, total = points + (max(rank - 1, 0) << rank), total + (1 << rank & -2)
        top = max(top, rank)
    worker.games += 1
    worker.score += points - 2 * (total - 2 * worker.game_tiles)
    worker.games_by_top_rank[top] += 1


@subroutine
def _go_on_with_game(
    model: Record, index: Record, slots: Array, worker: Record, weights: Array
) -> None:
    if not worker.game_board:
        worker.games_to_start -= 1
        worker.game_board, worker.game_tiles = moves.with_new_tile(model, 0, draw(worker)), 1
    worker.table_preference = _TABLE_PREFERENCES[starts.TIDY]
    count, end = _live(model, index, slots, worker, weights, worker.game_board, 0, _MOST_STEPS)
    last = worker.steps[unsigned(count - 1)]
    # Four bits a cell cannot tell the score of a game that makes 65536.
    worker.game_board = end * (last.stretch < STRETCHES - 1)
    worker.game_tiles += count - (worker.game_board == 0)
    worker.practice_due += _PRACTICE_A_GAME_MOVE * count
    if not worker.game_board:
        _count_game(worker, last.after)


@kernel
def live_and_learn(
    model: Record, index: Record, slots: Array, worker: Record, weights: Array, lives: int
) -> bool:
    """Plays so many lives, and returns whether a game is left. `index` and `slots` are a book's."""
    for _ in range(lives):
        if not worker.game_board and not worker.games_to_start:
            return False
        if worker.practice_due <= 0:
            _go_on_with_game(model, index, slots, worker, weights)
            continue
        start, origin = starts.drawn_start(model, worker)
        worker.table_preference = _TABLE_PREFERENCES[origin] * starts.happens(worker, 0.5)
        is_untidy, in_tables = int(origin != starts.TIDY), _STEPS_IN_TABLES[origin]
        while start:
            count, end = _live(model, index, slots, worker, weights, start, is_untidy, in_tables)
            worker.practice_due -= count
            back = _FEWEST_BACK + starts.below(worker, _MOST_BACK - _FEWEST_BACK)
            is_retried = not end and starts.happens(worker, _RETRY)
            start = worker.steps[max(count - back, 0)].after * is_retried
    return True
