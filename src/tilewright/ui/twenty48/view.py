"""Draws the window."""

from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import ACCENT, DARK_TEXT, EMPTY_CELL, FAINT_TEXT, PANEL, TEXT
from tilewright.render.text import bar_lengths, compact
from tilewright.render.tiles import draw_board
from tilewright.twenty48.game import Game, was_helped
from tilewright.twenty48.rules import WINNING_TILE, Move, describe, goal_of
from tilewright.ui.twenty48 import layout
from tilewright.ui.twenty48.layout import BOARD, Button
from tilewright.ui.twenty48.menu import CHOICES, Menu
from tilewright.ui.twenty48.session import FLAT_OUT, Session

_WIN_SECONDS_FOR_AI = 2.5
_MOST_NOTICE_LINES = 6
_MOST_NOTICE_LENGTH = 600


def draw_button(canvas: Canvas, button: Button, is_lit: bool = False) -> None:
    box = button.box
    canvas.box(box, ACCENT if is_lit else PANEL, radius=8)
    cap = Box(box.left + 5, box.top + 5, 0, box.height - 10)
    cap.width = max(cap.height, canvas.text_width(button.key_name, 20) + 14)
    canvas.box(cap, DARK_TEXT if is_lit else palette.KEY_CAP, radius=5)
    canvas.text(button.key_name, cap.center, 20, TEXT, "centre")
    at, room = (cap.right + 10, box.centery), box.right - cap.right - 16
    canvas.text(button.label, at, 22, DARK_TEXT if is_lit else TEXT, most_width=room)


def _draw_figures(canvas: Canvas, session: Session) -> None:
    game = session.game
    figures = {
        "SCORE": f"{game.score:,}",
        "BEST WITH HELP" if was_helped(game) else "BEST": (f"{session.ledger.best_score(game):,}"),
        "SUM OF TILES": f"{game.board.tile_sum:,}",
        "HIGHEST TILE (WON)" if game.won else "HIGHEST TILE": str(game.board.max_tile),
    }
    for box, (label, figure) in zip(layout.FIGURES, figures.items(), strict=True):
        canvas.box(box, PANEL)
        colour = ACCENT if label.endswith("(WON)") else TEXT
        canvas.text(label, (box.left + 14, box.top + 18), 17, FAINT_TEXT)
        canvas.text(figure, (box.left + 14, box.top + 46), 38, colour, most_width=box.width - 28)


def _player_lines(session: Session, now: float) -> tuple[str, str]:
    pace = "flat out" if session.pace == FLAT_OUT else f"{session.pace:g} a second"
    if session.player is None:
        return f"Move {session.game.move_count:,}", f"AI pace: {pace}"
    answer, measured = session.last_answer, session.measured_pace(now)
    if session.ai.is_compiling:
        search = "Compiling the search, once..."
    elif answer is None:
        search = "Thinking..."
    elif answer.analysis.nodes:
        speed = compact(answer.analysis.nodes / answer.seconds)
        search = f"Depth {answer.analysis.depth}, {speed} nodes/s"
    else:
        search = f"Depth {answer.analysis.depth}" if answer.analysis.depth else "Playing"
    if measured is None or session.paused or session.game.over:
        return search, f"Pace: {pace}"
    return search, f"Pace: {pace}, making {compact(measured)} moves/s"


def _draw_player(canvas: Canvas, session: Session, now: float) -> None:
    box = layout.PLAYER
    canvas.box(box, PANEL)
    left, room = box.left + 14, box.width - 28
    title = "You play" if session.player is None else f"AI: {session.player}"
    canvas.text(title, (left, box.top + 24), 30, TEXT, most_width=room)
    for index, line in enumerate(_player_lines(session, now)):
        canvas.text(line, (left, box.top + 55 + 24 * index), 21, FAINT_TEXT, most_width=room)


def _draw_hint(canvas: Canvas, session: Session) -> None:
    box, hint = layout.HINT, session.hint
    canvas.box(box, PANEL)
    if hint is None:
        text = "Press H for a hint"
        if session.awaits_hint:
            text = "Compiling the search, once..." if session.ai.is_compiling else "Thinking..."
        canvas.text(text, box.center, 22, FAINT_TEXT, "centre")
        return
    canvas.text(f"HINT, AT DEPTH {hint.depth}", (box.left + 14, box.top + 18), 17, FAINT_TEXT)
    lengths, best = bar_lengths(hint), max(hint.values())
    for move in Move:
        y = box.top + 46 + 27 * move
        colour = ACCENT if move is hint.best else TEXT if move in hint else FAINT_TEXT
        canvas.text(move.name.title(), (box.left + 14, y), 22, colour)
        track = Box(box.left + 76, y - 8, 190, 16)
        canvas.box(track, EMPTY_CELL, radius=5)
        label = "illegal"
        if move in hint:
            bar = Box(track.topleft, (track.width * lengths[move], track.height))
            canvas.box(bar, ACCENT if move is hint.best else palette.BAR, radius=5)
            label = "best" if hint[move] == best else compact(hint[move] - best)
        canvas.text(label, (box.right - 14, y), 20, colour, "right", most_width=66)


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


def _draw_verdict(canvas: Canvas, title: str, lines: list[str], is_win: bool) -> None:
    canvas.dim(BOARD, 0.45)
    card = Box(0, 0, 420, 104 + 30 * len(lines)).move_to(center=BOARD.center)
    canvas.box(card.inflate(6, 6), ACCENT if is_win else FAINT_TEXT, radius=19)
    canvas.box(card, palette.BACKGROUND, radius=16)
    room = card.width - 32
    canvas.text(
        title, (card.centerx, card.top + 50), 68, ACCENT if is_win else TEXT, "centre", room
    )
    for index, line in enumerate(lines):
        colour = FAINT_TEXT if index == len(lines) - 1 else TEXT
        canvas.text(line, (card.centerx, card.top + 102 + 30 * index), 25, colour, "centre", room)


def _draw_banner(canvas: Canvas, text: str, colour: palette.Colour, *, at_top: bool) -> None:
    room = BOARD.width - 80
    shown = "".join(c if c.isprintable() and ord(c) <= 0xFFFF else "?" for c in text)
    lines = canvas.wrap(shown[:_MOST_NOTICE_LENGTH], 22, room)[:_MOST_NOTICE_LINES]
    width = min(room, max(canvas.text_width(line, 22) for line in lines)) + 36
    box = Box(0, 0, width, 14 + 24 * len(lines))
    box = box.move_to(midtop=(BOARD.centerx, BOARD.top - 12))
    if not at_top:
        box.bottom = BOARD.bottom + 8
    canvas.box(box, colour, radius=12)
    for index, line in enumerate(lines):
        canvas.text(line, (box.centerx, box.top + 19 + 24 * index), 22, DARK_TEXT, "centre", room)


def _draw_messages(canvas: Canvas, session: Session, now: float) -> None:
    game = session.game
    is_still = session.animation(now)[1] >= 1
    if game.over and is_still:
        title, detail = _ending(game)
        lines = [detail, f"Score {game.score:,}", "R for a new game, U to undo"]
        _draw_verdict(canvas, title, lines, game.won)
    elif session.won_at is not None and session.player is None and is_still:
        _draw_verdict(canvas, "Won!", [f"You made {WINNING_TILE}", "Move to play on"], True)
    elif session.paused:
        _draw_banner(canvas, "Paused. Space goes on.", TEXT, at_top=True)
    elif session.player and session.won_at and now < session.won_at + _WIN_SECONDS_FOR_AI:
        _draw_banner(canvas, f"Won! {goal_of(game.rules)} is made.", ACCENT, at_top=True)
    if notice := session.notice:
        _draw_banner(
            canvas, notice.text, palette.WARNING if notice.is_warning else TEXT, at_top=False
        )


def draw_session(canvas: Canvas, session: Session, now: float) -> None:
    game = session.game
    canvas.clear(palette.BACKGROUND)
    canvas.text("Tilewright", (BOARD.left, 38), 42, TEXT)
    canvas.text("2048", (BOARD.left + canvas.text_width("Tilewright ", 42), 38), 42, ACCENT)
    settings = f"{describe(game.rules)}, seed {game.seed}"
    canvas.text(settings, (layout.PLAYER.right, 41), 22, FAINT_TEXT, "right", most_width=680)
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
