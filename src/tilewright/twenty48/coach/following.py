"""Keeps up with a game that is played elsewhere, from as few words as will do."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from tilewright.core.errors import IllegalMoveError, InputError, one_of, quoted
from tilewright.twenty48.board import Board
from tilewright.twenty48.followed_games import FollowedGame
from tilewright.twenty48.game import NewTile
from tilewright.twenty48.notation import BoardFormat, Size, read_boards
from tilewright.twenty48.notation.cells import normalise
from tilewright.twenty48.notation.labels import row_width
from tilewright.twenty48.notation.lists import open_brackets
from tilewright.twenty48.rules import MAX_SIDE, Move, Rules
from tilewright.twenty48.steps import Step
from tilewright.twenty48.trail import Trail
from tilewright.twenty48.transcript import Transcript

COLUMNS = "abcdefgh"

_MOVE_OF_WORD = {word: move for move in Move for word in (move.name.lower(), move.name[0].lower())}
_BACK = ("back", "undo", "z")
# A cell as `b3`, or as its row and its column.
_CELL = r"(?:(?P<letter>[a-z]) ?(?P<line>[0-9])|(?P<row>[0-9])[ ,]+(?P<column>[0-9]))"
_NEW_TILE = re.compile(rf"(?:(?P<first>[24]) ?(?=[a-z]))?{_CELL}(?:[ ,:]*(?P<value>[0-9]{{1,9}}))?")
_CORRECTION = re.compile(
    rf"(?:set |mend |(?=.*=)){_CELL}(?: ?= ?| )(?P<value>[0-9]{{1,20}}|[.\-_])"
)


class _State(NamedTuple):
    trail: Trail
    move: Move | None = None
    """The move that was made, where it was not the one advised."""


def cell_name(board: Board, cell: int) -> str:
    return f"{COLUMNS[cell % board.width]}{cell // board.width + 1}"


def _cell_in(match: re.Match[str], board: Board) -> int:
    row = int(match["line"] or match["row"]) - 1
    column = ord(match["letter"]) - ord("a") if match["letter"] else int(match["column"]) - 1
    if not (0 <= row < board.height and 0 <= column < board.width):
        last = cell_name(board, len(board.exponents) - 1)
        raise InputError(f"that cell is off the board, which runs from a1 to {last}")
    return row * board.width + column


def is_whole_board(rows: list[str], board_format: BoardFormat) -> bool:
    """Tells whether typed lines are a board, or a mistake, rather than the start of a grid."""
    quiet = replace(board_format, on_bitboard=lambda: None, on_masked_tiles=lambda _: None)
    untitled = [row for row in rows if any(True for _ in read_boards([row], quiet))]
    if not untitled or open_brackets("".join(rows)) > 0:
        return False
    width = row_width(normalise(untitled[0]), board_format.exponents)
    is_row = 1 < width <= MAX_SIDE and not any(mark in untitled[0] for mark in "/;[{")
    return (
        len(untitled) >= board_format.expected_height(width) or not is_row or not rows[-1].strip()
    )


class Follower:
    """The boards of the game so far. A line that cannot be followed raises, and changes nothing."""

    def __init__(
        self,
        board: Board,
        rules: Rules,
        board_format: BoardFormat | None = None,
        earlier: Iterable[Transcript] = (),
    ) -> None:
        self._rules = rules
        # The columns were those of the file that the first board came from.
        self._format = replace(
            board_format or BoardFormat(), size=Size(board.width, board.height), columns=None
        )
        self._states = [_State(Trail.begun(board, rules, earlier))]

    @property
    def _trail(self) -> Trail:
        return self._states[-1].trail

    @property
    def board(self) -> Board:
        return self._trail.board

    @property
    def named_move(self) -> Move | None:
        return self._states[-1].move

    def games(self) -> list[FollowedGame]:
        """Lists the `earlier` games and those followed since, without the steps taken back."""
        return self._trail.games()

    def take(self, line: str, advised: Move | None) -> None:
        text = " ".join(line.lower().split())
        if text in _BACK:
            if len(self._states) == 1:
                raise InputError("there is no step to take back")
            self._states.pop()
        else:
            self._states.append(self._after(text, advised))

    def _after(self, text: str, advised: Move | None) -> _State:
        if correction := _CORRECTION.fullmatch(text):
            return _State(self._trail.corrected(self._corrected(correction)))
        word, _, rest = text.partition(" ")
        # "d 3" is a cell, and "d 3 2" is down with a tile in row 3.
        if word in _MOVE_OF_WORD and not re.fullmatch("d [0-9]", text):
            move = self._legal(_MOVE_OF_WORD[word])
            return _State(self._played(move, rest)) if rest else _State(self._trail, move)
        if text in ("2", "4") or _NEW_TILE.fullmatch(text):
            chosen = advised if self.named_move is None else self.named_move
            if chosen is None:
                raise InputError("the game is over; type back, or correct a cell")
            return _State(self._played(chosen, text))
        return _State(self._trail.retyped(self._whole_board(text)))

    def _legal(self, move: Move) -> Move:
        if move not in self.board.legal_moves(self._rules):
            raise IllegalMoveError(f"{move.name.lower()} is illegal on this board")
        return move

    def _played(self, move: Move, text: str) -> Trail:
        after = self.board.slide(move, self._rules)[0]
        empty = [cell for cell, exponent in enumerate(after.exponents) if not exponent]
        names = [cell_name(after, cell) for cell in empty]
        if match := _NEW_TILE.fullmatch(text):
            cell, value = _cell_in(match, after), match["value"] or match["first"] or "2"
        elif text in ("2", "4") and len(empty) == 1:
            cell, value = empty[0], text
        else:
            raise InputError(f"say where the tile appeared: {one_of(names)}")
        if cell not in empty:
            raise InputError(
                f"after {move.name.lower()}, {cell_name(after, cell)} is taken, and the tile can "
                f"be at {one_of(names)}; if you made another move, name it first"
            )
        if value not in ("2", "4"):
            raise InputError(f"a new tile is a 2 or a 4, not {value}")
        return self._trail.after(Step(move, NewTile(*divmod(cell, after.width), int(value))))

    def _corrected(self, match: re.Match[str]) -> Board:
        rows, value = self.board.rows, match["value"]
        row, column = divmod(_cell_in(match, self.board), self.board.width)
        rows[row][column] = int(value) if value.isdigit() else 0
        return Board.from_rows(rows)

    def _whole_board(self, text: str) -> Board:
        found = list(read_boards([text], self._format))
        if len(found) == 1 and isinstance(found[0], Board):
            return found[0]
        if found and len(text) >= len(self.board.exponents):
            raise InputError(str(found[0]).removeprefix("line 1: "))
        raise InputError(f"{quoted(text)} is not a cell, a move or a board; type help")
