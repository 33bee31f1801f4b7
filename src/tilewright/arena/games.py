"""Players of either game on the same seeds."""

import collections
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tilewright.arena.statistics import Ratio, Tally
from tilewright.core.limit import Limit
from tilewright.core.pool import Runner


@dataclass(frozen=True)
class Fixture:
    """All that decides one game."""

    player: str
    seed: int
    rules: Any
    limit: Limit
    max_moves: int
    weights: Path | None = None
    """The file that the player reads, wherever it was named."""
    pace: float | None = None
    """The moves in a second of the game's own clock."""
    opponent: "Fixture | None" = None
    """The other side of a duel. Only its player and its weights count."""

    @property
    def sides(self) -> list["Fixture"]:
        return [self] if self.opponent is None else [self, self.opponent]


@dataclass(frozen=True)
class Outcome:
    """The result of one game."""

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
    counts: Mapping[str, int] = field(default_factory=dict)
    """Whatever else the game counts, such as lines of attack."""


Play = Callable[[Fixture], Outcome]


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
    rates: Mapping[str, Ratio] = field(default_factory=dict)
    """Each count over the moves, of the games that have it."""

    def after(self, outcome: Outcome, first_players: Outcome) -> "Standing":
        rates = {
            name: self.rates.get(name, Ratio()).plus(count, outcome.moves)
            for name, count in outcome.counts.items()
        }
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
            {**self.rates, **rates},
        )

    def tally(self, count: str) -> Tally:
        """Returns one of the outcomes' `counts`, over the games that have it."""
        return self.rates.get(count, Ratio()).tops

    def reach(self, milestone: int) -> float:
        """Returns the share of games that ended with at least this milestone."""
        return sum(n for top, n in self.milestones.items() if top >= milestone) / self.scores.count

    @property
    def moves_per_second(self) -> float:
        """The speed on one core."""
        return self.moves / self.seconds if self.moves else 0.0


@dataclass(frozen=True, kw_only=True)
class Contest:
    """How `bench` plays a game under some rules, and the words in which it reports it."""

    play_fixture: Play
    usual_limit: Limit
    games_when_bare: int | None = None
    """How many are played when no option says what to play: about a minute on two cores."""
    own_fields: Callable[[Standing], Mapping[str, object]]
    own_table: Callable[[Sequence[Standing]], list[list[str]]] = lambda _: []
    most_milestones: int = 64
    is_by_score: bool = True
    """Whether more of the score is better, so that players can be compared by it."""
    can_be_won: bool = True
    """If it cannot, a game that lasts until its cap counts as the success."""
    # The game's own words.
    score: str = "score"
    moves: str = "moves"
    milestone: str = "tile"


def powers_up_to(highest: int) -> list[int]:
    return [1 << exponent for exponent in range(1, highest.bit_length())]


def telling_milestones(standings: Sequence[Standing]) -> list[int]:
    """Lists the milestones from the last that every game reached to the best of any game."""
    tops = [top for standing in standings for top in standing.milestones]
    return [power for power in powers_up_to(max(2, *tops)) if power >= min(tops)]


def warm_up(runner: Runner, play_fixture: Play, first_games: Sequence[Fixture]) -> None:
    """One worker at a time finds any bad setting, and compiles for all the others."""
    for first_game in first_games:
        list(runner.map(play_fixture, [replace(first_game, max_moves=0)]))


def rounds(
    runner: Runner,
    play_fixture: Play,
    first_games: Sequence[Fixture],
    seeds: range,
    known: Mapping[tuple[str, int], Outcome],
    keep: Callable[[Fixture, Outcome], None] | None,
) -> Iterator[list[Outcome]]:
    """Yields all the players' outcomes on each seed, in the seeds' order.

    That order keeps an interrupted run fair: short games, which end first, are not favoured.
    `first_games` has one for each player. Those `known` by player and seed are not played again.
    """
    missing = (
        replace(first_game, seed=seed)
        for seed in seeds
        for first_game in first_games
        if (first_game.player, seed) not in known
    )
    outcomes = runner.map(play_fixture, missing, keep)
    for seed in seeds:
        yield [known.get((first_game.player, seed)) or next(outcomes) for first_game in first_games]
