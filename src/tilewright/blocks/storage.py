"""How the window keeps games of Blocks."""

from tilewright.blocks.game import Game
from tilewright.blocks.modes import is_race
from tilewright.blocks.record import read_record, write_record
from tilewright.core.storage import GameFiles, Result


def result_of(game: Game) -> Result:
    if is_race(game.rules):
        return Result(game.ticks if game.won and not game.is_practice else 0, is_time=True)
    return Result(0 if game.is_practice else game.score)


FILES = GameFiles(
    name="blocks",
    read_record=read_record,
    write_record=write_record,
    result_of=result_of,
    was_helped=lambda game: game.ai_used,
    has_begun=lambda game: game.pieces > 0,
    point_reached=lambda game: (game.ticks, game.pieces, game.rows),
)
