"""What a front end needs to know of a game.

`--help` loads every descriptor, so none may import NumPy or Numba before it is called.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NoReturn, Protocol, TypeVar

from tilewright.app.games.options import PlayerOptions, PositionOptions, RuleOptions
from tilewright.core.errors import InputError
from tilewright.core.player import Analysis
from tilewright.core.player_spec import PlayerSpec
from tilewright.core.presets import RulesT
from tilewright.core.storage import GameFiles

if TYPE_CHECKING:
    from tilewright.app.ai_game import AiGame
    from tilewright.app.games.twenty48 import BoardAdviser
    from tilewright.arena.games import Contest

AdviceT = TypeVar("AdviceT")
ReviewT = TypeVar("ReviewT")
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
    def review_title(self, review: Any) -> str: ...
    def review_text(self, review: Any, top: int) -> str: ...
    def position_lines(self, game: Any) -> list[str]: ...
    def figures_text(self, game: Any) -> str: ...
    def status_text(self, game: Any, analysis: Analysis[Any], seconds: float) -> str: ...
    def ending_text(self, game: Any, reason_to_stop: str) -> str: ...


@dataclass(frozen=True, kw_only=True)
class GameDescriptor(Generic[RulesT, AdviceT, ReviewT]):
    """All that differs between the games. Each function refuses the options of another game."""

    files: GameFiles[Any]
    aliases: tuple[str, ...] = ()
    views: Views
    texts: Texts

    rules_type: type[RulesT]
    rules: Callable[[RuleOptions], RulesT]
    describe: Callable[[RulesT], str]
    parse_player: Callable[[str], PlayerSpec]
    check_weights: Callable[[Path | None, Sequence[str], RulesT], None]
    """Refuses a --weights that none of the players would use."""
    move_cap: Callable[[int | None, RulesT], int]
    """Checks --max-moves, or gives its default."""
    pace: Callable[[float | None, RulesT], float | None]
    """Checks --pps."""

    game_at: Callable[[str | None, PositionOptions, RuleOptions, int | None, Tell], Any]
    """Starts a game with a seed from a position, for practice."""
    ai_game: Callable[[RulesT, int | None, PlayerOptions, float | None], "AiGame[Any]"]
    """Starts a game with a seed, for an AI to play at a pace."""
    bench_preset: str
    contest: Callable[[RulesT], "Contest"]

    recognises: Callable[[list[str], PositionOptions, RuleOptions], bool]
    """Tells whether the arguments and options of `hint` are for this game."""
    hints: Callable[
        [list[str], PositionOptions, RuleOptions, PlayerOptions, Tell],
        Iterator[AdviceT | InputError],
    ]
    """Advises on each position in the arguments, with an error in the place of a bad one."""
    follower: Callable[[PositionOptions, RuleOptions, PlayerOptions, Tell], "BoardAdviser"]
    """Makes the adviser for a game that is played elsewhere."""
    review: Callable[[Any, PlayerOptions, Callable[[float], None]], ReviewT]
    keep_findings: Callable[..., None] | None = None
    plot_review: Callable[[Path, str, ReviewT], None]
    course: Callable[[Any], Any]
    """Turns a game from a file into a sequence of positions, for `replay` to step through."""
    fumen: Callable[[Any, int, int], str]
    """Writes a course as a fumen, from one position to another."""

    @property
    def name(self) -> str:
        return self.files.name


AnyDescriptor = GameDescriptor[Any, Any, Any]


def refusing(message: str) -> Callable[..., NoReturn]:
    """Stands for a function that a game does not have."""

    def refuse(*_arguments: object) -> NoReturn:
        raise InputError(message)

    return refuse
