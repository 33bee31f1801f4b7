"""Positions and games as fumen, the notation in which players share them."""

import re
import urllib.parse
from collections.abc import Iterable, Sequence
from typing import Any

import py_fumen_py as fumen

from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game
from tilewright.blocks.pieces import Piece
from tilewright.blocks.start import (
    EMPTY,
    GARBAGE,
    LONGEST_QUEUE,
    Start,
    held_in,
    letters_of,
    pieces_in,
)
from tilewright.blocks.timeline import Timeline
from tilewright.core.errors import InputError, require_int

LONGEST = 50_000
"""In characters."""

_WIDTH, _HEIGHT = 10, 23
_FUMEN = re.compile(r"[vmdVMD]([01]\d\d)(?:@|%40)")
_DATA = re.compile(r"[A-Za-z0-9+/?]*(?:\s*\n\s*[A-Za-z0-9+/?]+(?=[ \t\r]*(?:\n|$)))*")
_QUIZ = re.compile(r"#Q=\[([IJLOSTZ]?)\]\(([IJLOSTZ]?)\)([IJLOSTZ]*);?")
_ROTATIONS = (
    fumen.Rotation.SPAWN,
    fumen.Rotation.RIGHT,
    fumen.Rotation.REVERSE,
    fumen.Rotation.LEFT,
)
_LETTERS = {"_": EMPTY, "X": GARBAGE}


def _raise_garbage(field: Any) -> None:
    field.shift_up()
    field[0], field[-1] = field[-1], [fumen.Mino._] * _WIDTH


# The library's own, in 0.0.11, fails on a misspelt name.
fumen.Field.rise = _raise_garbage


def holds_fumen(text: str) -> bool:
    return _FUMEN.search(text) is not None


def _pages_in(text: str) -> list[Any]:
    """It may be part of a link or a sentence, and an editor may have broken it into lines."""
    found, *others = _FUMEN.finditer(text)
    if others:
        raise InputError("more than one fumen was found, and one is needed")
    if found[1] not in ("115", "110"):
        raise InputError(f"a fumen must be of version 115 or 110, not {found[1]}")
    match = _DATA.match(urllib.parse.unquote(text[found.end() :]))
    if len(data := "".join(match[0].split()) if match else "") > LONGEST:
        raise InputError(f"the fumen is longer than the limit of {LONGEST:,} characters")
    try:
        return list(fumen.decode(f"v{found[1]}@{data}"))
    except (ValueError, LookupError, TypeError) as error:
        raise InputError("the fumen is cut short or damaged") from error


def read_fumen(text: str, page: int = 1) -> tuple[Start, str]:
    """And its comment. With no quiz, the queue is the pieces that are placed from that page on."""
    pages = _pages_in(text)
    shown, *later = pages[require_int("page", page, 1, len(pages)) - 1 :]
    rows = tuple(
        "".join(_LETTERS.get(cell.name, cell.name) for cell in shown.field[y])
        for y in range(_HEIGHT)
    )
    if quiz := _QUIZ.match(comment := shown.comment or ""):
        queue = pieces_in("the quiz", quiz[2] + quiz[3])
        return Start(rows, queue, held_in(quiz[1])), comment[quiz.end() :]
    placed = [
        each.operation.mino.name for each in (shown, *later) if each.operation and each.flags.lock
    ]
    queue = tuple(Piece[name] for name in placed if name in Piece.__members__)
    return Start(rows, queue[:LONGEST_QUEUE]), comment


def _field_of(rows: Sequence[str]) -> Any:
    if {len(row) for row in rows} - {_WIDTH} or "".join(rows[_HEIGHT:]).strip(EMPTY):
        raise InputError(f"a fumen holds only a field {_WIDTH} wide and up to {_HEIGHT} high")
    return fumen.Field([row.replace(EMPTY, "_") for row in reversed(rows[:_HEIGHT])])


def _operation_of(placement: Placement) -> Any:
    """Nothing, for a piece above the top of a fumen."""
    mino, rotation = fumen.Mino[placement.piece.name], _ROTATIONS[placement.rotation]
    left, bottom = map(min, zip(*fumen.Operation.shape_at(mino, rotation), strict=True))
    operation = fumen.Operation(mino, rotation, placement.column - left, placement.row - bottom)
    return operation if operation.is_inside() else None


def _text_of(pages: Iterable[Any]) -> str:
    return str(fumen.encode(list(pages)))


def fumen_of_start(start: Start) -> str:
    in_play, previews = letters_of(*start.queue[:1]), letters_of(*start.queue[1:])
    quiz = f"#Q=[{letters_of(start.held)}]({in_play}){previews}" if in_play else ""
    return _text_of([fumen.Page(_field_of(start.rows), comment=quiz)])


def start_of(game: Game) -> Start:
    return Start(game.rows, game.state.queue, game.held)


def fumen_of_game(timeline: Timeline, first: int = 0, last: int | None = None) -> str:
    """A page for each piece, and one for the field that they leave."""
    pages, before = [], timeline.at(first)
    for after in map(timeline.at, range(first + 1, (len(timeline) if last is None else last) + 1)):
        assert after.last_lock is not None
        operation = _operation_of(after.last_lock.placement)
        pages.append(fumen.Page(_field_of(before.rows), operation, ""))
        before = after
    # The stack that lost the game may be higher than a fumen.
    return _text_of([*pages, fumen.Page(_field_of(before.rows[:_HEIGHT]), comment="")])
