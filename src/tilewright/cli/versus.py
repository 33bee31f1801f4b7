"""`tilewright versus`."""

import collections
import functools
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

from tilewright.cli import contest, options, output
from tilewright.cli.games import game_named
from tilewright.cli.games.descriptor import USUAL_GAMES, RuleOptions
from tilewright.core.errors import InputError
from tilewright.core.limit import describe_limit, limit_in_ms
from tilewright.core.outputs import Costly, check_outputs
from tilewright.render.text import table_text

if TYPE_CHECKING:
    from tilewright.arena.games import Fixture, Outcome
    from tilewright.arena.journal import Journal
    from tilewright.arena.match_records import MatchRecords

_note_once = functools.cache(output.note)


def _keep(
    journal: "Journal | None", records: "MatchRecords | None", fixture: "Fixture", duel: Any
) -> None:
    for reason in duel.forfeits:
        _note_once(f"Forfeit: {reason}.")
    # The journal begins before the first record, so that a rerun knows that record for its own.
    if journal is not None:
        journal.begin()
    if records is not None:
        records.keep(fixture.seed, duel.record)
    if journal is not None:
        journal.keep(fixture, duel)


def _figures(side: int, totals: collections.Counter[str], games: int) -> dict[str, Any]:
    from tilewright.arena.blocks import DUEL_COUNTS, side_count
    from tilewright.arena.statistics import wilson_interval

    wins, forfeits, attack, pieces, time = (totals[side_count(side, name)] for name in DUEL_COUNTS)
    losses = totals[side_count(1 - side, "wins")]
    return {
        "wins": wins,
        "losses": losses,
        "draws": games - wins - losses,
        "forfeits": forfeits,
        "win_rate": wins / games,
        "win_interval": wilson_interval(wins, games),
        "attack_per_piece": attack / pieces if pieces else None,
        "mean_pieces": pieces / games,
        "ms_per_piece": time / 1000 / (pieces + forfeits),
    }


def _row(player: str, figures: dict[str, Any]) -> list[str]:
    from tilewright.cli.standings import share_text

    attack, games = (
        figures["attack_per_piece"],
        sum(figures[each] for each in ("wins", "losses", "draws")),
    )
    return [
        output.printable(player),
        f"{figures['wins']:,}",
        share_text(figures["wins"], games),
        f"{figures['forfeits']:,}",
        "" if attack is None else f"{attack:.2f}",
        f"{figures['ms_per_piece']:.1f}",
    ]


def _report(
    stream: TextIO, first: "Fixture", totals: collections.Counter[str], games: int, as_json: bool
) -> None:
    sides = [(each.player, _figures(side, totals, games)) for side, each in enumerate(first.sides)]
    if as_json:
        for player, figures in sides:
            output.write_json(
                stream, {"player": player, "games": games, "seed": first.seed} | figures
            )
        return
    span, figures = f"seeds {first.seed} to {first.seed + games - 1}", sides[0][1]
    title = f"{game_named('blocks').describe(first.rules)}, {describe_limit(first.limit)}, {span}"
    heading = ["player", "wins", "won", "forfeits", "attack a piece", "ms a piece"]
    notes = (
        f"Draws: {figures['draws']:,} of {games:,}, of which {totals['capped']:,} were capped. "
        f"Pieces a game: {figures['mean_pieces']:,.0f} each. Intervals are 95%."
    )
    table = table_text([heading, *(_row(*side) for side in sides)])
    print(title, table, notes, sep="\n\n", file=stream, flush=True)


def versus(
    players: Annotated[
        list[str] | None,
        options.option(
            "--player", "NAME", f"Twice, or once to meet auto: {options.BLOCKS_PLAYERS}"
        ),
    ] = None,
    games: Annotated[int, options.option("--games", "N", "How many matches.")] = USUAL_GAMES,
    seed: contest.FirstSeed = 0,
    rules: Annotated[str, options.option("--rules", "NAME", "versus, modern or lab.")] = "versus",
    size: options.SizeText = None,
    level: options.Level = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    max_moves: options.MaxMoves = None,
    jobs: options.Jobs = None,
    cluster: contest.ClusterAddress = None,
    out: contest.JournalPath = None,
    records: Annotated[
        Path | None, options.option("--records", "FOLDER", "Write each match's record here.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Play two players of Blocks against each other, with garbage."""
    from tilewright.arena.blocks import play_duel
    from tilewright.arena.games import Fixture, rounds, warm_up
    from tilewright.arena.match_records import MatchRecords
    from tilewright.cli.terminal import progress_bar

    game, names = game_named("blocks"), [*(players or ()), "auto", "auto"]
    if len(names) > 4:
        raise InputError(f"versus takes two players, not {len(names) - 2}")
    game_rules = game.rules(RuleOptions(rules, size, level=level))
    limit, cap = limit_in_ms(depth, nodes, time_ms), game.move_cap(max_moves, game_rules)
    seeds, specs = contest.seeds_from(seed, games), [*map(game.parse_player, names[:2])]
    with output.results():
        inputs = [file for each in specs for file in each.input_files]
        check_outputs(out, inputs=inputs, may_replace=Costly.BENCHMARK)
    first, second = (
        Fixture(name, seed, game_rules, limit, cap, contest.weights_of(spec, None))
        for name, spec in zip(names, specs, strict=False)
    )
    first, cores = replace(first, opponent=second), contest.cores_for(games, jobs, cluster)
    totals: collections.Counter[str] = collections.Counter()
    played = 0
    with (
        contest.journal_at(out, "versus", [first], specs, seeds) as journal,
        output.results() as stream,
        contest.runner_on(cluster, cores, [first]) as runner,
    ):
        known: dict[tuple[str, int], Outcome] = journal.games if journal else {}
        folder = None if records is None else MatchRecords(records, first, output.note)
        if folder is not None:
            is_resumed = journal is not None and journal.is_resumed
            folder.require_room(seeds, {seed for _, seed in known}, is_resumed=is_resumed)
        keep = functools.partial(_keep, journal, folder)
        with contest.warming_up(cluster):
            warm_up(runner, play_duel, [first])
        try:
            with progress_bar("games", games) as show:
                for (duel,) in rounds(runner, play_duel, [first], games, known, keep):
                    counts = collections.Counter({**duel.counts, "capped": int(duel.capped)})
                    totals, played = totals + counts, played + 1
                    show(played)
        finally:
            contest.note_if_stopped(played, games)
            if played:
                _report(stream, first, totals, played, as_json)
