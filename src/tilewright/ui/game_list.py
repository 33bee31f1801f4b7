"""The screen that lists either game's past games, under plots of progress."""

import abc
import functools
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, NamedTuple

import pygame

from tilewright.app.background import in_background
from tilewright.core.errors import InputError
from tilewright.core.past_games import SummaryT
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.ui import shell, widgets
from tilewright.ui.menus import Action, RowList
from tilewright.ui.notices import Notices

_PLOT_HEIGHT = 190
_KEYS = [
    (pygame.K_RETURN, "Enter", "Replay and review"),
    (pygame.K_c, "C", "Carry on with it"),
    (pygame.K_ESCAPE, "Esc", "Back to the game"),
]


class Row(NamedTuple):
    label: str
    detail: str


class GameList(shell.Screen, Generic[SummaryT]):
    """Once it has closed, `chosen` is the game to open, and `goes_on` says to play it on."""

    moves_by_position = True

    def __init__(self, warn: Callable[[str], None], selected: int) -> None:
        self._notices, self._pacer = Notices(warn), shell.Pacer()
        self.games: list[SummaryT] = []
        self.list = RowList([], selected)
        self.chosen: SummaryT | None = None
        self.goes_on = False
        self._loading: Future[None] | None = in_background(self._load)

    @abc.abstractmethod
    def _read(self) -> tuple[list[SummaryT], list[InputError]]:
        """On another thread."""

    @abc.abstractmethod
    def _row_of(self, game: SummaryT) -> Row: ...

    @abc.abstractmethod
    def _draw_plots(self, canvas: Canvas, left: Box, right: Box) -> None: ...

    def _status(self) -> str:
        return ""

    def _load(self) -> None:
        try:
            self.games, faults = self._read()
        except InputError as error:
            faults = [error]
        if faults:
            self._notices.warn(f"Not all can be listed: {faults[0]}.")

    def _choose(self, game: SummaryT, *, goes_on: bool = False) -> None:
        self.chosen, self.goes_on, self.is_open = game, goes_on, False

    def _fill_rows(self) -> None:
        self.list.rows = [
            Action(label, functools.partial(self._choose, game), detail)
            for game in self.games
            for label, detail in [self._row_of(game)]
        ]
        self.list.scroll(0)

    def own_design(self) -> tuple[int, int]:
        return (624, 1146) if self.is_tall else (1000, 720)

    @property
    def _bar(self) -> Box:
        width, height = self.own_design()
        return Box(24, height - 56, width - 48, 34)

    def buttons(self) -> list[widgets.Button]:
        return widgets.buttons_in(self._bar, _KEYS)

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
        if key := widgets.key_at(self.buttons(), point):
            self.press(key, now)

    def scroll(self, steps: int, point: tuple[float, float]) -> None:
        self.list.scroll(steps)

    def _on_loaded(self) -> None:
        self._fill_rows()

    def update(self, now: float) -> bool:
        if self._loading is not None and self._loading.done():
            self._loading.result()
            self._loading = None
            self._on_loaded()
        self._notices.update(now)
        return self._pacer.must_draw(None, now)

    def draw(self, canvas: Canvas, now: float) -> None:
        bar = self._bar
        canvas.clear(palette.BACKGROUND)
        widgets.draw_title(canvas, "Past games", self._status(), bar.left, bar.right)
        area, plots = (
            Box(bar.left, 72, bar.width, bar.top - 84),
            Box(bar.left, 72, bar.width, _PLOT_HEIGHT),
        )
        self.list.box = Box(area.left, plots.bottom + 8, area.width, area.bottom - plots.bottom - 8)
        if self.list.rows:
            self._draw_plots(canvas, *widgets.cells_of(plots, 2, 1))
            self.list.draw(canvas)
        else:
            widgets.draw_note(
                canvas, area, "Opening..." if self._loading else "Your games will be here."
            )
        for button in widgets.with_shown_keys(self.buttons()):
            widgets.draw_button(canvas, button)
        widgets.draw_notice(canvas, area, self._notices.current)
