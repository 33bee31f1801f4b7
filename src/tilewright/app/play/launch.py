"""What the command line asks of a game's window."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, cast

from tilewright.core.limit import Limit
from tilewright.core.presets import RulesT
from tilewright.core.storage import GameT


@dataclass(frozen=True)
class Launch(Generic[RulesT]):
    """None leaves a choice to the saved game."""

    rules: RulesT | None = None
    seed: int | None = None
    new: bool = False
    player: str | None = None
    weights: Path | None = None
    limit: Limit = field(default_factory=Limit)
    jobs: int = 1
    goal: int | None = None
    """The tile that the coach plays for."""
    pace: float | None = None
    """Of an AI, in moves a second."""
    opening: Callable[[], Any] | None = None
    """Makes the game to play, where that is neither the saved one nor a new one."""

    def game_to_play(
        self,
        saved: GameT | None,
        new_game: Callable[[RulesT, int | None], GameT],
        usual: RulesT,
        has_begun: Callable[[GameT], bool],
    ) -> GameT:
        if self.opening is not None:
            return cast(GameT, self.opening())
        if saved is None:
            return new_game(self.rules or usual, self.seed)
        # A seed alone names a game under the usual rules, as in every other command.
        rules: RulesT = self.rules or (saved.rules if self.seed is None else usual)
        is_another = rules != saved.rules or self.seed not in (None, saved.seed)
        would_spoil = self.player is not None and has_begun(saved) and not saved.ai_used
        is_left = saved.over or self.new or is_another or would_spoil
        return new_game(rules, self.seed) if is_left else saved
