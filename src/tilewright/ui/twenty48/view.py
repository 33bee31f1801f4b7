"""Draws the window."""

from tilewright.render import palette
from tilewright.render.canvas import Canvas
from tilewright.render.palette import ACCENT, FAINT_TEXT, PANEL, TEXT
from tilewright.render.text import compact
from tilewright.render.tiles import draw_board
from tilewright.twenty48.game import Game, was_helped
from tilewright.twenty48.rules import WINNING_TILE, describe, goal_of
from tilewright.ui.ai_link import FLAT_OUT
from tilewright.ui.twenty48 import layout
from tilewright.ui.twenty48.layout import BOARD
from tilewright.ui.twenty48.menu import CHOICES, Menu
from tilewright.ui.twenty48.move_values import draw_move_values
from tilewright.ui.twenty48.session import Session
from tilewright.ui.widgets import (
    draw_banner,
    draw_button,
    draw_card,
    draw_figure,
    draw_notice,
    draw_player,
    draw_title,
)

_WIN_SECONDS_FOR_AI = 2.5


def _draw_figures(canvas: Canvas, session: Session) -> None:
    game = session.game
    figures = {
        "SCORE": f"{game.score:,}",
        "BEST WITH HELP" if was_helped(game) else "BEST": (f"{session.ledger.best_score(game):,}"),
        "SUM OF TILES": f"{game.board.tile_sum:,}",
        "HIGHEST TILE (WON)" if game.won else "HIGHEST TILE": str(game.board.max_tile),
    }
    for box, (label, figure) in zip(layout.FIGURES, figures.items(), strict=True):
        draw_figure(canvas, box, label, figure, ACCENT if label.endswith("(WON)") else TEXT)


def _player_lines(session: Session, now: float) -> tuple[str, str]:
    pace = "flat out" if session.pace == FLAT_OUT else f"{session.pace:g} a second"
    if session.player is None:
        return f"Move {session.game.move_count:,}", f"AI pace: {pace}"
    answer, measured = session.last_answer, session.measured_pace(now)
    if session.ai.wait_reason:
        search = session.ai.wait_reason
    elif answer is None:
        search = "Thinking..."
    elif answer.analysis.exact:
        search = "Perfect play, from a table"
    elif answer.analysis.nodes:
        speed = compact(answer.analysis.nodes / answer.seconds)
        search = f"Depth {answer.analysis.depth}, {speed} nodes/s"
    else:
        search = f"Depth {answer.analysis.depth}" if answer.analysis.depth else "Playing"
    if measured is None or session.paused or session.game.over:
        return search, f"Pace: {pace}"
    return search, f"Pace: {pace}, making {compact(measured)} moves/s"


def _draw_player(canvas: Canvas, session: Session, now: float) -> None:
    draw_player(canvas, layout.PLAYER, session.player, _player_lines(session, now))


def _draw_hint(canvas: Canvas, session: Session) -> None:
    if session.hint is not None:
        draw_move_values(canvas, layout.HINT, session.hint)
        return
    text = "Press H for a hint"
    if session.awaits_hint:
        text = session.ai.wait_reason or "Thinking..."
    elif session.game.move_count:
        text = "H for a hint, V to review the game" if not session.game.over else "V to review"
    canvas.box(layout.HINT, PANEL)
    canvas.text(text, layout.HINT.center, 22, FAINT_TEXT, "centre")


def _ending(game: Game) -> tuple[str, str]:
    goal = goal_of(game.rules)
    if game.won and game.rules.stop_at:
        return "Won!", f"{goal} in {game.move_count:,} moves"
    made = (
        f"Won, with a highest tile of {game.board.max_tile}"
        if game.won
        else "Lost: no move is left"
    )
    return "Game over", made


def _draw_messages(canvas: Canvas, session: Session, now: float) -> None:
    game = session.game
    is_still = session.animation(now)[1] >= 1
    if game.over and is_still:
        title, detail = _ending(game)
        lines = [detail, f"Score {game.score:,}", "R for a new game, U to undo"]
        draw_card(canvas, BOARD, title, lines, game.won)
        draw_button(canvas, layout.REVIEW_BUTTON, is_lit=True)
    elif session.won_at is not None and session.player is None and is_still:
        draw_card(canvas, BOARD, "Won!", [f"You made {WINNING_TILE}", "Move to play on"], True)
    elif session.paused:
        draw_banner(canvas, BOARD, "Paused. Space goes on.", TEXT, at_top=True)
    elif session.player and session.won_at and now < session.won_at + _WIN_SECONDS_FOR_AI:
        draw_banner(canvas, BOARD, f"Won! {goal_of(game.rules)} is made.", ACCENT, at_top=True)
    draw_notice(canvas, BOARD, session.notices.current)


def draw_session(canvas: Canvas, session: Session, now: float) -> None:
    game = session.game
    canvas.clear(palette.BACKGROUND)
    settings = f"{describe(game.rules)}, seed {game.seed}"
    draw_title(canvas, "2048", settings, BOARD.left, layout.PLAYER.right)
    draw_board(canvas, BOARD, game.board, *session.animation(now))
    _draw_figures(canvas, session)
    _draw_player(canvas, session, now)
    _draw_hint(canvas, session)
    _draw_messages(canvas, session, now)


def draw_menu(canvas: Canvas, menu: Menu) -> None:
    box = layout.MENU
    canvas.dim(BOARD, 0.6)
    canvas.box(box.inflate(4, 4), FAINT_TEXT, radius=18)
    canvas.box(box, palette.BACKGROUND, radius=16)
    canvas.text("New game", (box.centerx, box.top + 40), 40, TEXT, "centre")
    for row, (choice, value) in enumerate(zip(CHOICES, menu.values, strict=True)):
        line, colour = layout.menu_row(row), ACCENT if row == menu.row else TEXT
        canvas.box(line, palette.KEY_CAP if row == menu.row else PANEL)
        canvas.text(choice.label, (line.left + 16, line.centery), 26, colour)
        less, more = layout.menu_arrow(row, -1), layout.menu_arrow(row, 1)
        canvas.text(str(value), less.union(more).center, 26, colour, "centre")
        for arrow, sign in ((less, "<"), (more, ">")):
            canvas.box(arrow, palette.BACKGROUND, radius=8)
            canvas.text(sign, arrow.center, 28, colour, "centre")
    for index, text in enumerate(menu.explanations):
        at = box.centerx, box.top + 316 + 28 * index
        canvas.text(text, at, 21, FAINT_TEXT, "centre", box.width - 40)
    for button in layout.MENU_BUTTONS:
        draw_button(canvas, button, is_lit=button is layout.MENU_BUTTONS[0])
