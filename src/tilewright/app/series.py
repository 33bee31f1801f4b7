"""Many games on consecutive seeds, as `bench` and `versus` play them."""

import abc
import contextlib
import functools
import os.path
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from tilewright.app.games import game_named
from tilewright.app.games.blocks import Blocks
from tilewright.app.games.descriptor import AnyDescriptor, Tell
from tilewright.app.options import RULES, USUAL_GAMES, Options
from tilewright.app.views.standings import bench_fields, versus_fields
from tilewright.arena.blocks import Duel, has_forfeit, play_duel
from tilewright.arena.games import Fixture, Outcome, Play, Standing, rounds, warm_up
from tilewright.arena.journal import MOST_GAMES, Journal
from tilewright.arena.match_records import MatchRecords
from tilewright.core.errors import InputError, require_int
from tilewright.core.generator import MAX_SEED
from tilewright.core.imports import require_extra
from tilewright.core.limit import Limit, describe_limit, is_unbounded
from tilewright.core.outputs import Costly, check_outputs, sole_writer
from tilewright.core.player_spec import PlayerSpec
from tilewright.core.pool import Pool, Runner
from tilewright.render.plot import check_plot_path, plot_comparison
from tilewright.render.standings import bench_text, versus_text
from tilewright.render.text import printable

_WHAT_TO_PLAY = "players weights games depth nodes time_ms own_limit max_moves cluster out"


def _weights_of(spec: PlayerSpec, offered: Path | None) -> Path | None:
    """Finds the file that a player reads, which a journal hashes and a cluster is sent."""
    if offered is not None and spec.is_open_to("weights"):
        return offered
    named = spec.settings.get("weights")
    path = None if named is None else Path(os.path.expanduser(str(named)))  # noqa: PTH111
    # A user's own player may mean something else by the word.
    return path if path and (spec.is_built_in or os.path.isfile(path)) else None  # noqa: PTH113


def _limit_text(limit: Limit, specs: Sequence[PlayerSpec]) -> str:
    """Describes the limit, which does not hold for a player whose settings give another."""
    if all(spec.limit for spec in specs):
        return "each player's own limit"
    has_exception = any(spec.limit for spec in specs) and not is_unbounded(limit)
    return describe_limit(limit) + (" unless a player sets its own" if has_exception else "")


class Series(abc.ABC):
    """The games that are to be played. Making it checks the options, and plays nothing."""

    def __init__(self, game: AnyDescriptor, kind: str, play: Play, limit: Limit) -> None:
        """`kind` is what a journal says that its games are."""
        self.options = options = game.options
        self._kind, self._play, cap = kind, play, game.move_cap()
        games, seed = USUAL_GAMES if options.games is None else options.games, options.seed or 0
        self.seeds = range(seed, seed + require_int("games", games, 1, MAX_SEED + 1))
        if self.seeds[-1] > MAX_SEED:
            raise InputError(
                f"{games:,} games from seed {seed} would pass the last seed, {MAX_SEED}"
            )
        self._players = options.players or ["auto"]
        self._specs = [*map(game.parse_player, self._players)]
        if options.plot is not None:
            check_plot_path(options.plot)
        inputs = [options.weights, *(file for each in self._specs for file in each.input_files)]
        check_outputs(options.out, options.plot, inputs=inputs, may_replace=Costly.BENCHMARK)
        if options.cluster is not None:
            options.refuse("jobs", "this machine; a cluster's workers have their own cores")
        self._settings = f"{game.describe(game.rules)}, {_limit_text(limit, self._specs)}"
        weights = [_weights_of(spec, options.weights) for spec in self._specs]
        self._first_games = [
            Fixture(player, seed, game.rules, limit, cap, file, options.pps)
            for player, file in zip(self._players, weights, strict=True)
        ]
        self.standings: list[Standing] = []

    @property
    def played(self) -> int:
        """How many seeds every player has finished."""
        return self.standings[0].scores.count if self.standings else 0

    @property
    def title(self) -> str:
        last = self.seeds[self.played - 1]
        seeds = f"seed {last}" if last == self.seeds[0] else f"seeds {self.seeds[0]} to {last}"
        return printable(f"{self._settings}, {seeds}")

    @abc.abstractmethod
    def results(self) -> Iterator[dict[str, object]]:
        """Gives the JSON view of each player's games so far."""

    @abc.abstractmethod
    def text(self) -> str: ...

    def save_plot(self) -> None:  # noqa: B027
        """Draws the standings, if the options ask for that."""

    @contextlib.contextmanager
    def _journal(self, tell: Tell) -> Iterator[Journal | None]:
        """Opens the file of `--out`, unless another run has: the two would mix their games."""
        if (out := self.options.out) is None:
            yield None
            return
        seeds, first_games = self.seeds, self._first_games
        if (wanted := len(seeds) * len(first_games)) > MOST_GAMES:
            raise InputError(f"--out holds at most {MOST_GAMES:,} games, not {wanted:,}")
        with sole_writer(out):
            journal = Journal(out, self._kind, first_games, [s.own_module for s in self._specs])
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
        if self.options.cluster is None:
            return Pool(min(self.options.cores, len(self.seeds) * len(self._first_games)))
        require_extra("distributed", "--cluster needs Dask", "cluster")
        from tilewright.arena.cluster import open_cluster

        files = {side.weights for each in self._first_games for side in each.sides if side.weights}
        return open_cluster(self.options.cluster, files, tell)

    def _keeper(self, journal: Journal | None, tell: Tell) -> Callable[[Fixture, Any], None] | None:
        """Returns what stores a game that has just ended."""
        return journal.keep if journal else None

    def _rounds(self, outcomes: Iterator[list[Outcome]]) -> Iterator[None]:
        for of_seed in outcomes:
            before = self.standings or [Standing(each.player) for each in self._first_games]
            pairs = zip(before, of_seed, strict=True)
            self.standings = [each.after(outcome, of_seed[0]) for each, outcome in pairs]
            yield

    @contextlib.contextmanager
    def playing(
        self, tell: Tell, while_warming_up: Callable[[], AbstractContextManager[None]] = nullcontext
    ) -> Iterator[Iterator[None]]:
        """Starts the workers, and gives an iterator that adds a seed to the standings each step."""
        play, first_games = self._play, self._first_games
        with self._journal(tell) as journal, self._runner(tell) as runner:
            known, keep = journal.games if journal else {}, self._keeper(journal, tell)
            with while_warming_up():
                warm_up(runner, play, first_games)
            yield self._rounds(rounds(runner, play, first_games, self.seeds, known, keep))


class Bench(Series):
    """Each player plays each seed alone."""

    def __init__(self, options: Options) -> None:
        game_class, limit = game_named(options.game), options.limit
        is_bare = not options.given(f"{RULES} {_WHAT_TO_PLAY}")
        if not options.given("rules mode opponent pps"):
            options = replace(options, rules=game_class.bench_preset)
        game = game_class(options)
        self._contest = contest = game.contest()
        if is_bare:
            game.options = replace(options, games=contest.games_when_bare)
        if options.own_limit and not is_unbounded(limit):
            raise InputError("give --own-limit, or a --depth, --nodes or --time-ms, but not both")
        if is_unbounded(limit) and not options.own_limit:
            limit = contest.usual_limit
        super().__init__(game, game.files.name, contest.play_fixture, limit)

    def results(self) -> Iterator[dict[str, object]]:
        return bench_fields(self._contest, self.standings, self.seeds[0])

    def text(self) -> str:
        return bench_text(self._contest, self.standings, self.title)

    def save_plot(self) -> None:
        if self.options.plot is not None:
            plot_comparison(self.options.plot, self.title, self._contest, self.standings)


class Versus(Series):
    """Two players of Blocks meet on each seed. The one standing is that of the duels."""

    def __init__(self, options: Options, records: Path | None = None) -> None:
        if len(named := options.players or []) > 2:
            raise InputError(f"versus takes two players, not {len(named)}")
        game = Blocks(replace(options, players=[*named, "auto", "auto"][:2]))
        super().__init__(game, "versus", play_duel, options.limit)
        first, second = self._first_games
        self._first_games, self._records = [replace(first, opponent=second)], records

    def results(self) -> Iterator[dict[str, object]]:
        return versus_fields(self._players, self.standings[0], self.seeds[0])

    def text(self) -> str:
        return versus_text(self._players, self.standings[0], self.title)

    def _keeper(self, journal: Journal | None, tell: Tell) -> Callable[[Fixture, Duel], None]:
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
