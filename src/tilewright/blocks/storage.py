"""How the window keeps games of Blocks."""

from tilewright.blocks.record import read_record, write_record
from tilewright.core.storage import GameFiles

FILES = GameFiles(
    "blocks",
    read_record,
    write_record,
    lambda game: game.ai_used,
    lambda game: game.pieces > 0,
    lambda game: game.ticks,
)
