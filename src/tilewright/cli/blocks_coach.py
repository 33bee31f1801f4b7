"""`hint` and `review`, for Blocks."""

import collections
from collections.abc import Sequence
from typing import TextIO

from tilewright.blocks.coach.advice import (
    Advice,
    Planned,
    clear_kind,
    marked_rows,
    placement_text,
    plan_marks,
)
from tilewright.blocks.coach.findings import Review, Verdict
from tilewright.blocks.diagram import Diagram, diagram_of
from tilewright.blocks.field import Placement
from tilewright.blocks.figures import CLEARS, clear_counts, clear_name, figure_texts, figures_of
from tilewright.blocks.finesse import strokes_text
from tilewright.blocks.fumen import fumen_of_diagram
from tilewright.blocks.game import Game
from tilewright.blocks.modes import describe, mode_of
from tilewright.blocks.start import Start, letters_of
from tilewright.blocks.timeline import Timeline
from tilewright.cli import output
from tilewright.core.errors import InputError


def _placement_fields(placement: Placement) -> dict[str, object]:
    return placement._asdict() | {"piece": placement.piece.name, "cells": placement.cells}


def _plan_fields(plan: Sequence[Planned]) -> list[dict[str, object]]:
    return [
        _placement_fields(each.placement)
        | {"clear": clear_kind(each.clear), "attack": each.clear.attack}
        for each in plan
    ]


def _fumen_if_it_fits(diagram: Diagram) -> str | None:
    try:
        return fumen_of_diagram(diagram)
    except InputError:
        return None


def _position_fields(diagram: Diagram) -> dict[str, object]:
    start = diagram.start
    return {
        **{name: start.to_document()[name] for name in ("field", "queue", "hold")},
        **{name: getattr(start, name) for name in ("combo", "back_to_back", "garbage")},
        "fumen": _fumen_if_it_fits(diagram),
    }


def _pieces_text(start: Start) -> str:
    parts = {
        f"Queue {letters_of(*start.queue)}": True,
        f"hold {letters_of(start.held)}": start.held is not None,
        "the hold is used": start.has_held,
        f"combo {start.combo:,}": start.combo,
        "back-to-back": start.back_to_back,
        f"waiting garbage {start.garbage:,}": start.garbage,
    }
    return ", ".join(part for part, applies in parts.items() if applies)


def _plan_lines(plan: Sequence[Planned]) -> list[str]:
    kinds = (clear_kind(each.clear) for each in plan)
    return [
        f"{number}. {placement_text(each.placement)}"
        + (f": {clear_name(kind)}" if kind else "")
        + (", a perfect clear" if each.clear.is_perfect else "")
        for number, (each, kind) in enumerate(zip(plan, kinds, strict=True), 1)
    ]


def write_hint(stream: TextIO, advice: Advice, as_json: bool) -> None:
    state, diagram, analysis, plan = advice.state, advice.diagram, advice.analysis, advice.plan
    start = diagram.start
    if as_json:
        ranked = sorted(analysis.items(), key=lambda each: -each[1])
        fields = {
            "best": _placement_fields(plan[0].placement) if plan else None,
            "plan": _plan_fields(plan),
            "placements": [_placement_fields(each) | {"value": value} for each, value in ranked],
            "depth": analysis.depth,
            "nodes": analysis.nodes,
        }
        as_read = {"comment": diagram.comment, "cleared_rows": diagram.cleared}
        output.write_json(stream, _position_fields(diagram) | as_read | fields)
        return
    lines = [*map(output.printable, diagram.notes)]
    lines += [_pieces_text(start), *marked_rows(start.rows, state.rules.width, plan_marks(plan))]
    lines += _plan_lines(plan) or ["The game is over: the piece has no room."]
    print(*lines, *filter(None, [_fumen_if_it_fits(diagram)]), sep="\n", file=stream, flush=True)


def game_fields(game: Game) -> dict[str, object]:
    counts = {name: getattr(game, name) for name in ("ticks", "won", "attack")}
    clears = {kind: game.clears[kind] for kind in CLEARS}
    return {"mode": mode_of(game.rules), **counts, **figures_of(game), "clears": clears}


def figure_lines(game: Game) -> list[str]:
    figures = ", ".join(
        f"{label} {text}" for label, text in figure_texts(game).items() if text != "-"
    )
    clears = ", ".join(f"{name} {count:,}" for name, count in clear_counts(game).items())
    return [figures.capitalize(), *([f"Clears: {clears}"] if clears else [])]


def _verdict_fields(verdict: Verdict) -> dict[str, object]:
    return {
        "move": verdict.turn + 1,
        "played": _placement_fields(verdict.played),
        "best": _placement_fields(verdict.best),
        **{name: getattr(verdict, name) for name in ("cost", "share", "grade")},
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


def review_fields(timeline: Timeline, review: Review) -> dict[str, object]:
    game = timeline.game
    mistakes = [
        _verdict_fields(each)
        | {"plan": _plan_fields(each.plan)}
        | _position_fields(diagram_of(timeline.at(each.turn)))
        for each in review.mistakes
    ]
    return {
        **{name: getattr(game, name) for name in ("score", "lines", "pieces")},
        **game_fields(game),
        "keys_are_inferred": game.keystrokes.is_inferred,
        "aim": review.aim,
        "cost_unit": review.unit,
        "accuracy": review.accuracy,
        "mistakes": mistakes,
        "finesse_faults": [*map(_fault_fields, review.faults)],
        "placements": [*map(_verdict_fields, review.verdicts)],
    }


def review_title(game: Game) -> str:
    figures = f"{game.pieces:,} pieces, {game.lines:,} lines, score {game.score:,}"
    return output.printable(f"{describe(game.rules)}: {figures}{', won' if game.won else ''}")


def _mistake_text(timeline: Timeline, review: Review, verdict: Verdict) -> str:
    diagram, width = diagram_of(timeline.at(verdict.turn)), timeline.rules.width
    played = dict.fromkeys(verdict.played.cells, verdict.played.piece.name)
    left, right = (
        marked_rows(diagram.start.rows, width, marks)
        for marks in (played, plan_marks(verdict.plan))
    )
    height = max(len(left), len(right))
    fields = zip(
        *(["." * width] * (height - len(rows)) + rows for rows in (left, right)), strict=True
    )
    column = max(width, len("played")) + 3
    return "\n".join(
        [
            f"Piece {verdict.turn + 1:,}, a {verdict.grade}: {placement_text(verdict.played)}.",
            f"{review.cost_text(verdict)}. {_pieces_text(diagram.start)}.",
            *(f"{own:{column}}{other}" for own, other in [("played", "better"), *fields]),
            *_plan_lines(verdict.plan),
        ]
    )


def _faults_text(review: Review, top: int) -> str:
    """The commonest first, since those are habits."""
    turns = collections.defaultdict(list)
    for each in review.faults:
        turns[each.played.piece, each.fault].append(each.turn + 1)
    lines = ["Finesse faults:"]
    for (piece, fault), found in sorted(turns.items(), key=lambda each: -len(each[1]))[:top]:
        assert fault is not None
        more = f" and {len(found) - 1:,} more" if len(found) > 1 else ""
        lines.append(
            f"Piece {found[0]:,}{more}, {piece.name}: {strokes_text(fault.used)}. "
            f"Shorter: {strokes_text(fault.shorter)}."
        )
    rest = [f"--top {len(turns)} shows every kind."] if len(turns) > top else []
    return "\n".join(lines + rest)


def review_parts(timeline: Timeline, review: Review, top: int) -> list[str]:
    """What follows the accuracy."""
    parts = [_mistake_text(timeline, review, each) for each in review.mistakes[:top]]
    if top and (more := len(review.mistakes) - top) > 0:
        parts.append(f"--top {top + more} shows the other {more:,}.")
    return [*parts, _faults_text(review, top)] if top and review.faults else parts
