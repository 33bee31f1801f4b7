"""Blocks, the falling-blocks game."""

from tilewright.blocks.field import Field, Placement
from tilewright.blocks.game import Game
from tilewright.blocks.motion import Input
from tilewright.blocks.pieces import Piece
from tilewright.blocks.players import make_player
from tilewright.blocks.position import Position
from tilewright.blocks.reach import choices_in
from tilewright.blocks.record import read_record, write_record
from tilewright.blocks.rules import Rules

__all__ = [
    "Field",
    "Game",
    "Input",
    "Piece",
    "Placement",
    "Position",
    "Rules",
    "choices_in",
    "make_player",
    "read_record",
    "write_record",
]
