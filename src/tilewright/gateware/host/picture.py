"""Reads a game of Blocks off a frame of its gateware."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.blocks.pieces import BOX_SIDE, Cell, Piece
from tilewright.blocks.start import EMPTY
from tilewright.gateware.blocks import picture as layout
from tilewright.gateware.blocks.font import CHARACTERS, GLYPH_SIDE, GLYPHS
from tilewright.gateware.blocks.payloads import RULES, Status
from tilewright.gateware.blocks.picture import TILE, Part, Style

Picture = NDArray[np.uint16]

_LETTERS = dict(zip(layout.FACES, [EMPTY, *(piece.name for piece in Piece)], strict=True))
_FALLING_MARK = layout.colour_of(Style.FALLING, 1, Part.INNER)
_CHARACTER_OF = dict(zip(GLYPHS, CHARACTERS, strict=True))
_DOT = layout.CHARACTER // GLYPH_SIDE
_ON_FACE, _ON_INNER = 2, TILE // 2


class Shown(NamedTuple):
    status: Status
    rows: tuple[str, ...]
    """The locked cells, as in `Game.rows`."""
    piece: Piece | None
    cells: frozenset[Cell]
    """The cells of the falling piece."""
    next: Piece | None
    held: Piece | None
    score: int
    lines: int
    level: int
    seed: int


def _tiles(picture: Picture, column: int, row: int, size: tuple[int, int], at: int) -> Picture:
    left, top = layout.FIELD_LEFT + TILE * column + at, layout.FIELD_TOP + TILE * row + at
    return picture[top : top + TILE * size[1] : TILE, left : left + TILE * size[0] : TILE]


def _preview(picture: Picture, column: int) -> Piece | None:
    face = int(_tiles(picture, column, layout.PREVIEW_ROW, (BOX_SIDE, 2), _ON_FACE)[1, 1])
    return None if face == layout.BACKGROUND else Piece[_LETTERS[face]]


def _text(picture: Picture, column: int, row: int, length: int) -> str:
    side = layout.CHARACTER
    dots = picture[side * row : side * (row + 1) : _DOT, side * column : side * (column + length)]
    rows = np.packbits(dots[:, ::_DOT] != layout.BACKGROUND, axis=1, bitorder="little")
    return "".join(_CHARACTER_OF[tuple(glyph)] for glyph in rows.T.tolist())


def _read(picture: Picture) -> Shown:
    size = RULES.width, RULES.height
    faces = _tiles(picture, 0, 0, size, _ON_FACE)[::-1].tolist()
    marks = np.argwhere(_tiles(picture, 0, 0, size, _ON_INNER)[::-1] == _FALLING_MARK).tolist()
    cells = frozenset((x, y) for y, x in marks)
    rows = tuple(
        "".join(EMPTY if (x, y) in cells else _LETTERS[face] for x, face in enumerate(row))
        for y, row in enumerate(faces)
    )
    signs = layout.SIGNS.items()
    statuses = (status for status, (text, at) in signs if _text(picture, *at, len(text)) == text)
    figures = {
        name: int(_text(picture, layout.FIGURE_COLUMN, row, layout.FIGURE_DIGITS))
        for name, row in layout.FIGURE_ROWS.items()
    }
    return Shown(
        next(statuses, Status.PLAYING),
        rows,
        next((Piece[_LETTERS[faces[y][x]]] for x, y in cells), None),
        cells,
        _preview(picture, layout.NEXT_COLUMN),
        _preview(picture, layout.HELD_COLUMN),
        **figures,
    )


def read_picture(picture: Picture | None) -> Shown | None:
    """Returns the game that a picture shows, or None if it shows none."""
    try:
        return None if picture is None else _read(picture)
    except (KeyError, ValueError):
        return None
