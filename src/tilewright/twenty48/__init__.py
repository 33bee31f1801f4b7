"""2048: the rules, the game and its players."""

from tilewright.twenty48.board import Board
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import make_player
from tilewright.twenty48.record import read_record, write_record
from tilewright.twenty48.rules import Move, Movement, Rules, Spawn

__all__ = [
    "Board",
    "Game",
    "Move",
    "Movement",
    "Rules",
    "Spawn",
    "make_player",
    "read_record",
    "write_record",
]
