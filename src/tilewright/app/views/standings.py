"""The results of `bench` and `versus` as JSON, with an object for each player."""

from collections.abc import Iterator, Sequence

from tilewright.arena.blocks import POINTS, WINNING_PIECES, WINNING_TICKS, SideFigures
from tilewright.arena.games import Contest, Standing, powers_up_to
from tilewright.arena.statistics import Tally
from tilewright.blocks.figures import clears_under
from tilewright.blocks.modes import Mode, mode_of
from tilewright.blocks.rules import Rules
from tilewright.twenty48.rules import WINNING_TILE


def bench_fields(
    contest: Contest, standings: Sequence[Standing], seed: int
) -> Iterator[dict[str, object]]:
    for index, standing in enumerate(standings):
        moves, lead = standing.moves or 1, standing.lead
        paired = {"against": standings[0].player, "mean": lead.mean, "ci95": lead.ci95}
        yield {
            "player": standing.player,
            "games": standing.scores.count,
            "seed": seed,
            f"mean_{contest.score}": standing.scores.mean,
            "ci95": standing.scores.ci95,
            **contest.own_fields(standing),
            "capped": standing.capped,
            f"mean_{contest.moves}": standing.moves / standing.scores.count,
            "mean_depth": standing.total_depth / moves,
            "mean_nodes": standing.nodes / moves,
            f"{contest.moves}_per_second": standing.moves_per_second,
            "paired_difference": paired if index and contest.is_by_score else None,
        }


def twenty48_fields(standing: Standing) -> dict[str, object]:
    tiles = powers_up_to(max(*standing.milestones, WINNING_TILE))
    return {"reach": {str(tile): standing.reach(tile) for tile in tiles}, "wins": standing.wins}


def _mean_fields(name: str, tally: Tally) -> dict[str, object]:
    return {f"mean_{name}": tally.mean if tally.count else None, f"{name}_ci95": tally.ci95}


def blocks_fields(rules: Rules, standing: Standing) -> dict[str, object]:
    fields: dict[str, object] = {}
    if (attack := standing.rates.get("attack")) is not None:
        clears = {kind: standing.tally(kind).total for kind in clears_under(rules)}
        fields = {"attack_per_piece": attack.value, "attack_ci95": attack.ci95, "clears": clears}
    if mode_of(rules) is not Mode.MARATHON:
        fields |= {"wins": standing.wins} | _mean_fields("score", standing.tally(POINTS))
        fields |= _mean_fields("ticks", standing.tally(WINNING_TICKS))
        fields |= _mean_fields("pieces_to_win", standing.tally(WINNING_PIECES))
    return fields


def versus_fields(
    players: Sequence[str], duels: Standing, seed: int
) -> Iterator[dict[str, object]]:
    for side, player in enumerate(players):
        figures = vars(SideFigures(duels, side))
        yield {"player": player, "games": duels.scores.count, "seed": seed, **figures}
