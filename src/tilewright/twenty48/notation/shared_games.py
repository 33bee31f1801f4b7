"""The games that the Android app andstatus/game2048 shares: JSON objects one after another.

The first describes the game. Each of the others is a ply: a move, or the placing of a tile.
Version 1 has the plies in a list inside the first object, and longer names for their keys.
"""

import itertools
import json
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tilewright.core.errors import IllegalMoveError, InputError, quoted, require_int
from tilewright.core.files import require_size
from tilewright.twenty48.board import Board
from tilewright.twenty48.game import NewTile
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.steps import Step, transcript_of
from tilewright.twenty48.transcript import MOST_MOVES, Transcript, with_new_tile

_START = re.compile(
    r'\s*\{.*(?:"finalBoard"\s*:\s*\{[^{}]*"pieces"|"playersMoves"\s*:\s*\[)', re.DOTALL
)
_SPACE = re.compile(r"\s*")
_MOST_BYTES = 64 << 20
# Each ply has one list, and so has each bookmark.
_MOST_LISTS = 2 * MOST_MOVES + 1000
_HIGHEST_EXPONENT = 20
_MOVE_OF_NAME = {move.name.lower(): move for move in Move}


def holds_shared_game(start: str) -> bool:
    return _START.match(start) is not None


def _objects(text: str) -> Iterator[Any]:
    decoder, end = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        try:
            found, end = decoder.raw_decode(text, space.end())
        except (ValueError, RecursionError):
            raise InputError("its JSON is damaged or cut short") from None
        yield found


def _board_of(position: Any) -> Board:
    cells = [require_int("a piece", each, 0, _HIGHEST_EXPONENT) for each in position["pieces"]]
    side = math.isqrt(len(cells)) or 1
    tiles = [1 << exponent & ~1 for exponent in cells]
    return Board.from_rows(tiles[at : at + side] for at in range(0, len(tiles), side))


class _Playback:
    """Follows the plies, and holds each against our rules."""

    def __init__(self, side: int) -> None:
        self.rules = Rules(width=side, height=side)
        self.start = self.board = Board.from_rows([[0] * side] * side)
        self.steps: list[Step] = []
        self._awaiting_tile: Move | None = None

    def _place_of(self, square: Any) -> tuple[int, int]:
        last = self.rules.width - 1
        return require_int("y", square["y"], 0, last), require_int("x", square["x"], 0, last)

    def _place(self, placed: Any) -> None:
        exponent = require_int("a new piece", placed["piece"], 1, 2)
        tile = NewTile(*self._place_of(placed["square"]), 1 << exponent)
        self.board = with_new_tile(self.board, tile)
        if self._awaiting_tile is not None:
            self.steps.append(Step(self._awaiting_tile, tile))
        elif self.steps:
            raise InputError("a tile appears with no move before it")
        else:
            self.start = self.board
        self._awaiting_tile = None

    def _has_arrived(self, motion: Any, board: Board) -> bool:
        placed = motion.get("merged") or motion["first"]
        row, column = self._place_of(motion.get("destination") or placed["square"])
        return bool(board.exponents[row * board.width + column] == placed["piece"])

    def _move(self, move: Move, motions: Any) -> None:
        if self._awaiting_tile is not None:
            raise InputError("no tile appears after it")
        slid = self.board.slide(move, self.rules)[0]
        if not all(self._has_arrived(motion, slid) for motion in motions):
            raise InputError(
                f"the tiles do not go where {move.name.lower()} takes them; the file is damaged, "
                "or the app was set to let a tile merge twice in a move"
            )
        # A setting of the app allows a move that changes nothing. On a full board it is no step.
        if slid == self.board and 0 in slid.exponents:
            self.rules = replace(self.rules, idle_moves=True)
        self.board, self._awaiting_tile = slid, move if 0 in slid.exponents else None

    def take(self, ply: Any) -> None:
        kind = ply.get("ply") or ply.get("moveEnum") or "place"
        if kind in _MOVE_OF_NAME:
            self._move(_MOVE_OF_NAME[kind], ply["moves"])
        elif kind == "place":
            for motion in ply["moves"]:
                self._place(motion["first"])
        else:
            raise InputError(f"a ply must be a move or a new tile, not {quoted(kind)}")


def read_shared_game(text: str) -> Transcript:
    require_size("it", len(text), _MOST_BYTES)
    if text.count("[") > _MOST_LISTS:
        raise InputError(f"it has more than the limit of {MOST_MOVES:,} moves")
    objects, playback = _objects(text), None
    try:
        header = next(objects)
        final = _board_of(header["finalBoard"])
        playback = _Playback(final.width)
        for ply in itertools.chain(header.get("playersMoves", ()), objects):
            playback.take(ply)
    except (InputError, IllegalMoveError, KeyError, TypeError, AttributeError) as error:
        place = f"move {len(playback.steps) + 1:,}: " if playback else ""
        problem = error if isinstance(error, ValueError) else "a field is missing or malformed"
        raise InputError(f"{place}{problem}") from None
    if playback.board != final:
        raise InputError(f"it ends after move {len(playback.steps):,}, but not at its final board")
    return transcript_of(playback.rules, playback.start, playback.steps)
