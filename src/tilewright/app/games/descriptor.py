"""What a front end needs to know of a game.

`--help` loads every descriptor, so none may import NumPy or Numba before it is called.
"""

import abc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol

from tilewright.app.options import RULES, Options
from tilewright.core.player import Analysis
from tilewright.core.player_spec import PlayerSpec
from tilewright.core.presets import RulesT
from tilewright.core.storage import GameFiles
from tilewright.twenty48.levels.ladder import Level

if TYPE_CHECKING:
    from tilewright.arena.games import Contest

Tell = Callable[[str], None]
"""Passes a remark on to the user."""


class Views(Protocol):
    """A module of `app.views`, which gives a game's results as JSON."""

    def advice_fields(self, advice: Any) -> dict[str, object]: ...
    def review_fields(self, review: Any, seconds: float) -> dict[str, object]: ...
    def game_fields(self, game: Any) -> dict[str, object]: ...


class Texts(Protocol):
    """A module of `render`, which gives a game's results as text."""

    def advice_text(self, advice: Any) -> str: ...
    def review_text(self, review: Any, top: int) -> str: ...
    def position_lines(self, game: Any) -> list[str]: ...
    def status_text(self, game: Any, analysis: Analysis[Any], seconds: float) -> str: ...
    def ending_text(self, game: Any, reason_to_stop: str) -> str: ...


class GameDescriptor(abc.ABC, Generic[RulesT]):
    """One of the games, as a command's options set it up. It has all that differs between them."""

    files: ClassVar[GameFiles[Any]]
    names: ClassVar[tuple[str, ...]]
    """What a user may call it, with its proper name first."""
    foreign_options: ClassVar[dict[str, str]]
    """The names of the options that it refuses, and what they are for."""
    rules_type: ClassVar[type]
    rule_options: ClassVar[str] = RULES
    """The names of the options that choose its rules."""
    views: Views
    texts: Texts
    unit: ClassVar[str]
    """What its moves are called."""
    watchable_pace: ClassVar[float] = 0
    """The most moves a second that a person can follow, or 0 if any speed will do."""
    bench_preset: ClassVar[str]
    describe: Callable[[RulesT], str]
    parse_player: Callable[[str], PlayerSpec]
    plot_review: Callable[[Path, Any], None]

    def __init__(self, options: Options, rules: RulesT | None = None) -> None:
        """Checks the options. The `rules` of a record take the place of those that they ask for."""
        for names, purpose in self.foreign_options.items():
            options.refuse(names, purpose)
        self.options, self.rules = options, rules or self.rules_from(options)

    @property
    def coach_level(self) -> Level | None:
        """The level that the user chose for the coach, in a game whose coach has levels."""
        return None

    @staticmethod
    @abc.abstractmethod
    def rules_from(options: Options) -> RulesT: ...

    @abc.abstractmethod
    def move_cap(self) -> int:
        """Checks --max-moves, or gives its default."""

    @abc.abstractmethod
    def practice_game(self, tell: Tell) -> Any:
        """Starts a game from the position that the options give."""

    @abc.abstractmethod
    def new_game(self) -> Any:
        """Starts a game for an AI."""

    @abc.abstractmethod
    def autoplay(self, game: Any, cap: int) -> Iterator[Analysis[Any]]:
        """Loads or compiles the AI at once, and returns an iterator that makes its moves."""

    @abc.abstractmethod
    def rewound(self, game: Any) -> Any:
        """Returns the game as it was after its last whole move, since Ctrl-C may come in one."""

    @abc.abstractmethod
    def contest(self) -> "Contest": ...

    @abc.abstractmethod
    def hints(self, words: list[str], tell: Tell) -> Iterator[Any]:
        """Advises on each position in the arguments. A bad one gives an InputError in its place."""

    @abc.abstractmethod
    def review(self, played: Any, on_progress: Callable[[float], None]) -> Any: ...

    def keep_findings(self, review: Any, tell: Tell | None, warn: Tell) -> None:
        """Stores what a review has found, if the game has a place for that."""

    def course(self, played: Any) -> Any:
        """Turns a game from a file into a sequence of positions, for `replay` to step through."""
        return played


AnyDescriptor = GameDescriptor[Any]
