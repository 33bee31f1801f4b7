"""The games that the window has kept."""

import string
from dataclasses import dataclass
from pathlib import Path

from tilewright.blocks import record
from tilewright.blocks.game import Game, log_of
from tilewright.blocks.rules import Rules
from tilewright.blocks.storage import FILES
from tilewright.core.errors import InputError, require_bool, require_int
from tilewright.core.generator import require_seed
from tilewright.core.past_games import Summary, list_games, time_of
from tilewright.core.presets import stored_rules


@dataclass(frozen=True)
class PastGame(Summary):
    rules: Rules
    is_won: bool
    lines: int
    pieces: int
    ticks: int

    @property
    def seconds(self) -> float:
        return self.ticks / self.rules.ticks_a_second

    @property
    def pace(self) -> float | None:
        return self.pieces / self.seconds if self.ticks and not self.is_practice else None


def _summary_of(path: Path) -> PastGame:
    with record.FORMAT.open(path) as document:
        rules, seed = stored_rules(Rules, document["rules"]), require_seed(document["seed"])
        letters = str(document["inputs"]).upper().rstrip(string.digits)
        score, *counts = (
            require_int(name, document[name], 0, 2**62)
            for name in ("score", "lines", "pieces", "ticks")
        )
        flags = (
            require_bool(name, document.get(name, False))
            for name in ("over", "practice", "ai_used", "won")
        )
        return PastGame(path, time_of(path), rules, seed, letters, score, *flags, *counts)


def past_games(present: Game) -> tuple[list[PastGame], list[InputError]]:
    in_progress = None if present.over else (present.rules, present.seed, log_of(present))
    return list_games(FILES.folder, _summary_of, in_progress)
