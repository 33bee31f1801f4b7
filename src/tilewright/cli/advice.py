"""A player's advice on one board, as `hint` and `hint --follow` show it."""

import textwrap

from tilewright.core.player import ValueKind
from tilewright.render.text import bar_lengths, chance_text, table_text
from tilewright.twenty48.advice import Advice
from tilewright.twenty48.board import has_stopped
from tilewright.twenty48.rules import Move

_BAR_WIDTH = 20
_TEXT_WIDTH = 80


def _headline(advice: Advice) -> str:
    analysis, rules = advice.analysis, advice.rules
    if advice.best is None:
        has_won = has_stopped(advice.board, rules)
        return f"The game is over: {f'{rules.stop_at} is made' if has_won else 'no move is left'}."
    effort = "exact, " if analysis.exact else f"depth {analysis.depth}, " if analysis.depth else ""
    aim = f" for {advice.goal}" if advice.plays_for_goal else ""
    return f"Best move{aim}: {advice.best.name.lower()} ({effort}{advice.seconds:.2g} s)"


def _value_columns(advice: Advice) -> dict[str, dict[Move, str]]:
    analysis = advice.analysis
    top = max(analysis.values())
    if analysis.kind is ValueKind.CHANCE:
        title = f"chance of {advice.rules.stop_at}" if analysis.exact else "chance"
        return {title: {move: chance_text(value) for move, value in analysis.items()}}
    is_score = analysis.kind is ValueKind.POINTS
    style = ",.0f" if is_score and not analysis.exact else ",.2f" if is_score else ",.1f"
    return {
        "expected further score" if is_score else "value": {
            move: f"{value:{style}}" for move, value in analysis.items()
        },
        "behind": {move: f"{top - value:{style}}" for move, value in analysis.items()},
    }


def _remark(advice: Advice) -> str:
    chances = advice.chances
    if chances is None or chances.formation is None:
        is_missed = advice.has_own_goal and not advice.goal_chances
        return f"No table knows the chance of {advice.goal} here." if is_missed else ""
    kept = f"the {chances.formation.large_count} large tiles keep their formation"
    remark = f"The chances assume that {kept} until the next {chances.tile} is made"
    if chances.merges_to == advice.goal:
        remark += ", and that they then all merge"
    if len(chances.by_move) < len(advice.analysis):
        remark += ". A move with none breaks the formation, or leads where the table does not go"
    return f"{remark}."


def advice_text(advice: Advice) -> str:
    analysis, chances = advice.analysis, advice.chances
    if advice.best is None:
        return _headline(advice)
    columns = _value_columns(advice)
    if chances is not None:
        tile = advice.goal if chances.are_of(advice.goal) else chances.tile
        another = "another " if chances.formation and tile <= advice.board.max_tile else ""
        columns[f"chance of {another}{tile}"] = {
            move: chance_text(chance) for move, chance in chances.by_move.items()
        }
    bars = bar_lengths(advice.goal_chances if advice.plays_for_goal else analysis)
    table = [["move", *columns, ""]]
    for move in sorted(
        Move, key=lambda m: (m is not advice.best, m not in analysis, -bars.get(m, 0))
    ):
        cells = [column.get(move, "") for column in columns.values()]
        bar = ("#" * round(_BAR_WIDTH * bars.get(move, 0))).ljust(_BAR_WIDTH)
        table.append([move.name.lower(), cells[0] or "illegal", *cells[1:], bar])
    remark = textwrap.wrap(_remark(advice), _TEXT_WIDTH)
    return "\n".join([_headline(advice), table_text(table), *remark])


def advice_fields(advice: Advice) -> dict[str, object]:
    analysis, chances = advice.analysis, advice.goal_chances
    return {
        "board": advice.board.rows,
        "best": None if advice.best is None else advice.best.name.lower(),
        "moves": {move.name.lower(): analysis.get(move) for move in Move},
        "values_are_scores": analysis.kind is ValueKind.POINTS,
        "goal": advice.goal,
        "chances": {move.name.lower(): chances.get(move) for move in Move},
        "exact": bool(chances),
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "seconds": round(advice.seconds, 6),
    }
