"""Players of 2048 on the same seeds."""

import collections
import contextlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tilewright.arena.pool import Pool
from tilewright.arena.statistics import Tally
from tilewright.core.limit import Limit
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import make_player, prepare
from tilewright.twenty48.rules import WINNING_TILE, Rules


@dataclass(frozen=True)
class Fixture:
    """All that decides one game."""

    player: str
    seed: int
    rules: Rules
    limit: Limit
    max_moves: int


@dataclass(frozen=True)
class Outcome:
    score: int
    max_tile: int
    moves: int
    won: bool
    capped: bool
    seconds: float
    nodes: int
    total_depth: int


def play_fixture(fixture: Fixture) -> Outcome:
    """Plays on one thread, with a new player, so that no other game can affect this one."""
    game = Game(fixture.rules, fixture.seed)
    player = make_player(fixture.player, seed=fixture.seed, jobs=1)
    prepare(player, game.board, game.rules)
    nodes = total_depth = 0
    start = time.perf_counter()
    for analysis in autoplay(game, player, fixture.limit, fixture.max_moves):
        nodes += analysis.nodes
        total_depth += analysis.depth
    seconds = time.perf_counter() - start
    tile, moves = game.board.max_tile, game.move_count
    return Outcome(game.score, tile, moves, game.won, not game.over, seconds, nodes, total_depth)


@dataclass(frozen=True)
class Standing:
    """One player's games so far. It is immutable, so Ctrl-C cannot leave half a game in it."""

    player: str
    scores: Tally = field(default_factory=Tally)
    lead: Tally = field(default_factory=Tally)
    """Its score less the first player's, seed by seed."""
    max_tiles: collections.Counter[int] = field(default_factory=collections.Counter)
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
            self.max_tiles + collections.Counter([outcome.max_tile]),
            self.wins + outcome.won,
            self.capped + outcome.capped,
            self.moves + outcome.moves,
            self.nodes + outcome.nodes,
            self.total_depth + outcome.total_depth,
            self.seconds + outcome.seconds,
        )

    def reach(self, tile: int) -> float:
        """The share of games that ended with at least this tile."""
        return sum(n for top, n in self.max_tiles.items() if top >= tile) / self.scores.count

    @property
    def moves_per_second(self) -> float:
        """On one core."""
        return self.moves / self.seconds if self.moves else 0.0


def tiles_up_to(highest: int) -> list[int]:
    return [1 << exponent for exponent in range(1, highest.bit_length())]


def telling_tiles(standings: Sequence[Standing]) -> list[int]:
    """From the last tile that every game reached to the best of any game."""
    tops = [tile for standing in standings for tile in standing.max_tiles]
    return [tile for tile in tiles_up_to(max(tops)) if tile >= min(tops)]


def reach_table(standing: Standing) -> dict[str, float]:
    tiles = tiles_up_to(max(*standing.max_tiles, WINNING_TILE))
    return {str(tile): standing.reach(tile) for tile in tiles}


def _warm_up(fixtures: list[Fixture]) -> None:
    for fixture in fixtures:
        play_fixture(replace(fixture, max_moves=0))


@contextlib.contextmanager
def open_arena(
    players: Sequence[str], seeds: range, rules: Rules, limit: Limit, max_moves: int, jobs: int
) -> Iterator[Iterator[list[Outcome]]]:
    """Gets the players ready, and gives all their outcomes on each seed, in the seeds' order.

    That order keeps an interrupted run fair: short games, which end first, are not favoured.
    """
    openers = [Fixture(player, seeds[0], rules, limit, max_moves) for player in players]
    with Pool(min(jobs, len(seeds) * len(players))) as pool:
        # One worker finds any bad setting, and compiles for all the others.
        list(pool.map(_warm_up, [openers]))
        fixtures = (replace(fixture, seed=seed) for seed in seeds for fixture in openers)
        outcomes = pool.map(play_fixture, fixtures)
        yield ([next(outcomes) for _ in players] for _ in seeds)
