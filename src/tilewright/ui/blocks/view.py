"""Draws the window."""

from collections.abc import Mapping

from tilewright.blocks.game import Game
from tilewright.blocks.pieces import Spin
from tilewright.blocks.rules import describe, spawn_top
from tilewright.blocks.stack import Lock
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import ACCENT, FAINT_TEXT, PANEL, PIECE_COLOURS, TEXT, mixed
from tilewright.render.pieces import Grid, draw_preview
from tilewright.ui import widgets
from tilewright.ui.ai_link import FLAT_OUT
from tilewright.ui.blocks import layout
from tilewright.ui.blocks.session import Session

# Cleared rows flash and narrow, and then the stack falls. Play goes on meanwhile.
_FLASH_SECONDS, _FALL_SECONDS = 0.14, 0.10
_FEAT_SECONDS = 1.6
_CLEAR_NAMES = ("", "Single", "Double", "Triple", "Four lines")
_SPIN_NAMES = {Spin.NONE: "", Spin.MINI: "Mini T-spin", Spin.FULL: "T-spin"}


def _draw_stack(canvas: Canvas, grid: Grid, session: Session, now: float) -> None:
    game, cleared, age = session.game, {}, 0.0
    if session.last_feat and session.last_feat[0] is game.last_lock:
        cleared, age = session.last_feat[0].cleared, now - session.last_feat[1]
    fallen = min(1, max(0, age - _FLASH_SECONDS) / _FALL_SECONDS) ** 2
    old_places = (y for y in range(len(game.rows) + len(cleared)) if y not in cleared)
    for y, (row, old_y) in enumerate(zip(game.rows, old_places, strict=False)):
        grid.draw_row(canvas, row, old_y + (y - old_y) * fallen, fade=0.6 * game.over)
    for y in cleared if age < _FLASH_SECONDS else ():
        bar = grid.cell(0, y).union(grid.cell(game.rules.width - 1, y))
        canvas.box(bar.inflate(-bar.width * (age / _FLASH_SECONDS) ** 2, -2), TEXT, grid.side / 6)


def _draw_field(canvas: Canvas, session: Session, now: float) -> None:
    game, rules = session.game, session.game.rules
    grid = Grid(layout.FIELD, rules.width, rules.height, spawn_top(rules) + 1 - rules.height)
    grid.draw_well(canvas)
    if game.ghost is not None:
        colour = mixed(PIECE_COLOURS[game.ghost.piece.name], PANEL, 0.7)
        grid.draw_cells(canvas, game.ghost.cells, colour)
    _draw_stack(canvas, grid, session, now)
    if game.piece is not None:
        grid.draw_cells(canvas, game.piece.cells, PIECE_COLOURS[game.piece.piece.name])
        if session.shows_hints and session.hint is not None:
            grid.draw_outline(canvas, session.hint.cells, TEXT)


def _draw_panel(canvas: Canvas, box: Box, label: str, is_lit: bool = False) -> None:
    if is_lit:
        canvas.box(box.inflate(6, 6), TEXT, 13)
    canvas.box(box, PANEL)
    canvas.text(label, (box.left + 14, box.top + 18), 17, TEXT if is_lit else FAINT_TEXT)


def _draw_queues(canvas: Canvas, session: Session) -> None:
    game, hold, first = session.game, layout.HOLD, layout.NEXT
    hint = session.hint if session.shows_hints and game.may_hold else None
    wants_hold = hint is not None and hint.uses_hold
    _draw_panel(canvas, hold, "HINT: HOLD FIRST" if wants_hold else "HOLD", wants_hold)
    if game.held is not None:
        draw_preview(canvas, game.held, (hold.centerx, hold.top + 66), 0 if game.may_hold else 0.6)
    height = first.height + layout.NEXT_PITCH * max(0, len(game.next) - 1)
    _draw_panel(canvas, Box(first.topleft, (first.width, height)), "NEXT")
    for place, piece in enumerate(game.next):
        draw_preview(canvas, piece, (first.centerx, first.top + 66 + layout.NEXT_PITCH * place))


def _feat_lines(lock: Lock) -> list[str]:
    clear = lock.clear
    lines = [_SPIN_NAMES[clear.spin], _CLEAR_NAMES[clear.lines]]
    if clear.is_back_to_back:
        lines.append("Back to back")
    if clear.combo:
        lines.append(f"Combo {clear.combo}")
    return [*filter(None, lines), f"+{lock.points:,}"]


def _draw_figures(canvas: Canvas, session: Session, now: float) -> None:
    game = session.game
    figures = {
        "SCORE": game.score,
        "BEST WITH HELP" if game.ai_used else "BEST": session.ledger.best_score(game),
        "LEVEL": game.level,
        "LINES": game.lines,
    }
    for box, (label, figure) in zip(layout.FIGURES, figures.items(), strict=True):
        widgets.draw_figure(canvas, box, label, f"{figure:,}")
    if session.last_feat and (age := (now - session.last_feat[1]) / _FEAT_SECONDS) < 1:
        colour = mixed(ACCENT, palette.BACKGROUND, age**4)
        for row, line in enumerate(_feat_lines(session.last_feat[0])):
            at = layout.HOLD.centerx, layout.FEAT_TOP + 26 * row
            canvas.text(line, at, 28, colour, "centre")


def _player_lines(session: Session) -> list[str]:
    speed = "flat out" if session.speed == FLAT_OUT else f"{100 * session.speed:.0f}%"
    wait_reason = session.ai.wait_reason if session.player or session.shows_hints else None
    return [wait_reason or f"Pieces: {session.game.pieces:,}", f"AI speed: {speed}"]


def _summary(game: Game) -> list[str]:
    return [f"Score {game.score:,}", f"Lines {game.lines:,}, level {game.level}"]


def draw_session(canvas: Canvas, session: Session, labels: Mapping[str, str], now: float) -> None:
    game, area = session.game, layout.PLAY_AREA
    canvas.clear(palette.BACKGROUND)
    settings = f"{describe(game.rules)}, seed {game.seed}"
    widgets.draw_title(canvas, "Blocks", settings, area.left, layout.PLAYER.right)
    _draw_field(canvas, session, now)
    _draw_queues(canvas, session)
    _draw_figures(canvas, session, now)
    widgets.draw_player(canvas, layout.PLAYER, session.player, _player_lines(session))
    well = layout.FIELD.inflate(12, 0)
    if game.over:
        is_best = game.score > 0 and game.score >= session.ledger.best_score(game)
        lines = [*_summary(game), "A new best!"] if is_best else _summary(game)
        lines.append(f"{labels.get('new_game', 'Click')} for a new game")
        widgets.draw_card(canvas, well, "Game over", lines, is_best)
    elif session.paused:
        widgets.draw_card(canvas, well, "Paused", [f"{labels.get('pause', '1')} goes on"], False)
    widgets.draw_notice(canvas, area, session.notices.current)
