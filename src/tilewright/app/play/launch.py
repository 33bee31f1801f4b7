"""What the command line asks of a session."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, NamedTuple

from tilewright.core.limit import Limit
from tilewright.core.presets import RulesT
from tilewright.core.storage import GameT
from tilewright.twenty48.levels.ladder import Level


class PlayerOptions(NamedTuple):
    """The options that the worker makes a player or the coach with."""

    weights: Path | None = None
    limit: Limit = Limit()
    jobs: int = 1
    goal: int | None = None
    level: Level | None = None
    tables: tuple[str, ...] = ()


@dataclass(frozen=True)
class Launch(Generic[RulesT, GameT]):
    """The game and the AI that a session starts with. None leaves a choice to the saved game."""

    rules: RulesT | None = None
    seed: int | None = None
    new: bool = False
    player: str | None = None
    weights: Path | None = None
    limit: Limit = field(default_factory=Limit)
    jobs: int = 1
    goal: int | None = None
    """The tile that the coach plays for."""
    level: Level | None = None
    """The level that the coach of 2048 goes by."""
    tables: tuple[str, ...] = ()
    pace: float | None = None
    """The pieces a second that an AI places in Blocks."""
    game: GameT | None = None
    """The game to play, where that is neither the saved one nor a new one."""

    @property
    def ai(self) -> PlayerOptions:
        return PlayerOptions(
            self.weights, self.limit, self.jobs, self.goal, self.level, self.tables
        )
