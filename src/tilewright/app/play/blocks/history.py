"""The past games of Blocks."""

from tilewright.app.play.history import History, Plot
from tilewright.blocks.coach.past_games import PastGame, past_games
from tilewright.blocks.figures import clock_text
from tilewright.blocks.game import Game
from tilewright.blocks.modes import describe, describe_mode, is_race
from tilewright.core.errors import InputError
from tilewright.render.text import compact


def _result_of(game: PastGame) -> str:
    if not is_race(game.rules):
        return f"{game.score:,}"
    if game.is_won:
        return "won" if game.is_practice else clock_text(game.seconds)
    return "lost" if game.is_over else "left"


class BlocksHistory(History[Game, PastGame]):
    def _read(self, present: Game) -> tuple[list[PastGame], list[InputError]]:
        return past_games(present)

    def _describe(self, game: PastGame) -> tuple[str, list[str]]:
        facts = [describe_mode(game.rules), f"{game.lines:,} lines"]
        facts += [] if game.pace is None else [f"{game.pace:.2f} a second"]
        facts += ["practice" if game.is_practice else "helped"] if game.was_helped else []
        facts += [] if game.is_over else ["unfinished"]
        return _result_of(game), facts

    def _category(self, game: PastGame) -> object:
        return game.rules, game.is_practice, game.was_helped

    def _plots_of(self, games: list[PastGame]) -> list[Plot]:
        rules, name = games[0].rules, "score"
        results: list[float | None] = [game.score for game in games]
        if is_race(rules):
            name = "seconds to win"
            results = [game.seconds if game.is_won and game.pace else None for game in games]
        return [
            Plot(f"{name}: {describe(rules)}", results, compact),
            Plot("pieces a second", [game.pace for game in games], "{:.1f}".format),
        ]
