"""What the command line asks of a game's window."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic

from tilewright.core.limit import Limit
from tilewright.core.presets import RulesT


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

    def rules_in_place_of(self, saved: Any, usual: RulesT, has_begun: bool) -> RulesT | None:
        """Those of the game to start, or nothing if the saved game is to resume."""
        # A seed alone names a game under the usual rules, as in every other command.
        rules: RulesT = self.rules or (saved.rules if self.seed is None else usual)
        is_another = rules != saved.rules or self.seed not in (None, saved.seed)
        would_spoil = self.player is not None and has_begun and not saved.ai_used
        return rules if saved.over or self.new or is_another or would_spoil else None
