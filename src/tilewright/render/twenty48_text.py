"""2048 as the terminal shows it: advice, and an AI's game."""

import textwrap
from collections.abc import Mapping

from tilewright.core.player import Analysis, ValueKind
from tilewright.render.chances import (
    aim_of,
    figures_of,
    goal_text,
    level_text,
    reasons_text,
    title_of,
)
from tilewright.render.text import (
    TEXT_WIDTH,
    board_text,
    chance_text,
    compact,
    significant_text,
    table_text,
)
from tilewright.render.twenty48_review import review_text
from tilewright.twenty48.board import Board, has_stopped
from tilewright.twenty48.coach import Advice
from tilewright.twenty48.coach.following import COLUMNS
from tilewright.twenty48.coach.verdicts import by_chance
from tilewright.twenty48.game import Game
from tilewright.twenty48.levels.ladder import Level, has_levels
from tilewright.twenty48.rules import Move, goal_of

_BAR_WIDTH = 20


__all__ = [
    "advice_text",
    "ending_text",
    "following_text",
    "position_lines",
    "review_text",
    "status_text",
]


def _headline(advice: Advice) -> str:
    analysis, rules = advice.analysis, advice.rules
    if advice.best is None:
        has_won = has_stopped(advice.board, rules)
        return f"The game is over: {f'{rules.stop_at} is made' if has_won else 'no move is left'}."
    effort = "exact, " if analysis.exact else f"depth {analysis.depth}, " if analysis.depth else ""
    aim = f" for {aim_of(advice.chances)}" if advice.plays_for_goal else ""
    return f"Best move{aim}: {advice.best.name.lower()} ({effort}{advice.seconds:.2g} s)"


def _columns(advice: Advice) -> dict[str, dict[Move, str]]:
    analysis, chances, table = advice.analysis, advice.chances, advice.chances.table
    columns = {title_of(chances): figures_of(chances, "+/-")}
    if table is not None and not table.are_of(chances.goal):
        by_move = {move: chance_text(chance) for move, chance in table.by_move.items()}
        columns[f"of another {table.tile}"] = by_move
    if analysis.kind is ValueKind.CHANCE and advice.rules.stop_at != chances.goal:
        title = f"of {advice.rules.stop_at}" if analysis.exact else "player's chance"
        columns[title] = {move: chance_text(value) for move, value in analysis.items()}
    elif analysis.kind is ValueKind.POINTS and analysis.exact:
        columns["expected further score"] = {m: f"{value:,.2f}" for m, value in analysis.items()}
    elif analysis.kind is ValueKind.POINTS and chances.is_all_but_sure and advice.is_by_player:
        columns["further score"] = {
            m: f"about {significant_text(v, 3)}" for m, v in analysis.items()
        }
    return columns


def _level_remarks(advice: Advice) -> list[str]:
    level, best = advice.level, advice.best
    if level is Level.BEST and not has_levels(advice.rules, advice.board):
        return ["Estimates assume that our AI plays on."]
    remarks = [f"The estimates are for level {level}, {level_text(level)}."]
    if not advice.is_by_player and advice.analysis.kind is ValueKind.POINTS and best is not None:
        remarks += [f"It would score about {significant_text(advice.analysis[best], 2)} more."]
    is_open = level is not Level.BEST and not advice.is_level_chosen
    return remarks + ["--level picks another."] * is_open


def _remark(advice: Advice) -> str:
    chances, table, remarks = advice.chances, advice.chances.table, []
    if table is not None and table.formation is not None:
        kept = f"the {table.formation.large_count} large tiles keep their formation"
        merge = ", and that they then merge" if table.merges_to == chances.goal else ""
        until = f"until the next {table.tile} is made{merge}"
        remarks += [f"Exact chances are for perfect play. They assume that {kept} {until}."]
    elif table is not None and chances.goal <= advice.board.max_tile:
        remarks += [f"{goal_text(chances.goal)} is made already."]
    elif table is not None:
        remarks += ["The chances are exact, for perfect play."]
    if not all(each.is_exact for each in chances.by_move.values()):
        mark = "about or under" if chances.is_all_but_sure else "+/-"
        remarks += [f"A figure with {mark} is an estimate.", *_level_remarks(advice)]
    return " ".join(remarks)


def _reason_lines(advice: Advice, moves: list[Move]) -> list[str]:
    chances, reasons = advice.chances, advice.reasons
    lines = [f"{m.name.title()}? {reasons_text(reasons[m])}" for m in moves if reasons.get(m)]
    are_equal = len(chances.by_move) > 1 and not by_chance(chances, moves[0]).mattered
    if are_equal and not advice.is_by_player:
        lines += [f"The moves are about equal, and {moves[0].name.lower()} keeps the best order."]
    return [part for line in lines for part in textwrap.wrap(line, TEXT_WIDTH)]


def _moves_text(advice: Advice) -> str:
    if advice.best is None:
        return _headline(advice)
    columns = _columns(advice)
    chances = {move: each.value for move, each in advice.chances.by_move.items()}

    def place(move: Move) -> tuple[bool, float, float]:
        return move is advice.best, chances.get(move, -1), advice.analysis.get(move, 0)

    table, moves = [["move", *columns, ""]], sorted(Move, key=place, reverse=True)
    for move in moves:
        cells = [column.get(move, "") for column in columns.values()]
        bar = ("#" * round(_BAR_WIDTH * chances.get(move, 0))).ljust(_BAR_WIDTH)
        table.append([move.name.lower(), cells[0] or "illegal", *cells[1:], bar])
    remark = textwrap.wrap(_remark(advice), TEXT_WIDTH)
    return "\n".join([_headline(advice), table_text(table), *_reason_lines(advice, moves), *remark])


def advice_text(advice: Advice) -> str:
    return f"{board_text(advice.board)}\n{_moves_text(advice)}"


def _labelled_boards(boards: Mapping[str, Board]) -> str:
    """Draws boards side by side under their titles, with their columns and rows named."""
    width = 1 + max(len(str(board.max_tile)) for board in boards.values())
    blocks = []
    for title, board in boards.items():
        rows = [[" ", *COLUMNS[: board.width]]]
        rows += [[str(n), *(str(t or ".") for t in row)] for n, row in enumerate(board.rows, 1)]
        lines = [" ".join([name, *(cell.rjust(width) for cell in cells)]) for name, *cells in rows]
        blocks.append([title.ljust(len(lines[0])), *lines])
    return "\n".join("      ".join(parts).rstrip() for parts in zip(*blocks, strict=True))


def following_text(advice: Advice, named_move: Move | None) -> str:
    """Shows the board beside what the move that the user named, or else the best, makes of it."""
    move, boards = advice.best if named_move is None else named_move, {"now": advice.board}
    if move is not None:
        boards[f"after {move.name.lower()}"] = advice.board.slide(move, advice.rules)[0]
    return f"\n{_labelled_boards(boards)}\n{_moves_text(advice)}"


def position_lines(game: Game) -> list[str]:
    return [board_text(game.board)]


def _figures_text(game: Game) -> str:
    return f"Score {game.score:,}, highest tile {game.board.max_tile}, moves {game.move_count:,}"


def status_text(game: Game, analysis: Analysis[Move], seconds: float) -> str:
    speed = compact(game.move_count / seconds)
    return f"{_figures_text(game)}\nDepth {analysis.depth}, {speed} moves/s"


def _outcome_text(game: Game, reason_to_stop: str) -> str:
    goal = goal_of(game.rules)
    if game.over and game.won:
        return f"Won: made {goal}{'' if game.rules.stop_at else ', and played on to the end'}"
    if game.over:
        return "Lost: no move is left"
    return f"{reason_to_stop}, after making {goal}" if game.won else reason_to_stop


def ending_text(game: Game, reason_to_stop: str) -> str:
    return f"{_outcome_text(game, reason_to_stop)}.\n{_figures_text(game)}"
