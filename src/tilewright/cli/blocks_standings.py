"""What `bench` shows for Blocks besides lines: attack, the kinds of clear, and a mode's result."""

from collections.abc import Sequence

from tilewright.arena.blocks import POINTS, WINNING_TICKS
from tilewright.arena.games import Standing
from tilewright.arena.statistics import Ratio, Tally
from tilewright.blocks.figures import CLEARS, clear_name
from tilewright.blocks.modes import Mode, is_race, mode_of
from tilewright.blocks.rules import Rules
from tilewright.cli import output


def _tally(standing: Standing, name: str) -> Tally:
    return standing.rates.get(name, Ratio()).tops


def _mean_keys(name: str, tally: Tally) -> dict[str, object]:
    return {f"mean_{name}": tally.mean if tally.count else None, f"{name}_ci95": tally.ci95}


def keys_of(rules: Rules, standing: Standing) -> dict[str, object]:
    keys: dict[str, object] = {}
    if (attack := standing.rates.get("attack")) is not None:
        clears = {kind: _tally(standing, kind).total for kind in CLEARS}
        keys = {"attack_per_piece": attack.value, "attack_ci95": attack.ci95, "clears": clears}
    if mode_of(rules) is not Mode.MARATHON:
        keys |= {"wins": standing.wins} | _mean_keys("score", _tally(standing, POINTS))
        keys |= _mean_keys("ticks", _tally(standing, WINNING_TICKS))
    return keys


def _mean_text(mean: float | None, ci95: float | None, digits: int, unit: float = 1) -> str:
    interval = "" if ci95 is None else f" +/- {ci95 / unit:,.{digits}f}"
    return "" if mean is None else f"{mean / unit:,.{digits}f}{interval}"


def _cells(rules: Rules, standing: Standing) -> dict[str, str]:
    """By label."""
    cells, ticks, points = {}, _tally(standing, WINNING_TICKS), _tally(standing, POINTS)
    if is_race(rules):
        mean = ticks.mean if ticks.count else None
        cells["seconds to win"] = _mean_text(mean, ticks.ci95, 2, rules.ticks_a_second)
    elif points.count:
        cells["score"] = _mean_text(points.mean, points.ci95, 0)
    if attack := standing.rates.get("attack"):
        cells["attack a piece"] = _mean_text(attack.value, attack.ci95, 3)
    return cells


def table_of(rules: Rules, standings: Sequence[Standing]) -> list[list[str]]:
    columns = [_cells(rules, standing) for standing in standings]
    for cells, standing in zip(columns, standings, strict=True):
        for kind in filter(standing.rates.__contains__, CLEARS):
            rate = _mean_text(standing.rates[kind].value, None, 1, 0.001)
            cells[f"{clear_name(kind)}s in 1,000 pieces"] = rate
    labels = dict.fromkeys(label for cells in columns for label in cells)
    rows = [[label, *(cells.get(label, "") for cells in columns)] for label in labels]
    return [["", *(output.printable(each.player) for each in standings)], *rows] if rows else []
