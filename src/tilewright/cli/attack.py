"""The attack and the kinds of clear that `bench` shows for Blocks, where spins count."""

from collections.abc import Sequence

from tilewright.arena.blocks import CLEARS
from tilewright.arena.games import Standing
from tilewright.arena.statistics import Ratio
from tilewright.cli import output


def keys_of(standing: Standing) -> dict[str, object]:
    if (attack := standing.rates.get("attack")) is None:
        return {}
    clears = {kind: standing.rates.get(kind, Ratio()).tops.total for kind in CLEARS}
    return {"attack_per_piece": attack.value, "attack_ci95": attack.ci95, "clears": clears}


def _column(standing: Standing) -> list[str]:
    attack, *clears = (standing.rates.get(name, Ratio()) for name in ("attack", *CLEARS))
    interval = "" if attack.ci95 is None else f" +/- {attack.ci95:.3f}"
    return [
        output.printable(standing.player),
        "" if attack.value is None else f"{attack.value:.3f}{interval}",
        *("" if each.value is None else f"{1000 * each.value:.1f}" for each in clears),
    ]


def table_of(standings: Sequence[Standing]) -> list[list[str]]:
    if not any(standing.rates for standing in standings):
        return []
    kinds = (kind.replace("t_spin", "T-spin").replace("_", " ") for kind in CLEARS)
    labels = ["", "attack a piece", *(f"{kind}s in 1,000 pieces" for kind in kinds)]
    return [list(row) for row in zip(labels, *map(_column, standings), strict=True)]
