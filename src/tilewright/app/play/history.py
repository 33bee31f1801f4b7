"""The list of either game's past games, with plots of progress."""

import abc
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, NamedTuple

from tilewright.app.background import in_background
from tilewright.app.play.activity import Dialog, FrontEnd
from tilewright.app.play.autosave import Autosave
from tilewright.app.play.launch import PlayerOptions
from tilewright.app.play.menus import Action, Menu
from tilewright.core.errors import InputError
from tilewright.core.past_games import SummaryT
from tilewright.core.storage import GameT


class Plot(NamedTuple):
    """One figure over past games. `values` has the oldest first, and None where there is none."""

    title: str
    values: Sequence[float | None]
    text_of: Callable[[float], str]
    top: float | None = None


class History(Dialog[Path], abc.ABC, Generic[GameT, SummaryT]):
    """The past games, latest first. The result is one to replay or, if it `carries_on`, to play."""

    status = ""

    def __init__(
        self, present: GameT, autosave: Autosave[GameT], ai: PlayerOptions, front_end: FrontEnd
    ) -> None:
        super().__init__(front_end)
        self._ai = ai
        self.games: list[SummaryT] = []
        self.menu, self.is_loading, self.carries_on = Menu("Past games", []), True, False

        def read() -> tuple[list[SummaryT], list[InputError]]:
            # The last game may still be on its way to the past games.
            autosave.writer.flush()
            return self._read(present)

        self._reading = in_background(read)

    @abc.abstractmethod
    def _read(self, present: GameT) -> tuple[list[SummaryT], list[InputError]]:
        """Reads the games on another thread, and says why any others cannot be read."""

    @abc.abstractmethod
    def _describe(self, game: SummaryT) -> tuple[str, list[str]]:
        """Returns its result, and the other facts that its row shows."""

    @abc.abstractmethod
    def _category(self, game: SummaryT) -> object:
        """Returns a value that is equal for games that can be compared."""

    @abc.abstractmethod
    def _plots_of(self, games: list[SummaryT]) -> list[Plot]: ...

    def plots(self) -> tuple[list[Plot], int]:
        """Returns plots of the games that compare with the selected one, and its place in them."""
        category = self._category(selected := self.games[self.menu.selected])
        games = [game for game in reversed(self.games) if self._category(game) == category]
        return self._plots_of(games), games.index(selected)

    def carry_on(self) -> None:
        if self.games and self.games[self.menu.selected].is_over:
            self.notices.say("That game is over. In its replay, T takes over at any move.")
        elif self.games:
            self.carries_on = True
            self.menu.confirm()

    def _row_of(self, game: SummaryT) -> Action:
        result, facts = self._describe(game)
        label = f"{game.ended:%Y-%m-%d %H:%M}     {result}"
        return Action(label, lambda: self._finish(game.path), ",  ".join(facts))

    def _fill_rows(self) -> None:
        self.menu.rows = [self._row_of(game) for game in self.games]
        self.menu.move_selection(0)

    def update(self, now: float) -> None:
        if self.is_loading and self._reading.done():
            self.is_loading = False
            try:
                self.games, faults = self._reading.result()
            except InputError as error:
                faults = [error]
            if faults:
                self.notices.warn(f"Not all can be listed: {faults[0]}.")
            self._fill_rows()
        super().update(now)
