"""The past games of Blocks."""

from collections.abc import Callable

from tilewright.blocks.coach.past_games import PastGame, past_games
from tilewright.blocks.figures import clock_text
from tilewright.blocks.game import Game
from tilewright.blocks.modes import describe, describe_mode, is_race
from tilewright.core.errors import InputError
from tilewright.render.canvas import Box, Canvas
from tilewright.render.text import compact
from tilewright.ui.game_list import GameList, Row
from tilewright.ui.progress_plot import draw_progress


def _result_of(game: PastGame) -> str:
    if not is_race(game.rules):
        return f"{game.score:,}"
    if game.is_won:
        return "won" if game.is_practice else clock_text(game.seconds)
    return "lost" if game.is_over else "left"


def _kind_of(game: PastGame) -> tuple[object, ...]:
    return game.rules, game.is_practice, game.was_helped


class History(GameList[PastGame]):
    def __init__(self, present: Game, warn: Callable[[str], None], selected: int) -> None:
        self._present = present
        super().__init__(warn, selected)

    def _read(self) -> tuple[list[PastGame], list[InputError]]:
        return past_games(self._present)

    def _row_of(self, game: PastGame) -> Row:
        parts = [describe_mode(game.rules), f"{game.lines:,} lines"]
        parts += [] if game.pace is None else [f"{game.pace:.2f} a second"]
        parts += ["practice" if game.is_practice else "helped"] if game.was_helped else []
        parts += [] if game.is_over else ["unfinished"]
        return Row(f"{game.ended:%Y-%m-%d %H:%M}     {_result_of(game)}", ",  ".join(parts))

    def _draw_plots(self, canvas: Canvas, left: Box, right: Box) -> None:
        """Of the games that compare with the selected one."""
        chosen = self.games[self.list.selected]
        games = [game for game in reversed(self.games) if _kind_of(game) == _kind_of(chosen)]
        name, marked = "score", games.index(chosen)
        results: list[float | None] = [game.score for game in games]
        if is_race(chosen.rules):
            name = "seconds to win"
            results = [game.seconds if game.is_won and game.pace else None for game in games]
        title = f"{name}: {describe(chosen.rules)}".upper()
        draw_progress(canvas, left, title, results, compact, marked)
        paces = [game.pace for game in games]
        draw_progress(canvas, right, "PIECES A SECOND", paces, "{:.1f}".format, marked)
