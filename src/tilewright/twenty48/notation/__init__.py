"""Boards as people type and save them."""

from tilewright.twenty48.notation.grids import Size
from tilewright.twenty48.notation.reader import read_boards

__all__ = ["Size", "read_boards"]
