"""How a level chooses its moves, and the chances that come of those choices.

It has a person's habits: it keeps its largest tile in a corner, and likes lines that are in order
and have room. It also has some judgement of what a move is worth, and that is where levels differ.
It draws its move at random, by how much each appeals to it.
"""

import math

import numpy as np

from tilewright.native.intrinsics import lowest_bit, popcount, unsigned, without_lowest_bit
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.native.memory import aligned_record
from tilewright.twenty48.chance import moves
from tilewright.twenty48.chance.moves import LINES, SIDE
from tilewright.twenty48.chance.orientation import CENSUS_FIELD, fill_census, ranks_by_line
from tilewright.twenty48.levels import network
from tilewright.twenty48.levels.network import FEATURES, HORIZON, LANES, SCORE_LANE, SURVIVAL_LANE
from tilewright.twenty48.search.bitboard import line_of, transposed
from tilewright.twenty48.search.tree import FOUR_CHANCE, TWO_CHANCE

# What the habits add to a move's appeal, which is the logarithm of how often it is chosen.
_FOR_CORNER, _FOR_EMPTY_CELL = 4.0, 0.5
# A line is out of order by its rises or its falls, whichever are less, in squares of ranks.
_FOR_DISORDER = -0.04
_MOST_PLIES = 8
_LEAST_SURVIVAL = 1e-9

MODEL = np.dtype(
    [
        *network.NETWORK_FIELDS,
        CENSUS_FIELD,
        *moves.MOVE_FIELDS,
        ("line", [("appeal", "f4"), ("points", "i4"), ("top", "i4"), ("top_at_end", "i4")], LINES),
        # A move's appeal has this times the logarithm of its chance of survival.
        ("judgement", "f8"),
        # It looks one move ahead from a move that leaves no more than so many cells empty.
        ("foresight", "i8"),
        ("score_scale", "f8"),
    ],
    align=True,
)
_ESTIMATE = [("places", "i4", FEATURES), ("figures", "f4", LANES)]
OPTION = np.dtype(
    [
        *_ESTIMATE,
        ("reply", _ESTIMATE),
        # An illegal move has no afterstate.
        ("after", "i8"),
        ("made", "i8"),
        # The move's own points, as a share of the `score_scale`.
        ("gain", "f8"),
        ("habit", "f8"),
        # How often the level makes it.
        ("share", "f8"),
    ]
)
WORKSPACE = np.dtype(
    [("options", OPTION, (_MOST_PLIES + 1, 4)), ("nodes", "i8"), ("deepest", "i8")], align=True
)


def build_model(
    judgement: float, foresight: int, score_scale: float, log_odds_a_unit: float
) -> Record:
    model, ranks = aligned_record(MODEL), ranks_by_line()
    moves.fill_moves(model, SIDE)
    fill_census(model)
    model["terms"], model["starts"], _ = network.layout()
    lines, steps = model["line"], np.diff(ranks**2, axis=0)
    disorder = np.minimum(steps.clip(min=0).sum(axis=0), -steps.clip(max=0).sum(axis=0))
    # A cell is in two lines.
    lines["appeal"] = _FOR_DISORDER * disorder + _FOR_EMPTY_CELL / 2 * (ranks == 0).sum(axis=0)
    lines["points"] = ((ranks - 1).clip(min=0) << ranks).sum(axis=0)
    lines["top"], lines["top_at_end"] = ranks.max(axis=0), ranks[[0, -1]].max(axis=0)
    model["judgement"], model["foresight"] = judgement, foresight
    model["score_scale"], model["log_odds_a_unit"] = score_scale, log_odds_a_unit
    return model


@inline
def points_on(model: Record, board: int) -> int:
    """Gives what building the board's tiles from 2s scores."""
    points = 0
    for row in range(SIDE):
        points += model.line[line_of(board, row)].points
    return points


@inline
def _habit(model: Record, after: int) -> float:
    appeal, top, columns = 0.0, 0, transposed(after)
    for index in range(SIDE):
        row = model.line[line_of(after, index)]
        appeal += row.appeal + model.line[line_of(columns, index)].appeal
        top = max(top, row.top)
    first, last = model.line[line_of(after, 0)], model.line[line_of(after, SIDE - 1)]
    is_in_corner: bool = max(first.top_at_end, last.top_at_end) == top
    return appeal + _FOR_CORNER * is_in_corner


@subroutine
def _survival_ahead(model: Record, weights: Array, option: Record) -> float:
    """Gives the mean, over the new tiles, of the best reply's chance of survival."""
    cells, total, reply = moves.empty_cells(model, option.after), 0.0, option.reply
    empty = popcount(cells)
    while cells:
        for rank in range(1, 3):
            position, best = option.after | rank << lowest_bit(cells), 0.0
            for after in moves.afterstates(model, position):
                if after != position:
                    made = network.locate(model, weights, after, reply.places)
                    network.estimate(model, weights, reply.places, made, reply.figures)
                    best = max(best, reply.figures[SURVIVAL_LANE])
            total += (TWO_CHANCE if rank == 1 else FOUR_CHANCE) * best
        cells = without_lowest_bit(cells)
    return total / empty


@subroutine
def consider(model: Record, weights: Array, position: int, options: Array) -> None:
    """Fills in an option for each `Move`, as the level sees it."""
    afters, points = moves.afterstates(model, position), points_on(model, position)
    for move in range(4):
        option = options[move]
        option.after, option.share = afters[move] * (afters[move] != position), 0
        if option.after:
            option.made = network.locate(model, weights, option.after, option.places)
    most, total = -math.inf, 0.0
    for move in range(4):
        option = options[move]
        if option.after:
            network.estimate(model, weights, option.places, option.made, option.figures)
            option.gain = (points_on(model, option.after) - points) / model.score_scale
            option.habit = _habit(model, option.after)
            survival = float(option.figures[SURVIVAL_LANE])
            if popcount(moves.empty_cells(model, option.after)) <= model.foresight:
                survival = _survival_ahead(model, weights, option)
            option.share = option.habit + model.judgement * math.log(survival + _LEAST_SURVIVAL)
            most = max(most, option.share)
    for move in range(4):
        if options[move].after:
            options[move].share = math.exp(options[move].share - most)
            total += options[move].share
    for move in range(4):
        options[move].share /= max(total, 1.0)


@inline
def add_mean(options: Array, weight: float, figures: Array) -> None:
    """Adds so much of what the level can expect of a position to `figures`."""
    for move in range(4):
        option = options[move]
        if option.after:
            for lane in range(LANES):
                figures[lane] += weight * option.share * option.figures[lane]
            risk = 1 - option.figures[SURVIVAL_LANE]
            figures[SURVIVAL_LANE] += weight * option.share * risk / HORIZON
            figures[SCORE_LANE] += weight * option.share * option.gain


@subroutine
def _deepen(
    model: Record, weights: Array, work: Record, option: Record, ply: int, reach: float
) -> None:
    """Puts the mean over the next tile and move in the place of an option's own figures.

    A line is followed further while its probability times `reach` is at least 1.
    """
    cells, replies = moves.empty_cells(model, option.after), work.options[unsigned(ply)]
    empty, option.figures[:] = popcount(cells), 0
    work.nodes, work.deepest = work.nodes + 8 * empty, max(work.deepest, ply + 1)
    while cells:
        for rank in range(1, 3):
            chance = (TWO_CHANCE if rank == 1 else FOUR_CHANCE) / empty
            consider(model, weights, option.after | rank << lowest_bit(cells), replies)
            for move in range(4):
                left = reach * chance * replies[move].share
                if ply < _MOST_PLIES and left >= 1:
                    _deepen(model, weights, work, replies[move], ply + 1, left)
            add_mean(replies, chance, option.figures)
        cells = without_lowest_bit(cells)
    option.figures[: option.made] = 1


@kernel
def weigh(model: Record, weights: Array, work: Record, position: int, reach: float) -> None:
    """Leaves each move's figures in the first row of options. A `reach` of 0 looks no further."""
    work.nodes, work.deepest = 4, 1
    consider(model, weights, position, work.options[0])
    for move in range(4):
        if reach and work.options[0, move].after:
            _deepen(model, weights, work, work.options[0, move], 1, reach)
