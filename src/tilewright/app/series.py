"""Many games on consecutive seeds, as `bench` and `versus` play them."""

import abc
import contextlib
import functools
import os.path
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tilewright.app.games.blocks import BLOCKS
from tilewright.app.games.descriptor import AnyDescriptor, Tell
from tilewright.app.games.options import USUAL_GAMES, RuleOptions
from tilewright.arena.blocks import Duel, has_forfeit, play_duel
from tilewright.arena.games import Fixture, Outcome, Play, Standing, rounds, warm_up
from tilewright.arena.journal import MOST_GAMES, Journal
from tilewright.arena.match_records import MatchRecords
from tilewright.core.errors import InputError, require_int
from tilewright.core.generator import MAX_SEED, require_seed
from tilewright.core.imports import require_extra
from tilewright.core.limit import Limit, describe_limit, is_unbounded
from tilewright.core.machine import require_jobs
from tilewright.core.outputs import Costly, check_outputs, sole_writer
from tilewright.core.player_spec import PlayerSpec
from tilewright.core.pool import Pool, Runner

Keep = Callable[[Fixture, Any], None]
"""Stores a game that has just ended."""


class SeriesOptions(NamedTuple):
    """The options that `bench` and `versus` share. None is an option that was not given."""

    players: Sequence[str] | None = None
    games: int | None = None
    seed: int = 0
    limit: Limit = Limit()
    max_moves: int | None = None
    jobs: int | None = None
    cluster: str | None = None
    out: Path | None = None


def _seeds_from(seed: int, games: int) -> range:
    seeds = range(require_seed(seed), seed + require_int("games", games, 1, MAX_SEED + 1))
    if seeds[-1] > MAX_SEED:
        raise InputError(f"{games:,} games from seed {seed} would pass the last seed, {MAX_SEED}")
    return seeds


def _weights_of(spec: PlayerSpec, offered: Path | None) -> Path | None:
    """Finds the file that a player reads, which a journal hashes and a cluster is sent."""
    if offered is not None and spec.is_open_to("weights"):
        return offered
    named = spec.settings.get("weights")
    path = None if named is None else Path(os.path.expanduser(str(named)))  # noqa: PTH111
    # A user's own player may mean something else by the word.
    return path if path and (spec.is_built_in or os.path.isfile(path)) else None  # noqa: PTH113


class Series(abc.ABC):
    """The games that are to be played. Making it checks the options, and plays nothing."""

    kind: str
    """What a journal says that its games are."""
    play_fixture: Play

    def __init__(
        self, game: AnyDescriptor, rules: Any, options: SeriesOptions, weights: Path | None = None
    ) -> None:
        cap, limit = game.move_cap(options.max_moves, rules), options.limit
        self.seeds = _seeds_from(
            options.seed, USUAL_GAMES if options.games is None else options.games
        )
        self.players = options.players or ["auto"]
        self._specs = [*map(game.parse_player, self.players)]
        game.check_weights(weights, self.players, rules)
        self.input_files = [weights, *(file for each in self._specs for file in each.input_files)]
        check_outputs(options.out, inputs=self.input_files, may_replace=Costly.BENCHMARK)
        if options.cluster is not None and options.jobs is not None:
            raise InputError("--jobs is for this machine; a cluster's workers have their own cores")
        self._jobs, self._cluster, self._out = (
            require_jobs(options.jobs),
            options.cluster,
            options.out,
        )
        self._settings = f"{game.describe(rules)}, {describe_limit(limit)}"
        self._first_games = [
            Fixture(player, options.seed, rules, limit, cap, _weights_of(spec, weights))
            for player, spec in zip(self.players, self._specs, strict=True)
        ]

    def title(self, played: int) -> str:
        return f"{self._settings}, seeds {self.seeds[0]} to {self.seeds[played - 1]}"

    @contextlib.contextmanager
    def _journal(self, tell: Tell) -> Iterator[Journal | None]:
        """Opens the file of `--out`, unless another run has: the two would mix their games."""
        if (out := self._out) is None:
            yield None
            return
        seeds, first_games = self.seeds, self._first_games
        if (wanted := len(seeds) * len(first_games)) > MOST_GAMES:
            raise InputError(f"--out holds at most {MOST_GAMES:,} games, not {wanted:,}")
        with sole_writer(out):
            journal = Journal(
                out, self.kind, first_games, [spec.own_module for spec in self._specs]
            )
            for module in journal.changed_modules:
                tell(
                    f"{module} has changed, so its games are played again. "
                    f"The earlier ones go to {journal.backup}."
                )
            games = journal.games.items()
            if forfeits := [key for key, each in games if key[1] in seeds and has_forfeit(each)]:
                tell(f"Matches that ended in a forfeit are played again: {len(forfeits):,}.")
                journal.forget(forfeits)
            keys = ((each.player, seed) for seed in seeds for each in first_games)
            if found := sum(key in journal.games for key in keys):
                tell(f"{out} has {found:,} of the {wanted:,} games already.")
            if 0 < found < wanted and not journal.is_of_this_release:
                tell("Another release played those, and its players may have differed.")
            yield journal

    def _runner(self, tell: Tell) -> AbstractContextManager[Runner]:
        if self._cluster is None:
            return Pool(min(self._jobs, len(self.seeds) * len(self._first_games)))
        require_extra("distributed", "--cluster needs Dask", "cluster")
        from tilewright.arena.cluster import open_cluster

        files = {side.weights for each in self._first_games for side in each.sides if side.weights}
        return open_cluster(self._cluster, files, tell)

    @abc.abstractmethod
    def _keeper(self, journal: Journal | None, tell: Tell) -> Keep | None: ...

    def _standings(self, outcomes: Iterator[list[Outcome]]) -> Iterator[list[Standing]]:
        standings = [Standing(each.player) for each in self._first_games]
        for of_seed in outcomes:
            pairs = zip(standings, of_seed, strict=True)
            yield (standings := [each.after(outcome, of_seed[0]) for each, outcome in pairs])

    @contextlib.contextmanager
    def playing(
        self, tell: Tell, while_warming_up: Callable[[], AbstractContextManager[None]] = nullcontext
    ) -> Iterator[Iterator[list[Standing]]]:
        """Starts the workers, and gives an iterator of the standings after each seed."""
        with self._journal(tell) as journal, self._runner(tell) as runner:
            known, keep = journal.games if journal else {}, self._keeper(journal, tell)
            with while_warming_up():
                warm_up(runner, self.play_fixture, self._first_games)
            yield self._standings(
                rounds(runner, self.play_fixture, self._first_games, len(self.seeds), known, keep)
            )


class Bench(Series):
    """Each player plays each seed alone. With `own_limit`, it thinks as long as in `solve`."""

    def __init__(
        self,
        game: AnyDescriptor,
        asked: RuleOptions,
        options: SeriesOptions,
        *,
        weights: Path | None = None,
        pps: float | None = None,
        own_limit: bool = False,
    ) -> None:
        is_usual = (asked.name, asked.mode, asked.opponent, pps) == (None,) * 4
        rules = game.rules(asked._replace(name=game.bench_preset) if is_usual else asked)
        self.contest, pace = game.contest(rules), game.pace(pps, rules)
        self.kind, self.play_fixture = game.name, self.contest.play_fixture
        is_bare = options._replace(seed=0, jobs=None) == SeriesOptions() and asked == RuleOptions()
        if is_bare and weights is None and not own_limit:
            options = options._replace(games=self.contest.games_when_bare)
        if own_limit and not is_unbounded(options.limit):
            raise InputError("give --own-limit, or a --depth, --nodes or --time-ms, but not both")
        if is_unbounded(options.limit) and not own_limit:
            options = options._replace(limit=self.contest.usual_limit)
        super().__init__(game, rules, options, weights)
        self._first_games = [replace(each, pace=pace) for each in self._first_games]

    def _keeper(self, journal: Journal | None, tell: Tell) -> Keep | None:
        return journal.keep if journal else None


class Versus(Series):
    """Two players of Blocks meet on each seed. The one standing is that of the duels."""

    def __init__(
        self, asked: RuleOptions, options: SeriesOptions, *, records: Path | None = None
    ) -> None:
        if len(named := options.players or []) > 2:
            raise InputError(f"versus takes two players, not {len(named)}")
        players = [*named, "auto", "auto"][:2]
        super().__init__(BLOCKS, BLOCKS.rules(asked), options._replace(players=players))
        first, second = self._first_games
        self.kind, self.play_fixture = "versus", play_duel
        self._first_games, self._records = [replace(first, opponent=second)], records

    def _keeper(self, journal: Journal | None, tell: Tell) -> Keep:
        records = self._records and MatchRecords(self._records, self._first_games[0], tell)
        if records:
            played = {seed for _, seed in journal.games} if journal else set()
            records.require_room(
                self.seeds, played, is_resumed=bool(journal and journal.is_resumed)
            )
        tell_once = functools.cache(tell)

        def keep(fixture: Fixture, duel: Duel) -> None:
            for reason in duel.forfeits:
                tell_once(f"Forfeit: {reason}.")
            # The journal begins before the first record, so that a rerun knows it for its own.
            if journal:
                journal.begin()
            if records:
                records.keep(fixture.seed, duel.record)
            if journal:
                journal.keep(fixture, duel)

        return keep
