"""`tilewright bench`."""

import os.path
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tilewright.cli import options, output
from tilewright.cli.games import game_named
from tilewright.cli.games.descriptor import USUAL_GAMES, RuleOptions
from tilewright.core.errors import InputError, require_int
from tilewright.core.generator import MAX_SEED, require_seed
from tilewright.core.imports import require_extra
from tilewright.core.limit import describe_limit, is_unbounded, limit_in_ms
from tilewright.core.outputs import check_outputs
from tilewright.core.player_spec import PlayerSpec

if TYPE_CHECKING:
    from tilewright.arena.games import Fixture
    from tilewright.arena.journal import Journal
    from tilewright.arena.runner import Runner


def _weights_of(spec: PlayerSpec, offered: Path | None) -> Path | None:
    if offered is not None and spec.is_open_to("weights"):
        return offered
    named = spec.settings.get("weights")
    path = None if named is None else Path(os.path.expanduser(str(named)))  # noqa: PTH111
    # A user's own player may mean something else by the word.
    return path if path and (spec.is_built_in or os.path.isfile(path)) else None  # noqa: PTH113


@contextmanager
def _journal(
    out: Path | None, game: str, first_games: list["Fixture"], seeds: range
) -> Iterator["Journal | None"]:
    from tilewright.arena.journal import MOST_GAMES, open_journal

    if out is None:
        yield None
        return
    if (wanted := len(seeds) * len(first_games)) > MOST_GAMES:
        raise InputError(f"--out holds at most {MOST_GAMES:,} games, not {wanted:,}")
    with open_journal(out, game, first_games) as journal:
        keys = ((each.player, seed) for seed in seeds for each in first_games)
        if found := sum(key in journal.games for key in keys):
            output.note(f"{out} has {found:,} of the {wanted:,} games already.")
        if 0 < found < wanted and not journal.is_of_this_release:
            output.note("Another release played those, and its players may have differed.")
        yield journal


def _runner(
    cluster: str | None, cores: int, first_games: list["Fixture"]
) -> AbstractContextManager["Runner"]:
    if cluster is None:
        from tilewright.arena.pool import Pool

        return Pool(cores)
    require_extra("distributed", "--cluster needs Dask", "cluster")
    from tilewright.arena.cluster import open_cluster

    return open_cluster(
        cluster, {each.weights for each in first_games if each.weights}, output.note
    )


def bench(
    game_name: options.GameName = "2048",
    players: Annotated[
        list[str] | None,
        typer.Option(
            "--player", metavar="NAME", help=f"Repeat it to compare: {options.PLAYER_HELP}"
        ),
    ] = None,
    weights: options.WeightsPath = None,
    games: Annotated[
        int | None,
        options.option(
            "--games", "N", "For each player.  [default: 100; 6 for a bare bench of 2048]"
        ),
    ] = None,
    seed: Annotated[
        int, typer.Option("--seed", metavar="N", help="The first game's. The rest count up.")
    ] = 0,
    rules: options.RulesName = None,
    size: options.SizeText = None,
    spawn: options.SpawnName = None,
    stop_at: options.StopAt = None,
    level: options.Level = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    own_limit: Annotated[
        bool, typer.Option("--own-limit", help="Each player thinks as long as it does in solve.")
    ] = False,
    max_moves: options.MaxMoves = None,
    jobs: options.Jobs = None,
    cluster: Annotated[
        str | None, options.option("--cluster", "ADDRESS", "Play on this Dask scheduler's workers.")
    ] = None,
    out: Annotated[
        Path | None,
        options.option(
            "--out", "FILE", "Add each finished game here. A rerun plays only the rest."
        ),
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option("--plot", metavar="FILE", help="Draw the results as PNG, SVG or PDF."),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Compare players over many games on the same seeds.

    With no limit given, a move of 2048 gets 10,000 nodes, and a piece of Blocks depth 1.
    Blocks is played under its research rules, on 10x10, unless --rules says otherwise.
    """
    from tilewright.arena.games import Fixture, Standing, rounds, warm_up
    from tilewright.cli import standings as report
    from tilewright.cli.terminal import progress_bar
    from tilewright.render.plot import check_plot_path

    game = game_named(game_name)
    contest = game.contest()
    asked = RuleOptions(rules, size, spawn, stop_at, level)
    if games is None:
        choices = (*asked, players, weights, depth, nodes, time_ms, max_moves, cluster, out)
        is_bare = all(choice is None for choice in choices) and not own_limit
        games = contest.games_when_bare if is_bare else USUAL_GAMES
    game_rules = game.rules(asked._replace(name=contest.usual_preset) if rules is None else asked)
    limit = limit_in_ms(depth, nodes, time_ms)
    if own_limit and not is_unbounded(limit):
        raise InputError("give --own-limit, or a --depth, --nodes or --time-ms, but not both")
    limit = contest.usual_limit if is_unbounded(limit) and not own_limit else limit
    cap = game.move_cap(max_moves, game_rules)
    seeds = range(require_seed(seed), seed + require_int("games", games, 1, MAX_SEED + 1))
    if seeds[-1] > MAX_SEED:
        raise InputError(f"{games:,} games from seed {seed} would pass the last seed, {MAX_SEED}")
    players = players or ["auto"]
    specs = [game.parse_player(player) for player in players]
    game.check_weights(weights, players, game_rules)
    if plot is not None:
        check_plot_path(plot)
    # Finding a user's module runs its package's code, which may print.
    with output.results():
        check_outputs(out, plot, inputs=[weights, *(f for each in specs for f in each.input_files)])

    standings = [Standing(player) for player in players]
    first_games = [
        Fixture(player, seed, game_rules, limit, cap, _weights_of(spec, weights))
        for player, spec in zip(players, specs, strict=True)
    ]
    if cluster is not None and jobs is not None:
        raise InputError("--jobs is for this machine; a cluster's workers have their own cores")
    cores = min(options.jobs_from(jobs), games * len(players))
    with (
        _journal(out, game.name, first_games, seeds) as journal,
        output.results() as stream,
        _runner(cluster, cores, first_games) as runner,
    ):
        known, keep = (journal.games, journal.keep) if journal else ({}, None)
        warm_up(runner, contest.play_fixture, first_games)
        try:
            with progress_bar("games", games) as show:
                for outcomes in rounds(
                    runner, contest.play_fixture, first_games, games, known, keep
                ):
                    standings = [
                        standing.after(outcome, outcomes[0])
                        for standing, outcome in zip(standings, outcomes, strict=True)
                    ]
                    show(standings[0].scores.count)
        finally:
            # After Ctrl-C or a player's failure, the games that were finished still count.
            played = standings[0].scores.count
            if played < games and (played or isinstance(sys.exception(), KeyboardInterrupt)):
                output.note(f"Stopped after {played:,} of {games:,} games.")
            if played:
                span = f"seeds {seed} to {seed + played - 1}"
                title = f"{game.describe(game_rules)}, {describe_limit(limit)}, {span}"
                report.write_results(
                    stream, contest, standings, title, seed, as_json=as_json, plot=plot
                )
