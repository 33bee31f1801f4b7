"""Blocks, the falling-blocks game."""

from tilewright.blocks.field import Field, Placement
from tilewright.blocks.game import Game
from tilewright.blocks.match import Match, read_match, write_match
from tilewright.blocks.motion import Input
from tilewright.blocks.pieces import Piece, Spin
from tilewright.blocks.players import make_player
from tilewright.blocks.position import Position
from tilewright.blocks.reach import choices_in
from tilewright.blocks.record import read_record, write_record
from tilewright.blocks.rules import Rules
from tilewright.blocks.state import State

__all__ = [
    "Field",
    "Game",
    "Input",
    "Match",
    "Piece",
    "Placement",
    "Position",
    "Rules",
    "Spin",
    "State",
    "choices_in",
    "make_player",
    "read_match",
    "read_record",
    "write_match",
    "write_record",
]
