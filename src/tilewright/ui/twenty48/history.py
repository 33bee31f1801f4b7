"""The past games of 2048, which are reviewed while they are shown."""

from collections.abc import Callable

from tilewright.app.play.launch import Launch
from tilewright.core.errors import InputError, PlayerError
from tilewright.render.canvas import Box, Canvas
from tilewright.render.text import compact
from tilewright.twenty48.coach.past_games import PastGame, accuracy_file, past_games
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import parse_player
from tilewright.twenty48.rules import Rules, describe, preset_of
from tilewright.ui.ai_link import AiLink
from tilewright.ui.game_list import GameList, Row
from tilewright.ui.progress_plot import draw_progress
from tilewright.ui.twenty48.thinking import find_accuracies

_MOST_REVIEWED = 50


def _kind_of(game: PastGame) -> str:
    if game.is_practice:
        return "practice"
    return "helped" if game.was_helped else "unaided"


class History(GameList[PastGame]):
    def __init__(
        self, present: Game, launch: Launch[Rules], warn: Callable[[str], None], selected: int
    ) -> None:
        self._present = present
        self._ai = AiLink(find_accuracies, parse_player, Launch(jobs=launch.jobs))
        self.accuracies: dict[str, float | None] = {}
        super().__init__(warn, selected)

    def _read(self) -> tuple[list[PastGame], list[InputError]]:
        games, faults = past_games(self._present)
        try:
            self.accuracies = dict(accuracy_file(self._notices.warn).read())
        except InputError as error:
            faults.append(error)
        return games, faults

    def _unreviewed(self) -> list[PastGame]:
        latest = self.games[:_MOST_REVIEWED]
        return [game for game in latest if game.fingerprint not in self.accuracies]

    def _row_of(self, game: PastGame) -> Row:
        rules, accuracy = game.rules, self.accuracies.get(game.fingerprint)
        parts = [f"{preset_of(rules)} {rules.width}x{rules.height}", f"tile {game.highest_tile}"]
        parts += [_kind_of(game) + ("" if game.is_over else ", unfinished")]
        parts += [] if accuracy is None else [f"accuracy {accuracy:.0%}"]
        return Row(f"{game.ended:%Y-%m-%d %H:%M}     {game.score:,}", ",  ".join(parts))

    def _on_loaded(self) -> None:
        super()._on_loaded()
        if unreviewed := self._unreviewed():
            self._ai.request("auto", unreviewed)
            self._ai.allow(len(unreviewed))

    def update(self, now: float) -> bool:
        try:
            self._ai.receive()
        except PlayerError as error:
            self._notices.warn(f"The games are not reviewed: {error}.")
        if self._ai.answers:
            self.accuracies.update(answer.plan for answer in self._ai.answers)
            self._ai.answers.clear()
            self._fill_rows()
        return super().update(now)

    def _draw_plots(self, canvas: Canvas, left: Box, right: Box) -> None:
        """Of the games that compare with the selected one."""
        chosen = self.games[self.list.selected]
        like = chosen.rules, chosen.is_practice
        games = [game for game in reversed(self.games) if (game.rules, game.is_practice) == like]
        marked = games.index(chosen)
        title = f"score{' in practice' * chosen.is_practice}: {describe(chosen.rules)}".upper()
        draw_progress(canvas, left, title, [game.score for game in games], compact, marked)
        accuracies = [self.accuracies.get(game.fingerprint) for game in games]
        draw_progress(canvas, right, "ACCURACY", accuracies, "{:.0%}".format, marked, top=1)

    def _status(self) -> str:
        waiting = len(self._unreviewed()) if self.list.rows else 0
        return (self._ai.wait_reason or f"Reviewing: {waiting} to go") if waiting else ""

    def close(self) -> None:
        self._ai.close()
