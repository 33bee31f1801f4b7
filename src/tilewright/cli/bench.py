"""`tilewright bench`."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tilewright.app.games import game_named
from tilewright.app.games.options import RuleOptions
from tilewright.cli import options, output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.core.limit import limit_in_ms
from tilewright.core.outputs import Costly, check_outputs
from tilewright.render.plot import check_plot_path, plot_comparison
from tilewright.render.text import printable

if TYPE_CHECKING:
    from tilewright.app.series import Series
    from tilewright.arena.games import Standing


def play_series(
    series: "Series", cluster: str | None, report: Callable[[list["Standing"], str], None]
) -> None:
    """Plays it under a bar of progress, and hands the standings and their title to `report`."""
    from tilewright.cli.terminal import progress_bar

    # Until the first game, Ctrl-C has nothing to wait for but the removal of a cluster's files.
    while_warming_up = abandoned_on_interrupt if cluster is None else nullcontext
    games, standings = len(series.seeds), []
    with series.playing(output.note, while_warming_up) as rounds:
        try:
            with progress_bar("games", games) as show:
                for standings in rounds:
                    show(standings[0].scores.count)
        finally:
            # After Ctrl-C or a player's failure, the games that were finished still count.
            played = standings[0].scores.count if standings else 0
            if played < games and (played or isinstance(sys.exception(), KeyboardInterrupt)):
                output.note(f"Stopped after {played:,} of {games:,} games.")
            if played:
                report(standings, printable(series.title(played)))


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
    seed: options.FirstSeed = 0,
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
    cluster: options.ClusterAddress = None,
    out: options.JournalPath = None,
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
    from tilewright.app.series import Bench, SeriesOptions
    from tilewright.app.views.standings import bench_fields
    from tilewright.render.standings import bench_text

    def report(standings: list["Standing"], title: str) -> None:
        """Writes the figures and the plot, each even if the other cannot be written."""
        try:
            if as_json:
                for fields in bench_fields(series.contest, standings, seed):
                    output.write_json(stream, fields)
            else:
                print(bench_text(series.contest, standings, title), file=stream, flush=True)
        finally:
            if plot is not None:
                plot_comparison(plot, title, series.contest, standings)

    game, limit = game_named(game_name), limit_in_ms(depth, nodes, time_ms)
    asked = RuleOptions(rules, size, spawn, stop_at, level, mode, lines, opponent, opponent_pps)
    shared = SeriesOptions(players or None, games, seed, limit, max_moves, jobs, cluster, out)
    with output.results() as stream:
        series = Bench(game, asked, shared, weights=weights, pps=pps, own_limit=own_limit)
        if plot is not None:
            check_plot_path(plot)
            check_outputs(out, plot, inputs=series.input_files, may_replace=Costly.BENCHMARK)
        play_series(series, cluster, report)
