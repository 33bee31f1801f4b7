"""The screen that lists the past games, and plots progress."""

import functools
from collections.abc import Callable
from concurrent.futures import Future

import pygame

from tilewright.core.errors import InputError, PlayerError
from tilewright.render.canvas import Box, Canvas
from tilewright.render.text import compact
from tilewright.twenty48.coach.past_games import PastGame, accuracy_file, past_games
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import parse_player
from tilewright.twenty48.rules import Rules, describe, preset_of
from tilewright.ui import shell
from tilewright.ui.ai_link import AiLink
from tilewright.ui.launch import Launch
from tilewright.ui.menus import Action, RowList
from tilewright.ui.notices import Notices
from tilewright.ui.progress_plot import draw_progress
from tilewright.ui.twenty48.page import Page
from tilewright.ui.twenty48.thinking import find_accuracies
from tilewright.ui.widgets import Key, cells_of, draw_note, draw_notice

_MOST_REVIEWED = 50
_PLOT_HEIGHT = 190


def _kind_of(game: PastGame) -> str:
    if game.is_practice:
        return "practice"
    return "helped" if game.was_helped else "unaided"


class History(Page):
    """Once it has closed, `chosen` is the game to open, and `goes_on` says to play it on."""

    def __init__(
        self, present: Game, launch: Launch[Rules], warn: Callable[[str], None], selected: int
    ) -> None:
        self._notices, self._pacer = Notices(warn), shell.Pacer()
        self._ai = AiLink(find_accuracies, parse_player, Launch(jobs=launch.jobs))
        self.games: list[PastGame] = []
        self.accuracies: dict[str, float | None] = {}
        self.list = RowList([], selected)
        self.chosen: PastGame | None = None
        self.goes_on = False
        self._loading: Future[None] | None = shell.in_background(lambda: self._load(present))

    def _load(self, present: Game) -> None:
        try:
            self.games, faults = past_games(present)
            self.accuracies = dict(accuracy_file(self._notices.warn).read())
        except InputError as error:
            faults = [error]
        if faults:
            self._notices.warn(f"Not all can be listed: {faults[0]}.")

    def _unreviewed(self) -> list[PastGame]:
        latest = self.games[:_MOST_REVIEWED]
        return [game for game in latest if game.fingerprint not in self.accuracies]

    def _choose(self, game: PastGame, *, goes_on: bool = False) -> None:
        self.chosen, self.goes_on, self.is_open = game, goes_on, False

    def _row_of(self, game: PastGame) -> Action:
        rules, accuracy = game.rules, self.accuracies.get(game.fingerprint)
        parts = [f"{preset_of(rules)} {rules.width}x{rules.height}", f"tile {game.highest_tile}"]
        parts += [_kind_of(game) + ("" if game.is_over else ", unfinished")]
        parts += [] if accuracy is None else [f"accuracy {accuracy:.0%}"]
        label = f"{game.ended:%Y-%m-%d %H:%M}     {game.score:,}"
        return Action(label, functools.partial(self._choose, game), ",  ".join(parts))

    def bar_keys(self) -> list[Key]:
        keys = [
            (pygame.K_RETURN, "Enter", "Replay and review"),
            (pygame.K_c, "C", "Carry on with it"),
        ]
        return [*keys, (pygame.K_ESCAPE, "Esc", "Back to the game")]

    def press(self, key: int, now: float) -> None:
        if key in (pygame.K_ESCAPE, pygame.K_l):
            self.is_open = False
        elif key == pygame.K_c and self.list.rows:
            if (game := self.games[self.list.selected]).is_over:
                self._notices.say("That game is over. In its replay, T takes over at any move.")
            else:
                self._choose(game, goes_on=True)
        elif action := self.list.press(key):
            action.run()

    def click(self, point: tuple[float, float], now: float) -> None:
        was_selected = self.list.selected
        if (action := self.list.click(point)) and self.list.selected == was_selected:
            action.run()
        super().click(point, now)

    def scroll(self, steps: int, point: tuple[float, float]) -> None:
        self.list.scroll(steps)

    def update(self, now: float) -> bool:
        is_changed = False
        if self._loading is not None and self._loading.done():
            self._loading.result()
            self._loading, is_changed = None, True
            if unreviewed := self._unreviewed():
                self._ai.request("auto", unreviewed)
                self._ai.allow(len(unreviewed))
        try:
            self._ai.receive()
        except PlayerError as error:
            self._notices.warn(f"The games are not reviewed: {error}.")
        while self._ai.answers:
            self.accuracies.update([self._ai.answers.popleft().plan])
            is_changed = True
        if is_changed:
            self.list.rows = [self._row_of(game) for game in self.games]
            self.list.scroll(0)
        self._notices.update(now)
        return self._pacer.must_draw(None, now)

    def _draw_plots(self, canvas: Canvas, area: Box) -> None:
        """Of the games that compare with the selected one."""
        chosen = self.games[self.list.selected]
        like = chosen.rules, chosen.is_practice
        games = [game for game in reversed(self.games) if (game.rules, game.is_practice) == like]
        marked, (left, right) = games.index(chosen), cells_of(area, 2, 1)
        title = f"score{' in practice' * chosen.is_practice}: {describe(chosen.rules)}".upper()
        draw_progress(canvas, left, title, [game.score for game in games], compact, marked)
        accuracies = [self.accuracies.get(game.fingerprint) for game in games]
        draw_progress(canvas, right, "ACCURACY", accuracies, "{:.0%}".format, marked, top=1)

    def draw(self, canvas: Canvas, now: float) -> None:
        waiting = len(self._unreviewed()) if self.list.rows else 0
        doing = self._ai.wait_reason or f"Reviewing: {waiting} to go"
        self.draw_frame(canvas, "Past games", doing if waiting else "")
        bar = self.layout.bars[0]
        area = Box(bar.left, 72, bar.width, bar.top - 84)
        self.list.box = Box(
            area.left, 80 + _PLOT_HEIGHT, area.width, area.height - _PLOT_HEIGHT - 8
        )
        if self.list.rows:
            self._draw_plots(canvas, Box(area.topleft, (area.width, _PLOT_HEIGHT)))
            self.list.draw(canvas)
        else:
            draw_note(canvas, area, "Opening..." if self._loading else "Your games will be here.")
        draw_notice(canvas, area, self._notices.current)

    def close(self) -> None:
        self._ai.close()
