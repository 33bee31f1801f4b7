"""What a move is worth at once, to each aim. A value is a sum of these, each later one for less."""

import functools
import itertools

import numpy as np

from tilewright.blocks.bot import DISCOUNT, POINTS_A_LINE, WIDTH, Aim
from tilewright.blocks.movegen import SPINS
from tilewright.blocks.pieces import SHAPES, Piece, Spin
from tilewright.blocks.rules import MAX_COMBO, Chains, Rules, spawn_place
from tilewright.blocks.scoring import (
    MOST_LINES,
    Clear,
    attacks_for,
    chain_gain,
    points_for,
    surge_of,
)
from tilewright.native.jit import Array

VALUE_PER_ATTACK_LINE = 4096
"""The unit of values, which are whole numbers so that they are the same on any CPU."""
MOST_PLIES = 16
DISCOUNTS = np.array([round(VALUE_PER_ATTACK_LINE * DISCOUNT**n) for n in range(MOST_PLIES + 1)])
LOSS = -10 * VALUE_PER_ATTACK_LINE
"""The price of losing, besides all that the game would have earned."""
ATTACK, SCORE, SPEED, SURVIVAL, STACKING = range(len(Aim))
PRESS_COST = VALUE_PER_ATTACK_LINE // 4
RACE_PRESS_COST = VALUE_PER_ATTACK_LINE // 16
"""What a press costs the aim of survival, whose clean stack needs the fewest pieces."""
PRESSES_FOR_A_TUCK = 10
UNDUG_ROW_COST, COVERING_CELL_COST = VALUE_PER_ATTACK_LINE // 2, VALUE_PER_ATTACK_LINE // 4
"""In the dig mode, each costs so much at every ply, whatever the aim."""

SOFT_DROP_COST = VALUE_PER_ATTACK_LINE // 3
COVERED_CELL_COST, HIGH_ROW_COST = VALUE_PER_ATTACK_LINE // 40, VALUE_PER_ATTACK_LINE // 20
SAFE_HEIGHT = 10
"""What stacking pays: for a tuck but a T-spin, and at each ply for holes and rows above this."""

LONGEST_CHAIN = 255
"""A node's chain counts its difficult clears in a row, up to this."""
TABLED_CHAINS = 26
_EARNING = np.dtype([("attack", "i4"), ("chain_gain", "i4"), ("rewards", "i4", len(Aim))])
EARNINGS = np.dtype((_EARNING, (len(SPINS), MOST_LINES + 1, 2, TABLED_CHAINS, MAX_COMBO + 1)))
"""A move's earnings but for a surge, by spin, lines, perfect clear, and the chain and the combo."""
# What stacking gets for 1 to 4 lines, whatever the rules. Combos and minis are left to bots.
_STACKED = {Spin.NONE: (0, 0.25, 0.75, 4), Spin.MINI: (0, 0.25, 0.75, 4), Spin.FULL: (2, 4, 6, 6)}
_STACKED_PERFECT = 4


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


def _stacked(clear: Clear) -> float:
    if not clear.lines:
        return 0
    is_aimed_at = clear.spin is Spin.FULL or clear.lines == MOST_LINES
    bonus = (clear.is_back_to_back and is_aimed_at) + _STACKED_PERFECT * clear.is_perfect
    return _STACKED[clear.spin][clear.lines - 1] + bonus


def _earning(clear: Clear, rules: Rules) -> tuple[int, int, list[int]]:
    """Its rewards are each aim's. The search then takes off presses, or height."""
    by_aim = {
        Aim.ATTACK: (attack := sum(attacks_for(clear, rules))),
        Aim.SCORE: points_for(clear, rules, 1) / POINTS_A_LINE,
        Aim.SPEED: 1 + clear.lines,
        Aim.SURVIVAL: 1,
        Aim.STACKING: _stacked(clear),
    }
    rewards = [round(VALUE_PER_ATTACK_LINE * by_aim[aim]) for aim in Aim]
    return attack, chain_gain(clear, rules), rewards


@functools.lru_cache(maxsize=4)
def earnings_under(rules: Rules) -> Array:
    earnings = np.zeros(EARNINGS.shape, _EARNING)
    chains = range(TABLED_CHAINS if rules.chains is Chains.GROWING else 2)
    for number, spin in enumerate(SPINS):
        earnings[number, 0] = _earning(Clear(0, spin), rules)
        counts = (
            range(1, MOST_LINES + (spin is not Spin.FULL)),
            (0, 1),
            chains,
            range(MAX_COMBO + 1),
        )
        for lines, is_perfect, chain, combo in itertools.product(*counts):
            clear = Clear(lines, spin, combo, is_perfect=bool(is_perfect))
            if gain := chain_gain(clear, rules):
                clear = clear._replace(is_back_to_back=chain + gain > 1, chain=chain + gain - 1)
            earnings[number, lines, is_perfect, chain, combo] = _earning(clear, rules)
    earnings[:, :, :, len(chains) :] = earnings[:, :, :, chains[-1], None]
    return earnings


def surges_under(rules: Rules) -> list[int]:
    """Lists what goes when each chain is broken."""
    return [surge_of(chain - 1, rules) for chain in range(LONGEST_CHAIN + 1)]
