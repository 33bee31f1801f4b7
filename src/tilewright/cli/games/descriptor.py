"""What the commands need to know of a game.

`--help` loads every descriptor, so each imports pygame, NumPy and Numba only inside its methods.
"""

import abc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tilewright.app.play.launch import Launch
from tilewright.cli.shows import Show
from tilewright.cli.train_options import TrainOptions
from tilewright.core.errors import InputError
from tilewright.core.limit import Limit
from tilewright.core.player_spec import PlayerSpec
from tilewright.core.storage import GameFiles

if TYPE_CHECKING:
    from tilewright.arena.games import Play, Standing
    from tilewright.ui.shell import Screen

USUAL_GAMES = 100

Window = AbstractContextManager[tuple["Screen", Iterator[None]]]
"""An open window's screen, and its frames."""


class RuleOptions(NamedTuple):
    """The options that choose rules, of any game. None is one that was not given."""

    name: str | None = None
    size: str | None = None
    spawn: str | None = None
    stop_at: int | None = None
    level: int | None = None
    mode: str | None = None
    lines: int | None = None
    opponent: str | None = None
    opponent_pps: float | None = None


class StartOptions(NamedTuple):
    """The options that choose where a game starts, of any game."""

    position: str | None = None
    endgame: str | None = None
    nibbles: str | None = None
    queue: str | None = None
    hold: str | None = None
    page: int | None = None


def refuse(given: NamedTuple, names: str, reason: str) -> None:
    for name in names.split():
        if getattr(given, name) is not None:
            raise InputError(f"--{name.replace('_', '-')} is for {reason}")


@dataclass(frozen=True, kw_only=True)
class Contest:
    """How `bench` plays a game, and reports it."""

    play_fixture: "Play"
    usual_limit: Limit
    first_usual_limit: Limit | None = None
    """That of the first release, if it differs. Its files may be gone on with."""
    games_when_bare: int = USUAL_GAMES
    """So many are played when no option says what to play: about a minute on two cores."""
    own_keys: Callable[["Standing"], Mapping[str, object]]
    own_table: Callable[[Sequence["Standing"]], list[list[str]]] = lambda _: []
    successes: Callable[["Standing"], int]
    most_milestones: int
    is_by_score: bool = True
    """Whether more of the score is better, so that players can be compared by it."""
    # The game's own words.
    score: str
    moves: str
    milestone: str
    success: str


class GameDescriptor(abc.ABC):
    files: GameFiles[Any]
    """Its records, saves and bests."""
    rules_type: type
    aliases: tuple[str, ...] = ()
    bench_preset: str

    @property
    def name(self) -> str:
        return self.files.name

    @abc.abstractmethod
    def rules(self, asked: RuleOptions) -> Any:
        """Refuses the options of another game."""

    @abc.abstractmethod
    def describe(self, rules: Any) -> str: ...

    @abc.abstractmethod
    def move_cap(self, asked: int | None, rules: Any) -> int:
        """From --max-moves."""

    @abc.abstractmethod
    def parse_player(self, text: str) -> PlayerSpec: ...

    @abc.abstractmethod
    def check_weights(self, weights: Path | None, players: Sequence[str], rules: Any) -> None:
        """Refuses a --weights that nothing would use."""

    @abc.abstractmethod
    def show(
        self,
        rules: Any,
        seed: int | None,
        player: str,
        *,
        weights: Path | None,
        jobs: int,
        pace: float | None,
    ) -> Show:
        """A new game and its player, to be watched in the terminal."""

    @abc.abstractmethod
    def contest(self, rules: Any) -> Contest: ...

    def pace(self, asked: float | None, rules: Any) -> float | None:
        """From --pps."""
        if asked is not None:
            raise InputError(f"--pps is for blocks, not {self.name}")
        return None

    @abc.abstractmethod
    def train(self, asked: TrainOptions) -> None:
        """Refuses the options of another game."""

    @abc.abstractmethod
    def window(self, launch: Launch[Any], warn: Callable[[str], None]) -> Window: ...

    @abc.abstractmethod
    def game_at(self, start: StartOptions, asked: RuleOptions, seed: int | None) -> Any:
        """A game that starts where the options say. It refuses those of another game."""
