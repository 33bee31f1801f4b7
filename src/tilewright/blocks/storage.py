"""How the window keeps games of Blocks."""

from tilewright.blocks.record import read_record, write_record
from tilewright.core.bests import Result
from tilewright.core.storage import GameFiles

FILES = GameFiles(
    name="blocks",
    read_record=read_record,
    write_record=write_record,
    result_of=lambda game: Result(game.score),
    was_helped=lambda game: game.ai_used,
    has_begun=lambda game: game.pieces > 0,
    point_reached=lambda game: game.ticks,
)
