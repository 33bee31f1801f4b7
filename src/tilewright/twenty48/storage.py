"""How the window keeps games of 2048."""

from tilewright.core.storage import GameFiles, Result
from tilewright.twenty48.game import was_helped
from tilewright.twenty48.record import read_record, write_record

FILES = GameFiles(
    name="2048",
    read_record=read_record,
    write_record=write_record,
    result_of=lambda game: Result(game.score),
    was_helped=was_helped,
    has_begun=lambda game: game.move_count > 0,
    point_reached=lambda game: game.board,
)
