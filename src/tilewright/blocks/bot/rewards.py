"""What a move is worth at once, to each aim. A value is a sum of these, each later one for less."""

import functools
import itertools

import numpy as np

from tilewright.blocks.bot import POINTS_A_LINE, WIDTH, Aim
from tilewright.blocks.movegen import SPINS
from tilewright.blocks.pieces import SHAPES, Piece
from tilewright.blocks.rules import MAX_COMBO, Rules, spawn_place
from tilewright.blocks.scoring import (
    KINDS_OF_CLEAR,
    MOST_LINES,
    Clear,
    attack_for,
    is_difficult,
    points_for,
)
from tilewright.native.jit import Array

VALUE_PER_ATTACK_LINE = 4096
"""The unit of values, which are whole numbers so that they are the same on any CPU."""
MOST_PLIES = 16
DISCOUNT = 0.96
DISCOUNTS = np.array([round(VALUE_PER_ATTACK_LINE * DISCOUNT**n) for n in range(MOST_PLIES + 1)])
LOSS = -10 * VALUE_PER_ATTACK_LINE
"""The price of losing, besides all that the game would have earned."""
ATTACK, SCORE, SPEED, SURVIVAL = range(len(Aim))
PRESS_COST = VALUE_PER_ATTACK_LINE // 4
RACE_PRESS_COST = VALUE_PER_ATTACK_LINE // 16
"""What a press costs the aim of survival, whose clean stack needs the fewest pieces."""
PRESSES_FOR_A_TUCK = 10
UNDUG_ROW_COST, COVERING_CELL_COST = VALUE_PER_ATTACK_LINE // 2, VALUE_PER_ATTACK_LINE // 4
"""In the dig mode, each costs so much at every ply, whatever the aim."""

_EARNING = np.dtype([("attack", "i4"), ("rewards", "i4", len(Aim))])
EARNINGS = np.dtype((_EARNING, (len(SPINS), MOST_LINES + 1, 2, 2, MAX_COMBO + 1)))
"""A move's earnings, by spin, lines, perfect clear, and the back-to-back and combo before it."""


def _presses(piece: Piece, rotation: int, column: int) -> int:
    shapes, spawn = SHAPES[piece], spawn_place(Rules(), piece)[0]
    return min(
        min(turns, len(shapes) - turns)
        + abs(column - (spawn + shape.corner[0] - shapes[0].corner[0]))
        for turns, shape in enumerate(shapes)
        if shape.cells == shapes[rotation].cells
    )


PRESSES = np.array(
    [
        [[_presses(piece, rotation, column) for column in range(WIDTH)] for rotation in range(4)]
        for piece in Piece
    ]
)
"""The turns and steps before a straight drop, by piece, rotation and column."""


def _rewards(clear: Clear, rules: Rules) -> list[float]:
    """Gives each aim's reward in lines. The search then takes off presses, or height."""
    by_aim = {
        Aim.ATTACK: attack_for(clear, rules),
        Aim.SCORE: points_for(clear, rules, 1) / POINTS_A_LINE,
        Aim.SPEED: 1 + clear.lines,
        Aim.SURVIVAL: 1,
    }
    return [by_aim[aim] for aim in Aim]


@functools.lru_cache(maxsize=4)
def earnings_under(rules: Rules) -> Array:
    earnings = np.zeros(EARNINGS.shape, _EARNING)
    for index in itertools.product(*map(range, earnings.shape)):
        spin, (lines, is_perfect, back_to_back, combo) = SPINS[index[0]], index[1:]
        clear = Clear(0, spin)
        if (spin, lines) in KINDS_OF_CLEAR:
            is_chained = bool(back_to_back) and is_difficult(lines, spin)
            clear = Clear(lines, spin, combo, is_chained, bool(is_perfect))
        rewards = [round(VALUE_PER_ATTACK_LINE * each) for each in _rewards(clear, rules)]
        earnings[index] = attack_for(clear, rules), rewards
    return earnings
