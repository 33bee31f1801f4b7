"""Boards as people type and save them."""

from tilewright.twenty48.notation.board_format import BoardFormat, Size
from tilewright.twenty48.notation.reader import read_boards

__all__ = ["BoardFormat", "Size", "read_boards"]
