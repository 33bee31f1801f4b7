"""Boards as people type and save them."""

from tilewright.twenty48.notation.reader import Size, read_boards

__all__ = ["Size", "read_boards"]
