"""A step is a move and the tile after it. Games from elsewhere are lists of steps."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tilewright.core.errors import IllegalMoveError, InputError
from tilewright.twenty48.board import MOVES, Board
from tilewright.twenty48.game import NewTile
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.transcript import MOST_MOVES, Transcript


class Step(NamedTuple):
    move: Move
    tile: NewTile


def added_tile(before: Board, after: Board) -> NewTile | None:
    """Gives the new 2 or 4, if two boards of one size differ in nothing else."""
    pairs = enumerate(zip(before.exponents, after.exponents, strict=True))
    match [(cell, old, new) for cell, (old, new) in pairs if old != new]:
        case [(cell, 0, 1 | 2 as exponent)]:
            return NewTile(*divmod(cell, before.width), 1 << exponent)
    return None


def step_between(
    before: Board, after: Board, rules: Rules, moves: Iterable[Move] = MOVES
) -> Step | None:
    """Finds the first of `moves` that leads from one board to the other, with its new tile."""
    if (before.width, before.height) != (after.width, after.height):
        return None
    for move in moves:
        slid = before.slide(move, rules)[0]
        if (slid != before or rules.idle_moves) and (tile := added_tile(slid, after)):
            return Step(move, tile)
    return None


def require_move_count(count: int) -> None:
    if count > MOST_MOVES:
        raise InputError(f"it has {count:,} moves, and the limit is {MOST_MOVES:,}")


def transcript_of(rules: Rules, start: Board, steps: Sequence[Step]) -> Transcript:
    """Plays the steps. The error for one that the rules forbid names its move."""
    require_move_count(len(steps))
    transcript = Transcript(rules, start)
    for number, step in enumerate(steps, 1):
        try:
            transcript.add(*step)
        except IllegalMoveError as error:
            raise InputError(f"move {number:,}: {error}") from None
    return transcript
