"""How the window keeps games of 2048."""

from tilewright.core.storage import GameFiles
from tilewright.twenty48.game import was_helped
from tilewright.twenty48.record import read_record, write_record

FILES = GameFiles(
    "2048",
    read_record,
    write_record,
    was_helped,
    lambda game: game.move_count > 0,
    lambda game: game.board,
)
