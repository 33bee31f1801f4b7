"""A position alone, as an array of RGB pixels by row and column."""

from collections.abc import Sequence

import numpy as np
import pygame
from numpy.typing import NDArray

from tilewright.blocks.pieces import SHAPES, Piece
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.pieces import Grid
from tilewright.render.tiles import draw_board
from tilewright.twenty48.board import Board

# Sides come to multiples of 16, which video codecs want.
_TILE, _CELL, _MARGIN = 96, 32, 16
_HEADROOM = 3


def _blank(width: int, height: int) -> tuple[pygame.Surface, Canvas, Box]:
    surface = pygame.Surface((width + 2 * _MARGIN, height + 2 * _MARGIN))
    canvas = Canvas(surface, surface.get_size())
    canvas.clear(palette.BACKGROUND)
    return surface, canvas, Box(_MARGIN, _MARGIN, width, height)


def _pixels(surface: pygame.Surface) -> NDArray[np.uint8]:
    return np.ascontiguousarray(pygame.surfarray.array3d(surface).swapaxes(0, 1), np.uint8)


def board_frame(board: Board) -> NDArray[np.uint8]:
    surface, canvas, area = _blank(_TILE * board.width, _TILE * board.height)
    draw_board(canvas, area, board)
    return _pixels(surface)


def field_frame(rows: Sequence[str], piece: Piece) -> NDArray[np.uint8]:
    """Draws rows that come bottom first, with a dot for an empty cell, and a piece above."""
    width, height, shape = len(rows[0]), len(rows), SHAPES[piece][0]
    surface, canvas, area = _blank(_CELL * width, _CELL * (height + _HEADROOM))
    grid = Grid(area, width, height, _HEADROOM)
    grid.draw_well(canvas)
    filled = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "."]
    grid.draw_cells(canvas, filled, palette.FAINT_TEXT)
    left = (width - len(shape.columns)) // 2
    waiting = [(left + x, height + 1 + y) for x, y in shape.cells]
    grid.draw_cells(canvas, waiting, palette.PIECE_COLOURS[piece.name])
    return _pixels(surface)
