"""`tilewright bench`."""

from pathlib import Path
from typing import Annotated

import typer

from tilewright.cli import contest as shared
from tilewright.cli import options, output
from tilewright.cli.games import game_named
from tilewright.cli.games.descriptor import USUAL_GAMES, RuleOptions
from tilewright.core.errors import InputError
from tilewright.core.limit import describe_limit, is_unbounded, limit_in_ms
from tilewright.core.outputs import Costly, check_outputs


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
    seed: shared.FirstSeed = 0,
    rules: options.RulesName = None,
    size: options.SizeText = None,
    spawn: options.SpawnName = None,
    stop_at: options.StopAt = None,
    level: options.Level = None,
    mode: options.ModeName = None,
    lines: options.Lines = None,
    opponent: options.OpponentText = None,
    opponent_pps: options.OpponentPace = None,
    pps: options.Pace = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    own_limit: Annotated[
        bool, typer.Option("--own-limit", help="Each player thinks as long as it does in solve.")
    ] = False,
    max_moves: options.MaxMoves = None,
    jobs: options.Jobs = None,
    cluster: shared.ClusterAddress = None,
    out: shared.JournalPath = None,
    plot: Annotated[
        Path | None,
        typer.Option("--plot", metavar="FILE", help="Draw the results as PNG, SVG or PDF."),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Compare players over many games on the same seeds.

    With no limit given, a move of 2048 gets 10,000 nodes, and a piece of Blocks depth 1, or
    where the bot plays, each player's own limit. Blocks is played under its research rules, on
    10x10, unless --rules, --mode or --pps says otherwise.
    """
    from tilewright.arena.games import Fixture, Standing, rounds, warm_up
    from tilewright.cli import standings as report
    from tilewright.cli.terminal import progress_bar
    from tilewright.render.plot import check_plot_path

    game = game_named(game_name)
    asked = RuleOptions(rules, size, spawn, stop_at, level, mode, lines, opponent, opponent_pps)
    is_usual = rules is None and mode is None and opponent is None and pps is None
    game_rules = game.rules(asked._replace(name=game.bench_preset) if is_usual else asked)
    contest, pace = game.contest(game_rules), game.pace(pps, game_rules)
    if games is None:
        choices = (*asked, players, weights, depth, nodes, time_ms, max_moves, cluster, out)
        is_bare = all(choice is None for choice in choices) and not own_limit
        games = contest.games_when_bare if is_bare else USUAL_GAMES
    limit = limit_in_ms(depth, nodes, time_ms)
    if own_limit and not is_unbounded(limit):
        raise InputError("give --own-limit, or a --depth, --nodes or --time-ms, but not both")
    former_limit = None
    if is_unbounded(limit) and not own_limit:
        limit, former_limit = contest.usual_limit, contest.first_usual_limit
    cap = game.move_cap(max_moves, game_rules)
    seeds = shared.seeds_from(seed, games)
    players = players or ["auto"]
    specs = [game.parse_player(player) for player in players]
    game.check_weights(weights, players, game_rules)
    if plot is not None:
        check_plot_path(plot)
    # Finding a user's module runs its package's code, which may print.
    with output.results():
        inputs = [weights, *(file for each in specs for file in each.input_files)]
        check_outputs(out, plot, inputs=inputs, may_replace=Costly.BENCHMARK)

    standings = [Standing(player) for player in players]
    first_games = [
        Fixture(player, seed, game_rules, limit, cap, shared.weights_of(spec, weights), pace)
        for player, spec in zip(players, specs, strict=True)
    ]
    cores = shared.cores_for(games * len(players), jobs, cluster)
    with (
        shared.journal_at(out, game.name, first_games, specs, seeds, former_limit) as journal,
        output.results() as stream,
        shared.runner_on(cluster, cores, first_games) as runner,
    ):
        known, keep = (journal.games, journal.keep) if journal else ({}, None)
        with shared.warming_up(cluster):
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
            shared.note_if_stopped(played, games)
            if played:
                span = f"seeds {seed} to {seed + played - 1}"
                title = output.printable(
                    f"{game.describe(game_rules)}, {describe_limit(limit)}, {span}"
                )
                report.write_results(
                    stream, contest, standings, title, seed, as_json=as_json, plot=plot
                )
