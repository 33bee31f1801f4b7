"""How a network learns, and the account of what it has been through."""

import math
from dataclasses import dataclass, field

from tilewright.core.errors import InputError, quoted, require_bool, require_int, require_number
from tilewright.core.generator import require_seed
from tilewright.twenty48.network.shape import RANKS

MOST_OPTIMISM = 1_000_000
SURE_SURVIVAL = 1_000_000
"""What a board is worth to a network that learns survival, if the game will never end."""
MOST_COUNT = 2**62
HIGHEST_DECAY = 0.9
_MOST_LATE_STARTS = 1000
_LONGEST_SURVIVAL = 100_000
# A later step counts toward a target until its share falls to this.
_LEAST_SHARE = 0.05
# A network has practised making a tile if this share of its lives ended with it, or passed it.
_KNOWN_SHARE = 0.1


@dataclass(frozen=True, kw_only=True)
class Method:
    """How a network learns. An update corrects `alpha` of an error; `trace_decay` is lambda."""

    alpha: float = 1.0
    trace_decay: float = 0.5
    coherence: bool = True
    restarts: bool = True
    corner: bool = True
    """Whether self-play favours moves that leave a large tile in a corner."""
    survival: int = 0
    """If not 0, it learns to survive about so many more moves, and points count for nothing."""
    tables: bool = False
    """Whether self-play follows the shipped endgame tables wherever they know a move."""
    block: bool = False
    """Whether a move earns less when it leaves a large tile outside a corner block."""
    late_starts: int = 0
    """How many short lives, each from a formation dealt at random, follow a game."""

    def __post_init__(self) -> None:
        require_number("alpha", self.alpha, 1e-6, 1)
        require_number("lambda", self.trace_decay, 0, HIGHEST_DECAY)
        require_bool("coherence", self.coherence)
        require_bool("restarts", self.restarts)
        require_bool("corner", self.corner)
        if require_int("survival", self.survival, 0, _LONGEST_SURVIVAL) == 0 and self.block:
            raise InputError("--block needs --survival")
        require_bool("tables", self.tables)
        require_bool("block", self.block)
        require_int("late-starts", self.late_starts, 0, _MOST_LATE_STARTS)

    @property
    def horizon(self) -> int:
        """How many later steps make up a step's target."""
        return math.ceil(math.log(_LEAST_SHARE, self.trace_decay)) if self.trace_decay else 1

    def __str__(self) -> str:
        name = f"{'TC' if self.coherence else 'TD'}({self.trace_decay:g})"
        parts = [name, f"alpha {self.alpha:g}"]
        if self.survival:
            parts.append(f"to survive {self.survival:,} moves")
        if self.restarts:
            parts.append("with restarts")
        if self.corner:
            parts.append("keeping to a corner")
        if self.block:
            parts.append("building blocks")
        if self.tables:
            parts.append("following tables")
        if self.late_starts:
            parts.append(f"{self.late_starts} late starts a game")
        return ", ".join(parts)


@dataclass(frozen=True, kw_only=True)
class Training:
    """What a network has been through. `optimism` is a board's worth before any learning."""

    seed: int
    method: Method = field(default_factory=Method)
    optimism: int = 0
    games: int = 0
    moves: int = 0
    lives_by_top_rank: tuple[int, ...] = (0,) * RANKS
    """How many lives ended with each largest tile. A life is a game, or a restart of one."""

    def __post_init__(self) -> None:
        require_seed(self.seed)
        require_int("optimism", self.optimism, 0, MOST_OPTIMISM)
        require_int("games", self.games, 0, MOST_COUNT)
        require_int("moves", self.moves, 0, MOST_COUNT)
        if len(self.lives_by_top_rank) != RANKS:
            raise InputError(f"lives must be {RANKS} counts, not {quoted(self.lives_by_top_rank)}")
        for count in self.lives_by_top_rank:
            require_int("a count of lives", count, 0, MOST_COUNT)

    @property
    def known_rank(self) -> int:
        """The exponent of the largest tile that the network has had good practice at doubling.

        Beside a larger one it sees no reward ahead, and so does not try for the next.
        """
        lives, enough = self.lives_by_top_rank, _KNOWN_SHARE * sum(self.lives_by_top_rank)
        return max(
            (rank for rank in range(1, RANKS - 1) if sum(lives[rank + 1 :]) >= enough), default=1
        )
