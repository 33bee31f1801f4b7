"""The results of `bench` and `versus` as tables of text."""

from collections.abc import Sequence

from tilewright.arena.blocks import POINTS, WINNING_PIECES, WINNING_TICKS, SideFigures
from tilewright.arena.games import Contest, Standing, telling_milestones
from tilewright.arena.statistics import Tally, wilson_interval
from tilewright.blocks.figures import clear_name, clears_under
from tilewright.blocks.modes import is_race
from tilewright.blocks.rules import Rules
from tilewright.render.text import printable, table_text


def _with_interval(tally: Tally, sign: str = "") -> str:
    return f"{tally.mean:{sign}z,.0f}" + ("" if tally.ci95 is None else f" +/- {tally.ci95:,.0f}")


def _percent(share: float) -> str:
    """Shows 0% and 100% only for none and all."""
    rounded = f"{share:.0%}"
    if rounded == "0%" and share > 0:
        return "<1%"
    return ">99%" if rounded == "100%" and share < 1 else rounded


def _share_text(successes: int, games: int) -> str:
    low, high = wilson_interval(successes, games)
    return f"{_percent(successes / games)} ({100 * low:.0f}-{100 * high:.0f})"


def _score_row(contest: Contest, standing: Standing) -> list[str]:
    games = standing.scores.count
    return [
        printable(standing.player),
        f"{games:,}",
        _with_interval(standing.scores),
        _share_text(standing.wins if contest.can_be_won else standing.capped, games),
        f"{standing.total_depth / (standing.moves or 1):.1f}",
        f"{standing.moves_per_second:,.0f}",
    ]


def _verdict(lead: Tally) -> str:
    if lead.ci95 is None or abs(lead.mean) <= lead.ci95:
        return "no clear difference"
    return "better" if lead.mean > 0 else "worse"


def bench_text(contest: Contest, standings: Sequence[Standing], title: str) -> str:
    names = [printable(standing.player) for standing in standings]
    milestones = telling_milestones(standings)[-contest.most_milestones :]
    score, speed = f"mean {contest.score}", f"{contest.moves}/s"
    heading = ["player", "games", score, "won" if contest.can_be_won else "capped", "depth", speed]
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
    return "\n\n".join([title, *map(table_text, tables), "\n".join(notes)])


def _mean_text(mean: float | None, ci95: float | None, digits: int, unit: float = 1) -> str:
    interval = "" if ci95 is None else f" +/- {ci95 / unit:,.{digits}f}"
    return "" if mean is None else f"{mean / unit:,.{digits}f}{interval}"


def _blocks_cells(rules: Rules, standing: Standing) -> dict[str, str]:
    """Returns one player's figures, by label."""
    cells, ticks, points = {}, standing.tally(WINNING_TICKS), standing.tally(POINTS)
    if is_race(rules):
        mean = ticks.mean if ticks.count else None
        cells["seconds to win"] = _mean_text(mean, ticks.ci95, 2, rules.ticks_a_second)
        pieces = standing.tally(WINNING_PIECES)
        cells["pieces to win"] = _mean_text(pieces.mean if pieces.count else None, pieces.ci95, 1)
    elif points.count:
        cells["score"] = _mean_text(points.mean, points.ci95, 0)
    if attack := standing.rates.get("attack"):
        cells["attack a piece"] = _mean_text(attack.value, attack.ci95, 3)
    return cells


def blocks_table(rules: Rules, standings: Sequence[Standing]) -> list[list[str]]:
    """Lists what Blocks has besides lines: a mode's result, attack, and the kinds of clear."""
    columns = [_blocks_cells(rules, standing) for standing in standings]
    for cells, standing in zip(columns, standings, strict=True):
        for kind in filter(standing.rates.__contains__, clears_under(rules)):
            rate = _mean_text(standing.rates[kind].value, None, 1, 0.001)
            cells[f"{clear_name(kind)}s in 1,000 pieces"] = rate
    labels = dict.fromkeys(label for cells in columns for label in cells)
    rows = [[label, *(cells.get(label, "") for cells in columns)] for label in labels]
    return [["", *(printable(each.player) for each in standings)], *rows] if rows else []


def _side_row(player: str, side: SideFigures, games: int) -> list[str]:
    return [
        printable(player),
        f"{side.wins:,}",
        _share_text(side.wins, games),
        f"{side.forfeits:,}",
        "" if side.attack_per_piece is None else f"{side.attack_per_piece:.2f}",
        f"{side.ms_per_piece:.1f}",
    ]


def versus_text(players: Sequence[str], duels: Standing, title: str) -> str:
    games, first = duels.scores.count, SideFigures(duels, 0)
    heading = ["player", "wins", "won", "forfeits", "attack a piece", "ms a piece"]
    rows = [_side_row(name, SideFigures(duels, n), games) for n, name in enumerate(players)]
    notes = (
        f"Draws: {first.draws:,} of {games:,}, with {duels.capped:,} capped. "
        f"Pieces a game: {first.mean_pieces:,.0f} each. Intervals are 95%."
    )
    return "\n\n".join([title, table_text([heading, *rows]), notes])
