"""The list of either game's past games, with plots of progress."""

import abc
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple

from tilewright.app.background import BackgroundWriter, in_background
from tilewright.app.play.activity import Activity, FrontEnd
from tilewright.app.play.launch import AiOptions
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


class History(Activity, abc.ABC, Generic[GameT, SummaryT]):
    """The past games, latest first. One may be `chosen`, to replay or, if it `carries_on`, play."""

    def __init__(
        self, present: GameT, writer: BackgroundWriter, ai: AiOptions, front_end: FrontEnd
    ) -> None:
        super().__init__(front_end)
        self._ai = ai
        self.games: list[SummaryT] = []
        self.chosen: SummaryT | None = None
        self.menu, self.is_loading, self.carries_on = Menu("Past games", []), True, False

        def read() -> tuple[list[SummaryT], list[InputError]]:
            # The last game may still be on its way to the past games.
            writer.flush()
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

    @property
    def status(self) -> str:
        return ""

    def plots(self) -> tuple[list[Plot], int]:
        """Returns plots of the games that compare with the selected one, and its place in them."""
        category = self._category(selected := self.games[self.menu.selected])
        games = [game for game in reversed(self.games) if self._category(game) == category]
        return self._plots_of(games), games.index(selected)

    def choose(self, game: SummaryT, *, carries_on: bool = False) -> None:
        if carries_on and game.is_over:
            self.notices.say("That game is over. In its replay, T takes over at any move.")
        else:
            self.chosen, self.carries_on, self.is_open = game, carries_on, False

    def _row_of(self, game: SummaryT) -> Action:
        result, facts = self._describe(game)
        label = f"{game.ended:%Y-%m-%d %H:%M}     {result}"
        return Action(label, lambda: self.choose(game), ",  ".join(facts))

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
