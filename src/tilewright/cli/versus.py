"""`tilewright versus`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from tilewright.app.games.options import USUAL_GAMES, RuleOptions
from tilewright.cli import options, output
from tilewright.cli.bench import play_series
from tilewright.core.limit import limit_in_ms

if TYPE_CHECKING:
    from tilewright.arena.games import Standing


def versus(
    players: Annotated[
        list[str] | None,
        options.option(
            "--player", "NAME", f"Twice, or once to meet auto: {options.BLOCKS_PLAYERS}"
        ),
    ] = None,
    games: Annotated[int, options.option("--games", "N", "How many matches.")] = USUAL_GAMES,
    seed: options.FirstSeed = 0,
    rules: Annotated[str, options.option("--rules", "NAME", "versus, modern or lab.")] = "versus",
    size: options.SizeText = None,
    level: options.Level = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    max_moves: options.MaxMoves = None,
    jobs: options.Jobs = None,
    cluster: options.ClusterAddress = None,
    out: options.JournalPath = None,
    records: Annotated[
        Path | None, options.option("--records", "FOLDER", "Write each match's record here.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Play two players of Blocks against each other, with garbage."""
    from tilewright.app.series import SeriesOptions, Versus
    from tilewright.app.views.standings import versus_fields
    from tilewright.render.standings import versus_text

    def report(standings: list["Standing"], title: str) -> None:
        if as_json:
            for fields in versus_fields(series.players, standings[0], seed):
                output.write_json(stream, fields)
        else:
            print(versus_text(series.players, standings[0], title), file=stream, flush=True)

    limit = limit_in_ms(depth, nodes, time_ms)
    shared = SeriesOptions(players, games, seed, limit, max_moves, jobs, cluster, out)
    with output.results() as stream:
        series = Versus(RuleOptions(rules, size, level=level), shared, records=records)
        play_series(series, cluster, report)
