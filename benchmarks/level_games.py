"""The compiled games of a level: to learn from, and to check its chances by."""

import math

import numpy as np

from tilewright.native import simd
from tilewright.native.intrinsics import bit_length, scramble, unsigned
from tilewright.native.jit import inline, kernel, subroutine
from tilewright.twenty48.chance import moves
from tilewright.twenty48.levels import network, person
from tilewright.twenty48.levels.network import FEATURES, LANES, SURVIVAL_LANE
from tilewright.twenty48.search import bitboard, tree

MOST_STEPS = 20_000
# A weight counts so many to one unit of log-odds.
UNITS = 1 << 24
# By lane. Survival has the nearest horizon, and its noise would show in the level's moves.
TRACE_DECAYS = np.array([0.9] * SURVIVAL_LANE + [0.5], np.float32)
RATES = np.tile(np.array([1] * SURVIVAL_LANE + [0.4], np.float32), (FEATURES, 1))
# The last feature, the sum of the tiles, learns fastest. Then it bears what boards share, and a
# weight that is dropped or never met leaves a usual figure.
RATES[-1, :SURVIVAL_LANE] = 12
FIRST_SQUARES, LEAST_VARIANCE = np.float32(0.02), 0.005
# A life makes random moves at one of these rates, to meet the boards of worse players.
SLIP_RATES = np.array([0.003, 0.003, 0.01, 0.01, 0.03, 0.03, 0.1, 1])
PRACTICE_A_GAME_MOVE, PRACTICE_STEPS, TROUBLED_STEPS = 3, 120, 100
POOL, RAISED, SWAPPED, LINES_SWAPPED, FROM_START = 1024, 0.2, 0.15, 0.45, 0.05
HIGHEST_RANK = 13

STEP = np.dtype(
    [
        ("places", "i4", FEATURES),
        # The move's figures when it was made, and the level's mean after the tile that followed.
        ("figures", "f4", LANES),
        ("next", "f4", LANES),
        ("after", "i8"),
        ("made", "i8"),
        ("is_slip", "i8"),
    ]
)
LEARNER = np.dtype(
    [
        ("steps", STEP, MOST_STEPS),
        ("options", person.OPTION, 4),
        ("pool", "i8", POOL),
        *((name, "f4", LANES) for name in ("figures", "errors", "surprise")),
        *((name, "i8") for name in ("draw", "moves", "practice_due")),
        *((name, "f4", FEATURES * LANES) for name in ("squares", "repeated")),
        ("changes", "i4", FEATURES * LANES),
        ("rate", "f8"),
        ("rates", "f4", (FEATURES, LANES)),
        ("trace_decays", "f4", LANES),
        ("games_by_top_rank", "i8", 16),
    ],
    align=True,
)


@inline
def uniform(draw):
    return (draw >> 11 & (1 << 52) - 1) / (1 << 52)


@inline
def drawn(learner):
    learner.draw = tree.next_draw(learner.draw)
    return learner.draw


@inline
def below(learner, count):
    return int(uniform(drawn(learner)) * count)


@inline
def top_rank(board):
    return bit_length(bitboard.ranks_present(board)) - 1


@inline
def chosen(options, lot, is_slip):
    """Draws the level's move, or any legal one. Gives -1 if there is none."""
    legal, move = 0, -1
    for each in range(4):
        legal += options[each].after != 0
    for each in range(4):
        if options[each].after and lot >= 0:
            move, lot = each, lot - is_slip / legal - (1 - is_slip) * options[each].share
    return move


@inline
def correct(weights, learner, places):
    """Takes a step of AdaGrad. A row has its weights, and then their sums of squared errors."""
    squares, rate = weights.view(np.float32), np.float32(learner.rate * UNITS / FEATURES)
    for feature in range(FEATURES):
        for lane in range(LANES):
            error, at = learner.errors[lane], LANES * feature + lane
            squares[unsigned(places[feature]), LANES + lane] += error * error
            learner.squares[at] = squares[unsigned(places[feature]), LANES + lane]
            learner.repeated[at] = error * learner.rates[feature, lane]
    # A loop of its own, which is vectorised.
    for at in range(FEATURES * LANES):
        change = rate * learner.repeated[at] / np.sqrt(abs(learner.squares[at]) + FIRST_SQUARES)
        learner.changes[at] = np.int32(np.rint(change))
    for feature in range(FEATURES):
        start = 2 * LANES * places[feature]
        changed = simd.load8(weights, start) + simd.load8(learner.changes, LANES * feature)
        simd.store(weights, start, changed)


@subroutine
def learn(model, weights, learner, count):
    """Expected SARSA(lambda), from the last step back."""
    learner.surprise[:] = 0
    for at in range(count - 1, -1, -1):
        step, errors = learner.steps[at], learner.errors
        network.estimate(model, weights, step.places, step.made, learner.figures)
        for lane in range(LANES):
            said, target = learner.figures[lane], step.next[lane] + learner.surprise[lane]
            errors[lane] = (target - said) / math.sqrt(said * (1 - said) + LEAST_VARIANCE)
            decay = learner.trace_decays[lane] * (1 - step.is_slip)
            learner.surprise[lane] = decay * (target - step.figures[lane])
        errors[: step.made] = learner.surprise[: step.made] = 0
        correct(weights, learner, step.places)


@subroutine
def live(model, weights, learner, after, slip_rate, most_steps):
    """Plays and learns from an afterstate on, and gives the number of steps and the top rank."""
    count, options = 0, learner.options
    while True:
        person.consider(model, weights, moves.with_new_tile(model, after, drawn(learner)), options)
        if count:
            learner.steps[count - 1].next[:] = 0
            person.add_mean(options, 1.0, learner.steps[count - 1].next)
        is_slip = uniform(drawn(learner)) < slip_rate
        move = chosen(options, uniform(drawn(learner)), is_slip)
        if move < 0 or count == most_steps:
            break
        step, option = learner.steps[count], options[move]
        for feature in range(FEATURES):
            step.places[feature] = option.places[feature]
        for lane in range(LANES):
            step.figures[lane] = option.figures[lane]
        step.made, step.is_slip, step.after = option.made, is_slip, option.after
        after, count = option.after, count + 1
    if move < 0 and count and (slip_rate == 0 or below(learner, 8) == 0):
        # Boards from anywhere in a lost life, and as many from the trouble near its end.
        for span in count, min(count, TROUBLED_STEPS):
            learner.pool[below(learner, POOL)] = learner.steps[
                count - 1 - below(learner, span)
            ].after
    learn(model, weights, learner, count)
    learner.moves += count
    return count, top_rank(after)


@subroutine
def practice_start(learner):
    """Takes a board that a life has met. Some get larger tiles, and some get two exchanged.

    Many get two lines exchanged, which gives the boards of people who build along an edge.
    """
    board = learner.pool[below(learner, POOL)]
    if not board or top_rank(board) > HIGHEST_RANK or uniform(drawn(learner)) < FROM_START:
        return 1 << 4 * below(learner, 16)
    while top_rank(board) < HIGHEST_RANK and uniform(drawn(learner)) < RAISED:
        board += bitboard.cells_from(board, max(top_rank(board) - below(learner, 4), 1))
    while uniform(drawn(learner)) < SWAPPED:
        first, second = 4 * below(learner, 16), 4 * below(learner, 16)
        change = (board >> first ^ board >> second) & 15
        board ^= change << first ^ change << second
    while uniform(drawn(learner)) < LINES_SWAPPED:
        board, first = bitboard.transposed(board) if below(learner, 2) else board, below(learner, 3)
        change = (board >> 16 * first ^ board >> 16 * first + 16) & 0xFFFF
        board ^= change << 16 * first ^ change << 16 * first + 16
    return board


@kernel
def play_and_learn(model, weights, learner, games):
    for _ in range(games):
        count, top = live(model, weights, learner, 1 << 4 * below(learner, 16), 0.0, MOST_STEPS)
        learner.games_by_top_rank[top] += 1
        learner.practice_due += PRACTICE_A_GAME_MOVE * count
        while learner.practice_due > 0:
            start, slip_rate = practice_start(learner), SLIP_RATES[below(learner, len(SLIP_RATES))]
            count, _ = live(model, weights, learner, start, slip_rate, PRACTICE_STEPS)
            learner.practice_due -= count + 1


@kernel
def play_whole_lives(model, weights, learner, lives):
    for life in range(lives):
        start = practice_start(learner) if life % 4 else 1 << 4 * below(learner, 16)
        live(model, weights, learner, start, 0.0, MOST_STEPS)


@kernel
def play_out(model, weights, options, after, goal_rank, seed, results):
    """Plays on until the goal or the end, once for each row: the top rank, and the points."""
    draw = scramble(seed)
    for game in range(len(results)):
        board, points = after, 0.0
        while not bitboard.cells_from(board, goal_rank):
            draw = tree.next_draw(draw)
            person.consider(model, weights, moves.with_new_tile(model, board, draw), options)
            draw = tree.next_draw(draw)
            move = chosen(options, uniform(draw), 0)
            if move < 0:
                break
            board, points = options[move].after, points + options[move].gain
        results[game, 0], results[game, 1] = top_rank(board), points * model.score_scale
