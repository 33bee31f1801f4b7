"""What the coach knows of the person at the window: their wishes, their level and their lessons."""

from collections.abc import Callable
from concurrent.futures import Future

from tilewright.app.background import BackgroundWriter, in_background
from tilewright.app.play.launch import PlayerOptions
from tilewright.core.errors import InputError
from tilewright.core.limit import is_unbounded
from tilewright.twenty48 import Board, Rules
from tilewright.twenty48.coach.past_games import users_level
from tilewright.twenty48.coach.preferences import Mode, Preferences, preferences_file
from tilewright.twenty48.levels.ladder import Level, level_for_board, level_that_makes, why_unfit


class Pupil:
    """A level from the command line holds for this start only. One from the menu is remembered."""

    def __init__(self, ai: PlayerOptions, warn: Callable[[str], None]) -> None:
        self._file, self._writer = preferences_file(warn), BackgroundWriter(warn, "The setting")
        self._is_about_ai = bool(ai.weights or ai.tables) or not is_unbounded(ai.limit)
        try:
            self.preferences = self._file.read()
        except InputError as error:
            warn(f"The coach's settings are not read: {error}.")
            self.preferences = Preferences()
        self.chosen_level = ai.level or (None if self._is_about_ai else self.preferences.level)
        self._by_games: Future[Level | None] = in_background(users_level)

    def _change(self, change: Callable[[Preferences], None]) -> None:
        def write() -> None:
            with self._file.changing() as kept:
                change(kept)

        change(self.preferences)
        self._writer.submit(write)

    def remember_mode(self, mode: Mode) -> None:
        self._change(lambda preferences: setattr(preferences, "mode", mode))

    def choose_level(self, level: Level | None) -> None:
        self.chosen_level = level
        self._change(lambda preferences: setattr(preferences, "level", level))

    def finish_lesson(self, name: str) -> None:
        if name not in self.preferences.lessons_done:
            self._change(lambda preferences: preferences.lessons_done.append(name))

    def read_games_again(self, after: Callable[[], None]) -> None:
        """Takes the level from the past games once more, when `after` has returned."""

        def read() -> Level | None:
            after()
            return users_level()

        self._by_games = in_background(read)

    @property
    def is_ready(self) -> bool:
        return self._by_games.done()

    @property
    def level_by_games(self) -> Level | None:
        """That of the latest unaided games, or None if there are none or they cannot be listed."""
        return self._by_games.result() if self.is_ready and not self._by_games.exception() else None

    def level_for(self, board: Board, rules: Rules, goal: int | None) -> Level | None:
        """Gives the level to coach at, or None to leave that to the board."""
        level = self.chosen_level
        if level is None and not self._is_about_ai and (level := self.level_by_games):
            # A game that has outgrown its player's level would have no goal in doubt.
            reached = level_that_makes(max(board.max_tile, (goal or 0) // 2))
            is_best = Level.BEST in (level, level_for_board(board, rules, goal))
            level = Level.BEST if is_best else max(level, reached, key=int)
        return None if level is None or why_unfit(level, board, rules, goal) else level

    def close(self) -> None:
        self._writer.close()
