"""2048 as the terminal shows it: advice, a review, and an AI's game."""

import textwrap
from collections.abc import Mapping

from tilewright.core.player import Analysis, ValueKind
from tilewright.render.chances import about_text, figures_of, goal_text, title_of
from tilewright.render.text import (
    accuracy_parts,
    board_text,
    chance_text,
    compact,
    other_mistakes_parts,
    table_text,
)
from tilewright.twenty48.board import Board, has_stopped
from tilewright.twenty48.coach import Advice, Review, Verdict
from tilewright.twenty48.coach.findings import Account, Downfall
from tilewright.twenty48.coach.following import COLUMNS
from tilewright.twenty48.game import Game
from tilewright.twenty48.rules import Move, describe, goal_of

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


def _moves_text(advice: Advice) -> str:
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


def review_title(review: Review) -> str:
    board, score = review.transcript.last
    figures = f"{len(review.verdicts):,} moves, score {score:,}, highest tile {board.max_tile}"
    return f"{describe(review.rules)}: {figures}"


def cost_text(review: Review, verdict: Verdict) -> str:
    """Says what a move of 2048 cost, in a sentence without its stop."""
    if review.is_by_chance:
        chances = review.chances[verdict.turn]
        before, after = map(about_text, (chances.top, chances.by_move[verdict.played]))
        return f"The chance of {goal_text(chances.goal)} fell from {before} to {after}"
    share = f"{verdict.share:.0%} of what was at stake"
    return (
        f"It cost {f'{verdict.cost:,.0f} expected points, ' if review.is_in_points else ''}{share}"
    )


def account_text(review: Review, account: Account) -> str:
    first, moves, tiles = account.turns[0], f"{account.given_away:.0%}", f"{abs(account.luck):.0%}"
    moves = ("under 1%" if account.given_away else "nothing") if moves == "0%" else moves
    tiles = (
        "made little difference"
        if tiles == "0%"
        else f"{'brought' if account.luck > 0 else 'took'} {tiles}"
    )
    return (
        f"From move {first + 1:,} the goal was {goal_text(account.goal)}, with a chance of "
        f"{about_text(review.chances[first].top)}. In all, the moves gave away {moves}, "
        f"and the new tiles {tiles}."
    )


def _downfall_text(review: Review, fall: Downfall) -> str:
    tile, chances = review.transcript.new_tile(fall.turn), review.chances[fall.turn]
    played = review.transcript.move(fall.turn).name.lower()
    if fall.is_own_fault and chances.best is not None:
        cause = f"{played} was played, and {chances.best.name.lower()} was better"
    else:
        cause = (
            f"after {played}, a {tile.value} came in row {tile.row + 1}, column {tile.column + 1}"
        )
    text = f"The game was lost at move {fall.turn + 1:,}: {cause}."
    if review.accounts[-1].end:
        return text
    later = max((each.top for each in review.chances[fall.turn + 1 :]), default=None)
    after = f"never again more than {about_text(later)}" if later and later.value else "then none"
    goal = goal_text(chances.goal)
    return f"{text} Before it the chance of {goal} was {about_text(chances.top)}, and {after}."


def _mistake_text(review: Review, verdict: Verdict) -> str:
    played, best = verdict.played.name.lower(), verdict.best.name.lower()
    return (
        f"Move {verdict.turn + 1:,}, a {verdict.grade}: {played}, where {best} was better.\n"
        f"{cost_text(review, verdict)}.\n{board_text(review.position_before(verdict.turn))}"
    )


def review_text(review: Review, top: int) -> str:
    parts = [f"{review_title(review)}\n{board_text(review.transcript.last.board)}"]
    parts += accuracy_parts(review.accuracy, (each.grade for each in review.verdicts))
    if review.accounts:
        parts.append(textwrap.fill(account_text(review, review.accounts[-1]), _TEXT_WIDTH))
    parts += [_mistake_text(review, each) for each in review.mistakes[:top]]
    parts += other_mistakes_parts(len(review.mistakes), top)
    if fall := review.downfall:
        board = board_text(review.position_before(fall.turn))
        parts.append(f"{textwrap.fill(_downfall_text(review, fall), _TEXT_WIDTH)}\n{board}")
    return "\n\n".join(parts)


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
