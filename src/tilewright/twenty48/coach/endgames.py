"""The endgames of a game, each with a score of its own."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.chances import Chances
from tilewright.twenty48.coach.verdicts import by_chance
from tilewright.twenty48.stretches import STRETCH, stretch_of
from tilewright.twenty48.transcript import Transcript

# A stretch is an endgame if its large tiles leave no more cells than this, and are at least two.
_MOST_FREE_CELLS, _FEWEST_LARGE = 11, 2
# The large tiles merge one after another, and those few moves begin no endgame.
_FEWEST_MOVES = 20


class Endgame(NamedTuple):
    """A stretch beside many large tiles."""

    tiles: tuple[int, ...]
    """The large tiles, the largest first."""
    turns: range
    score: float
    """The product, over its moves, of the move's chance over the best one's. 1 is perfect."""
    is_exact: bool
    mistakes: int
    is_passed: bool


def _tiles_of(stretch: int) -> tuple[int, ...]:
    bits = reversed(range(stretch.bit_length()))
    return tuple(STRETCH << bit for bit in bits if stretch >> bit & 1)


def _is_endgame(stretch: int, board: Board) -> bool:
    return stretch.bit_count() >= max(len(board.exponents) - _MOST_FREE_CELLS, _FEWEST_LARGE)


def endgames_in(transcript: Transcript, chances: Sequence[Chances]) -> list[Endgame]:
    stretches, found = [stretch_of(moment.board) for moment in transcript.moments()], []
    for stretch, group in itertools.groupby(range(len(transcript)), stretches.__getitem__):
        turns = list(group)
        if _is_endgame(stretch, transcript.last.board) and len(turns) >= _FEWEST_MOVES:
            played = [(chances[turn], transcript.move(turn)) for turn in turns]
            endgame = Endgame(
                _tiles_of(stretch),
                range(turns[0], turns[-1] + 1),
                math.prod(each.share_kept(move) for each, move in played),
                all(each.is_exact for each, _ in played),
                sum(by_chance(*each).is_mistake for each in played),
                stretches[turns[-1] + 1] != stretch,
            )
            found.append(endgame)
    return found
