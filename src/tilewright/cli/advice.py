"""The coach's advice on one board, as `hint` and `hint --follow` show it."""

import textwrap

from tilewright.core.player import ValueKind
from tilewright.render.chances import figures_of, goal_text, title_of
from tilewright.render.text import chance_text, table_text
from tilewright.twenty48.board import has_stopped
from tilewright.twenty48.coach.advice import Advice
from tilewright.twenty48.coach.chances import Chances
from tilewright.twenty48.rules import Move

_BAR_WIDTH = 20
_TEXT_WIDTH = 80


def _headline(advice: Advice) -> str:
    analysis, rules = advice.analysis, advice.rules
    if advice.best is None:
        has_won = has_stopped(advice.board, rules)
        return f"The game is over: {f'{rules.stop_at} is made' if has_won else 'no move is left'}."
    effort = "exact, " if analysis.exact else f"depth {analysis.depth}, " if analysis.depth else ""
    aim = f" for {goal_text(advice.chances.goal)}" if advice.plays_for_goal else ""
    return f"Best move{aim}: {advice.best.name.lower()} ({effort}{advice.seconds:.2g} s)"


def _columns(advice: Advice) -> dict[str, dict[Move, str]]:
    analysis, chances, table = advice.analysis, advice.chances, advice.chances.table
    columns = {title_of(chances, advice.board): figures_of(chances, "+/-")}
    if table is not None and not table.are_of(chances.goal):
        by_move = {move: chance_text(chance) for move, chance in table.by_move.items()}
        columns[f"of another {table.tile}"] = by_move
    if analysis.kind is ValueKind.CHANCE and advice.rules.stop_at != chances.goal:
        title = f"of {advice.rules.stop_at}" if analysis.exact else "player's chance"
        columns[title] = {move: chance_text(value) for move, value in analysis.items()}
    elif analysis.kind is ValueKind.POINTS and analysis.exact:
        columns["expected further score"] = {m: f"{value:,.2f}" for m, value in analysis.items()}
    elif analysis.kind is ValueKind.POINTS and chances.is_all_but_sure:
        rounded = {move: float(f"{value:.3g}") for move, value in analysis.items()}
        columns["further score"] = {m: f"about {value:,.0f}" for m, value in rounded.items()}
    return columns


def _remark(advice: Advice) -> str:
    chances, table, remarks = advice.chances, advice.chances.table, []
    if table is not None and table.formation is not None:
        kept = f"the {table.formation.large_count} large tiles keep their formation"
        merge = ", and that they then all merge" if table.merges_to == chances.goal else ""
        remarks += [f"Exact chances assume that {kept} until the next {table.tile} is made{merge}."]
    elif chances.goal <= advice.board.max_tile:
        remarks += [f"{goal_text(chances.goal)} is made already."]
    if not all(each.is_exact for each in chances.by_move.values()):
        mark = "about or under" if chances.is_all_but_sure else "+/-"
        remarks += [f"A figure with {mark} is an estimate."]
    return " ".join(remarks)


def advice_text(advice: Advice) -> str:
    if advice.best is None:
        return _headline(advice)
    columns = _columns(advice)
    chances = {move: each.value for move, each in advice.chances.by_move.items()}

    def place(move: Move) -> tuple[bool, float, float]:
        return move is advice.best, chances.get(move, -1), advice.analysis.get(move, 0)

    table = [["move", *columns, ""]]
    for move in sorted(Move, key=place, reverse=True):
        cells = [column.get(move, "") for column in columns.values()]
        bar = ("#" * round(_BAR_WIDTH * chances.get(move, 0))).ljust(_BAR_WIDTH)
        table.append([move.name.lower(), cells[0] or "illegal", *cells[1:], bar])
    remark = textwrap.wrap(_remark(advice), _TEXT_WIDTH)
    return "\n".join([_headline(advice), table_text(table), *remark])


def chance_fields(chances: Chances) -> dict[str, object]:
    by_name = {move.name.lower(): chances.by_move.get(move) for move in Move}
    return {
        "goal": chances.goal,
        "chances": {name: each and each.value for name, each in by_name.items()},
        "uncertainties": {name: each and each.uncertainty for name, each in by_name.items()},
        "exact": chances.is_exact,
    }


def advice_fields(advice: Advice) -> dict[str, object]:
    analysis = advice.analysis
    return {
        "board": advice.board.rows,
        "best": None if advice.best is None else advice.best.name.lower(),
        "moves": {move.name.lower(): analysis.get(move) for move in Move},
        "values_are_scores": analysis.kind is ValueKind.POINTS,
        **chance_fields(advice.chances),
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "seconds": round(advice.seconds, 6),
    }
