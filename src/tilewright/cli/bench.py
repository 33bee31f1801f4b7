"""`tilewright bench`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tilewright.cli import options, output
from tilewright.core.errors import InputError, require_int
from tilewright.core.generator import MAX_SEED, require_seed
from tilewright.core.limit import describe_limit, is_unbounded, limit_in_ms


def bench(
    game_name: options.GameName = "2048",
    players: Annotated[
        list[str] | None,
        typer.Option(
            "--player", metavar="NAME", help=f"Repeat it to compare: {options.PLAYER_HELP}"
        ),
    ] = None,
    games: Annotated[int, typer.Option("--games", metavar="N", help="For each player.")] = 100,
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
    max_moves: options.MaxMoves = None,
    jobs: options.Jobs = None,
    plot: Annotated[
        Path | None,
        typer.Option("--plot", metavar="FILE", help="Draw the results as PNG, SVG or PDF."),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Compare players over many games on the same seeds.

    With no --depth, --nodes or --time-ms, a move of 2048 gets 10,000 nodes, and a piece of Blocks
    depth 1. Blocks is played under its research rules, on 10x10, unless --rules says otherwise.
    """
    from tilewright.arena.games import Fixture, Standing, open_arena
    from tilewright.cli import standings as report
    from tilewright.cli.contests import CONTESTS
    from tilewright.render.plot import check_plot_path

    contest = CONTESTS[game := options.game_from(game_name)]
    game_rules = options.RuleOptions(rules, size, spawn, stop_at, level).for_game(game, "research")
    limit = limit_in_ms(depth, nodes, time_ms)
    limit = contest.usual_limit if is_unbounded(limit) else limit
    cap = options.max_moves_from(max_moves, game_rules)
    seeds = range(require_seed(seed), seed + require_int("games", games, 1, MAX_SEED + 1))
    if seeds[-1] > MAX_SEED:
        raise InputError(f"{games:,} games from seed {seed} would pass the last seed, {MAX_SEED}")
    players = players or ["auto"]
    for player in players:
        contest.parse_player(player)
    if plot is not None:
        check_plot_path(plot)

    standings = [Standing(player) for player in players]
    openers = [Fixture(player, seed, game_rules, limit, cap) for player in players]
    arena = open_arena(contest.play_fixture, openers, games, options.jobs_from(jobs))
    with output.results() as stream, arena as rounds:
        try:
            with report.progress(games) as advance:
                for outcomes in rounds:
                    standings = [
                        standing.after(outcome, outcomes[0])
                        for standing, outcome in zip(standings, outcomes, strict=True)
                    ]
                    advance()
        finally:
            # After Ctrl-C or a player's failure, the games that were finished still count.
            played = standings[0].scores.count
            if played < games and (played or isinstance(sys.exception(), KeyboardInterrupt)):
                output.note(f"Stopped after {played:,} of {games:,} games.")
            if played:
                span = f"seeds {seed} to {seed + played - 1}"
                title = f"{contest.describe(game_rules)}, {describe_limit(limit)}, {span}"
                report.write_results(
                    stream, contest, standings, title, seed, as_json=as_json, plot=plot
                )
