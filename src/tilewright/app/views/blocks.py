"""Advice, reviews and games of Blocks, as JSON."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tilewright.blocks.autoplay import AnyGame
from tilewright.blocks.coach import Advice, Planned, Review, Verdict
from tilewright.blocks.coach.setup import fumen_if_it_fits
from tilewright.blocks.diagram import Diagram, diagram_of
from tilewright.blocks.field import Placement
from tilewright.blocks.figures import clears_under, figures_of
from tilewright.blocks.game import Game
from tilewright.blocks.imported import ImportedGame
from tilewright.blocks.modes import mode_of
from tilewright.blocks.scoring import kind_of
from tilewright.blocks.tetrio.summary import MatchSummary

if TYPE_CHECKING:
    from tilewright.blocks.perfect import Chance


def _placement_fields(placement: Placement) -> dict[str, object]:
    return placement._asdict() | {"piece": placement.piece.name, "cells": placement.cells}


def _plan_fields(plan: Sequence[Planned]) -> list[dict[str, object]]:
    return [
        _placement_fields(each.placement)
        | {"clear": kind_of(each.clear), "attack": each.clear.attack}
        | {"perfect_clear": each.clear.is_perfect}
        for each in plan
    ]


def _position_fields(diagram: Diagram) -> dict[str, object]:
    start = diagram.start
    return {
        **{name: start.to_document()[name] for name in ("field", "queue", "hold")},
        **{name: getattr(start, name) for name in ("combo", "back_to_back", "garbage")},
        "chain": start.chain,
        "fumen": fumen_if_it_fits(diagram),
    }


def advice_fields(advice: Advice) -> dict[str, object]:
    diagram, analysis = advice.diagram, advice.analysis
    ranked = sorted(analysis.items(), key=lambda each: -each[1])
    return {
        **_position_fields(diagram),
        "comment": diagram.comment,
        "cleared_rows": diagram.cleared,
        "best": None if advice.best is None else _placement_fields(advice.best),
        "plan": _plan_fields(advice.plan),
        "placements": [_placement_fields(each) | {"value": value} for each, value in ranked],
        "depth": analysis.depth,
        "nodes": analysis.nodes,
    }


def _figure_fields(game: Game) -> dict[str, object]:
    counts = {name: getattr(game, name) for name in ("ticks", "won", "attack")}
    clears = {kind: game.clears[kind] for kind in clears_under(game.rules)}
    return {"mode": mode_of(game.rules), **counts, **figures_of(game), "clears": clears}


def game_fields(game: AnyGame) -> dict[str, object]:
    counts = {name: getattr(game, name) for name in ("score", "lines", "level", "pieces")}
    of_research = {"ticks": 0, "won": False}
    return counts | (_figure_fields(game) if isinstance(game, Game) else of_research)


def _verdict_fields(verdict: Verdict) -> dict[str, object]:
    return {
        "move": verdict.turn + 1,
        "played": _placement_fields(verdict.played),
        "best": _placement_fields(verdict.best),
        **{name: getattr(verdict, name) for name in ("cost", "share", "grade", "reason")},
    }


def _fault_fields(verdict: Verdict) -> dict[str, object]:
    assert verdict.fault is not None
    used, shorter = ([*map(str, strokes)] for strokes in verdict.fault)
    return {
        "move": verdict.turn + 1,
        "piece": verdict.played.piece.name,
        "keys": used,
        "shorter": shorter,
    }


def review_fields(review: Review, seconds: float) -> dict[str, object]:
    game = review.timeline.game
    mistakes = [
        _verdict_fields(each)
        | {"plan": _plan_fields(each.plan)}
        | _position_fields(diagram_of(review.position_before(each.turn)))
        for each in review.mistakes
    ]
    return {
        **{name: getattr(game, name) for name in ("score", "lines", "pieces")},
        **_figure_fields(game),
        "source": game.source._asdict() if isinstance(game, ImportedGame) else None,
        "keys_are_inferred": game.keystrokes.is_inferred,
        "aim": review.aim,
        "cost_unit": review.unit,
        "accuracy": review.accuracy,
        "habits": [
            {
                "reason": each.reason,
                "share": each.share,
                "moves": [m.turn + 1 for m in each.mistakes],
            }
            for each in review.habits
        ],
        "mistakes": mistakes,
        "finesse_faults": [*map(_fault_fields, review.faults)],
        "placements": [*map(_verdict_fields, review.verdicts)],
        "seconds": round(seconds, 3),
    }


def match_fields(summary: MatchSummary) -> dict[str, object]:
    players = [
        {"player": each.name, "wins": each.wins, "rounds": len(each.games)}
        | {name: each.total(name) for name in ("pieces", "lines", "attack")}
        | each.rates
        | {"clears": dict(each.clears)}
        for each in summary.players
    ]
    rounds = [
        [
            {"player": side.player, "won": side.has_won, "error": side.error and str(side.error)}
            | (game_fields(side.game) if side.game else {})
            for side in sides
        ]
        for sides in summary.rounds
    ]
    return {"players": players, "rounds": rounds}


def chance_fields(chance: "Chance", most_failures: int | None) -> dict[str, object]:
    counts = {name: getattr(chance, name) for name in ("solved", "queues", "share", "lines")}
    return counts | {"failures": chance.failures(most_failures)}


def solutions_fields(
    plans: Sequence[Sequence[Planned]], fumen: str | None, has_more: bool
) -> dict[str, object]:
    solutions = [*map(_plan_fields, plans)]
    counts = {"solved": int(bool(plans)), "queues": 1}
    return counts | {"solutions": solutions, "has_more": has_more, "fumen": fumen}
