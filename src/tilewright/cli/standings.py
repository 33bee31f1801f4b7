"""How `bench` shows its progress and its results."""

from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from tilewright.arena.games import Standing, telling_milestones
from tilewright.arena.statistics import Tally, wilson_interval
from tilewright.cli import output
from tilewright.cli.games.descriptor import Contest
from tilewright.render.plot import Series, plot_comparison
from tilewright.render.text import table_text


def _write_json(stream: TextIO, contest: Contest, standings: Sequence[Standing], seed: int) -> None:
    for index, standing in enumerate(standings):
        moves, lead = standing.moves or 1, standing.lead
        paired = {"against": standings[0].player, "mean": lead.mean, "ci95": lead.ci95}
        output.write_json(
            stream,
            {
                "player": standing.player,
                "games": standing.scores.count,
                "seed": seed,
                f"mean_{contest.score}": standing.scores.mean,
                "ci95": standing.scores.ci95,
                **contest.own_keys(standing),
                "capped": standing.capped,
                f"mean_{contest.moves}": standing.moves / standing.scores.count,
                "mean_depth": standing.total_depth / moves,
                "mean_nodes": standing.nodes / moves,
                f"{contest.moves}_per_second": standing.moves_per_second,
                "paired_difference": paired if index and contest.is_by_score else None,
            },
        )


def _with_interval(tally: Tally, sign: str = "") -> str:
    return f"{tally.mean:{sign}z,.0f}" + ("" if tally.ci95 is None else f" +/- {tally.ci95:,.0f}")


def _percent(share: float) -> str:
    """Shows 0% and 100% only for none and all."""
    rounded = f"{share:.0%}"
    if rounded == "0%" and share > 0:
        return "<1%"
    return ">99%" if rounded == "100%" and share < 1 else rounded


def share_text(successes: int, games: int) -> str:
    low, high = wilson_interval(successes, games)
    return f"{_percent(successes / games)} ({100 * low:.0f}-{100 * high:.0f})"


def _score_row(contest: Contest, standing: Standing) -> list[str]:
    games = standing.scores.count
    return [
        output.printable(standing.player),
        f"{games:,}",
        _with_interval(standing.scores),
        share_text(contest.successes(standing), games),
        f"{standing.total_depth / (standing.moves or 1):.1f}",
        f"{standing.moves_per_second:,.0f}",
    ]


def _verdict(lead: Tally) -> str:
    if lead.ci95 is None or abs(lead.mean) <= lead.ci95:
        return "no clear difference"
    return "better" if lead.mean > 0 else "worse"


def _write_tables(
    stream: TextIO, contest: Contest, standings: Sequence[Standing], title: str
) -> None:
    names = [output.printable(standing.player) for standing in standings]
    milestones = telling_milestones(standings)[-contest.most_milestones :]
    heading = [
        "player",
        "games",
        f"mean {contest.score}",
        contest.success,
        "depth",
        f"{contest.moves}/s",
    ]
    tables = [[heading, *(_score_row(contest, standing) for standing in standings)]]
    if contest.is_by_score:
        tables.append(
            [["reached", *map(str, milestones)]]
            + [
                [name, *(_percent(standing.reach(each)) for each in milestones)]
                for name, standing in zip(names, standings, strict=True)
            ]
        )
    if own_table := contest.own_table(standings):
        tables.append(own_table)
    if len(standings) > 1 and contest.is_by_score:
        tables.append(
            [[f"against {names[0]}", "paired difference", ""]]
            + [
                [name, _with_interval(standing.lead, "+"), _verdict(standing.lead)]
                for name, standing in zip(names[1:], standings[1:], strict=True)
            ]
        )
    notes = ["Intervals are 95%. Speed is that of one core."] + [
        f"{name}: {standing.capped:,} of {standing.scores.count:,} games were capped."
        for name, standing in zip(names, standings, strict=True)
        if standing.capped
    ]
    print(title, *map(table_text, tables), "\n".join(notes), sep="\n\n", file=stream, flush=True)


def _write_plot(path: Path, contest: Contest, standings: Sequence[Standing], title: str) -> None:
    milestones = telling_milestones(standings)
    series = [
        Series(
            output.printable(standing.player),
            standing.scores.mean,
            standing.scores.ci95 or 0.0,
            {each: standing.reach(each) for each in milestones},
        )
        for standing in standings
    ]
    plot_comparison(path, title, series, contest.score, contest.milestone)


def write_results(
    stream: TextIO,
    contest: Contest,
    standings: Sequence[Standing],
    title: str,
    seed: int,
    *,
    as_json: bool,
    plot: Path | None,
) -> None:
    """The figures and the plot are each written even if the other cannot be."""
    try:
        if as_json:
            _write_json(stream, contest, standings, seed)
        else:
            _write_tables(stream, contest, standings, title)
    finally:
        if plot is not None:
            _write_plot(plot, contest, standings, title)
