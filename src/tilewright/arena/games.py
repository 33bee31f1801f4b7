"""Players of either game on the same seeds."""

import collections
import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tilewright.arena.pool import Pool
from tilewright.arena.statistics import Tally
from tilewright.core.limit import Limit


@dataclass(frozen=True)
class Fixture:
    """All that decides one game."""

    player: str
    seed: int
    rules: Any
    limit: Limit
    max_moves: int


@dataclass(frozen=True)
class Outcome:
    score: int
    """What players are compared by: points in 2048, and lines in Blocks."""
    milestone: int
    """A power of two: the highest tile, or the highest that the lines reached."""
    moves: int
    won: bool
    capped: bool
    seconds: float
    nodes: int
    total_depth: int


@dataclass(frozen=True)
class Standing:
    """One player's games so far. It is immutable, so Ctrl-C cannot leave half a game in it."""

    player: str
    scores: Tally = field(default_factory=Tally)
    lead: Tally = field(default_factory=Tally)
    """Its score less the first player's, seed by seed."""
    milestones: collections.Counter[int] = field(default_factory=collections.Counter)
    wins: int = 0
    capped: int = 0
    moves: int = 0
    nodes: int = 0
    total_depth: int = 0
    seconds: float = 0.0

    def after(self, outcome: Outcome, first_players: Outcome) -> "Standing":
        return Standing(
            self.player,
            self.scores.plus(outcome.score),
            self.lead.plus(outcome.score - first_players.score),
            self.milestones + collections.Counter([outcome.milestone]),
            self.wins + outcome.won,
            self.capped + outcome.capped,
            self.moves + outcome.moves,
            self.nodes + outcome.nodes,
            self.total_depth + outcome.total_depth,
            self.seconds + outcome.seconds,
        )

    def reach(self, milestone: int) -> float:
        """The share of games that ended with at least this milestone."""
        return sum(n for top, n in self.milestones.items() if top >= milestone) / self.scores.count

    @property
    def moves_per_second(self) -> float:
        """On one core."""
        return self.moves / self.seconds if self.moves else 0.0


def powers_up_to(highest: int) -> list[int]:
    return [1 << exponent for exponent in range(1, highest.bit_length())]


def telling_milestones(standings: Sequence[Standing]) -> list[int]:
    """From the last that every game reached to the best of any game."""
    tops = [top for standing in standings for top in standing.milestones]
    return [power for power in powers_up_to(max(2, *tops)) if power >= min(tops)]


def _warm_up(play_fixture: Callable[[Fixture], Outcome], fixtures: list[Fixture]) -> None:
    for fixture in fixtures:
        play_fixture(replace(fixture, max_moves=0))


@contextlib.contextmanager
def open_arena(
    play_fixture: Callable[[Fixture], Outcome], openers: Sequence[Fixture], games: int, jobs: int
) -> Iterator[Iterator[list[Outcome]]]:
    """Gets the players ready, and gives all their outcomes on each seed, in the seeds' order.

    That order keeps an interrupted run fair: short games, which end first, are not favoured.
    `openers` has each player's first game.
    """
    seeds = range(openers[0].seed, openers[0].seed + games)
    with Pool(min(jobs, games * len(openers))) as pool:
        # One worker finds any bad setting, and compiles for all the others.
        list(pool.map(functools.partial(_warm_up, play_fixture), [list(openers)]))
        fixtures = (replace(fixture, seed=seed) for seed in seeds for fixture in openers)
        outcomes = pool.map(play_fixture, fixtures)
        yield ([next(outcomes) for _ in openers] for _ in seeds)
