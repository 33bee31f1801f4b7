"""Draws a session of Blocks."""

from tilewright.app.play.blocks.session import BlocksSession
from tilewright.app.play.blocks.settings import ACTIONS
from tilewright.app.play.pace import FLAT_OUT
from tilewright.blocks import Game, Spin
from tilewright.blocks.figures import clear_counts, clock_text, figure_texts
from tilewright.blocks.modes import Mode, is_race, mode_of
from tilewright.blocks.stack import Lock
from tilewright.blocks.start import EMPTY, GARBAGE
from tilewright.blocks.versus import VersusGame
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import ACCENT, BACKGROUND, FAINT_TEXT, PANEL, TEXT, mixed
from tilewright.render.pieces import Grid, draw_preview, grid_for
from tilewright.ui import widgets

# Where everything is, in the units of the design.
FIELD = Box(208, 62, 304, 636)
PLAY_AREA = Box(24, 110, 656, 580)
HOLD = Box(24, 116, 160, 110)
FIGURES = [Box(24, 394 + 78 * row, 160, 70) for row in range(4)]
FEAT_TOP = 250
NEXT = Box(528, 116, 152, 96)
NEXT_PITCH = 64
RATES = Box(528, 476, 152, 222)
PLAYER = Box(700, 116, 276, 72)
CLEARS = Box(700, 196, 276, 134)
RIVAL = Box(700, 96, 276, 384)
CLEARS_UNDER_RIVAL = Box(700, 494, 276, 96)
_BUTTONS = widgets.cells_of(Box(700, 338, 276, 360), 2, (len(ACTIONS) + 1) // 2, gap=4)
ACTION_BUTTONS = dict(zip(ACTIONS, _BUTTONS, strict=False))

# Cleared rows flash and narrow, and then the stack falls. Play goes on meanwhile.
_FLASH_SECONDS, _FALL_SECONDS = 0.14, 0.10
_FEAT_SECONDS = 1.6
_CLEAR_NAMES = ("", "Single", "Double", "Triple", "Four lines")
_SPIN_NAMES = {Spin.NONE: "", Spin.MINI: "Mini T-spin", Spin.FULL: "T-spin"}
_CLEARS_A_LINE = 2


def _draw_stack(canvas: Canvas, grid: Grid, session: BlocksSession, now: float) -> None:
    game, cleared, age = session.game, {}, 0.0
    if (feat := session.last_feat) and feat[0] is game.last_lock and not feat[0].clear.holes:
        cleared, age = feat[0].cleared, now - feat[1]
    fallen = min(1, max(0, age - _FLASH_SECONDS) / _FALL_SECONDS) ** 2
    old_places = (y for y in range(len(game.rows) + len(cleared)) if y not in cleared)
    for y, (row, old_y) in enumerate(zip(game.rows, old_places, strict=False)):
        grid.draw_row(canvas, row, old_y + (y - old_y) * fallen, 0.6 * (game.over > game.won))
    for y in cleared if age < _FLASH_SECONDS else ():
        bar = grid.cell(0, y).union(grid.cell(game.rules.width - 1, y))
        canvas.box(bar.inflate(-bar.width * (age / _FLASH_SECONDS) ** 2, -2), TEXT, grid.side / 6)


def _draw_field(canvas: Canvas, session: BlocksSession, now: float) -> None:
    game, colours = session.game, session.settings.colours
    grid = grid_for(FIELD, game.rules, colours)
    grid.draw_well(canvas)
    grid.draw_waiting(canvas, game.state.garbage)
    for y, row in enumerate(session.drilling.outline if session.drilling else ()):
        for x, letter in enumerate(row):
            if letter not in (EMPTY, GARBAGE):
                grid.draw_outline(canvas, [(x, y)], colours.get(letter, FAINT_TEXT))
    if game.ghost is not None:
        grid.draw_cells(canvas, game.ghost.cells, mixed(colours[game.ghost.piece.name], PANEL, 0.7))
    _draw_stack(canvas, grid, session, now)
    if game.piece is not None:
        grid.draw_cells(canvas, game.piece.cells, colours[game.piece.piece.name])
        if session.shows_hints and session.hint is not None:
            grid.draw_outline(canvas, session.hint.cells, TEXT)
    feat = session.last_feat
    if feat and feat[0].clear.is_perfect and (age := (now - feat[1]) / _FEAT_SECONDS) < 1:
        colour, at = mixed(ACCENT, PANEL, age**4), (grid.box.centerx, grid.box.top + 160)
        canvas.text("Perfect clear", at, 60, colour, "centre", grid.box.width - 16)


def _draw_queues(canvas: Canvas, session: BlocksSession) -> None:
    game, colours = session.game, session.settings.colours
    hint = session.hint if session.shows_hints and game.may_hold else None
    if hint is not None and hint.uses_hold:
        canvas.box(HOLD.inflate(6, 6), TEXT, 13)
        widgets.draw_panel(canvas, HOLD, "HINT: HOLD FIRST", TEXT)
    else:
        widgets.draw_panel(canvas, HOLD, "HOLD")
    if game.held is not None:
        fade = 0 if game.may_hold else 0.6
        draw_preview(canvas, game.held, (HOLD.centerx, HOLD.top + 66), colours, fade)
    height = NEXT.height + NEXT_PITCH * max(0, len(game.next) - 1)
    widgets.draw_panel(canvas, Box(NEXT.topleft, (NEXT.width, height)), "NEXT")
    for place, piece in enumerate(game.next):
        draw_preview(canvas, piece, (NEXT.centerx, NEXT.top + 60 + NEXT_PITCH * place), colours)


def _feat_lines(lock: Lock, is_versus: bool) -> list[str]:
    clear = lock.clear
    spin = f"{lock.placement.piece.name}-spin" if clear.is_all_spin else _SPIN_NAMES[clear.spin]
    lines = [spin, _CLEAR_NAMES[clear.lines]]
    if clear.is_back_to_back:
        lines.append(f"Back to back {clear.chain or ''}".strip())
    if clear.combo:
        lines.append(f"Combo {clear.combo}")
    attack = f"Attack {clear.attack}" if clear.attack else ""
    return [*filter(None, [*lines, attack if is_versus else f"+{lock.points:,}"])]


def _headlines(session: BlocksSession) -> dict[str, str]:
    game, rules, best = session.game, session.game.rules, session.autosave.best_score(session.game)
    best_text = f"{best:,}"
    if is_race(rules):
        best_text = clock_text(best / rules.ticks_a_second) if best else "-"
    bests = {"BEST WITH HELP" if game.ai_used else "BEST": best_text}
    bests = {"BEST": "-"} if game.is_practice else bests
    score, lines = {"SCORE": f"{game.score:,}"}, {"LINES": f"{game.lines:,}"}
    pieces, clock = {"PIECES": f"{game.pieces:,}"}, {"TIME": figure_texts(game)["time"]}
    match mode_of(rules):
        case Mode.SPRINT:
            lines_left = max(rules.goal_lines - game.lines, 0)
            return {"LINES LEFT": f"{lines_left:,}"} | clock | bests | pieces
        case Mode.DIG:
            return {"ROWS LEFT": f"{rules.goal_garbage - game.dug:,}"} | clock | bests | pieces
        case Mode.ULTRA:
            left = clock_text((rules.goal_ticks - game.ticks) / rules.ticks_a_second)
            return {"TIME LEFT": left} | score | bests | lines
        case Mode.VERSUS:
            return {"INCOMING": f"{game.state.garbage:,}", "SENT": f"{game.sent:,}"} | bests | lines
    return score | bests | {"LEVEL": f"{game.level:,}"} | lines


def _draw_figures(canvas: Canvas, session: BlocksSession, now: float) -> None:
    game = session.game
    widgets.draw_figures(canvas, FIGURES, _headlines(session))
    canvas.box(RATES, PANEL)
    rates = figure_texts(game)
    rows = widgets.cells_of(RATES.inflate(-28, -12), 1, len(rates), gap=0)
    for box, (label, figure) in zip(rows, rates.items(), strict=True):
        canvas.text(label.upper(), (box.left, box.top + 10), 16, FAINT_TEXT, most_width=box.width)
        canvas.text(figure, (box.left, box.top + 29), 27, TEXT, most_width=box.width)
    if session.last_feat and (age := (now - session.last_feat[1]) / _FEAT_SECONDS) < 1:
        colour = mixed(ACCENT, BACKGROUND, age**4)
        for row, line in enumerate(_feat_lines(session.last_feat[0], bool(game.rules.opponent))):
            canvas.text(line, (HOLD.centerx, FEAT_TOP + 26 * row), 28, colour, "centre")


def _draw_clears(canvas: Canvas, box: Box, game: Game) -> None:
    canvas.box(box, PANEL)
    if not (counts := clear_counts(game)):
        widgets.draw_note(canvas, box, "No clears yet")
    cells = widgets.cells_of(box.inflate(-24, -12), 2, 5, gap=0)
    for cell, (name, count) in zip(cells, counts.items(), strict=False):
        canvas.text(name, cell.midleft, 17, FAINT_TEXT, most_width=cell.width - 38)
        canvas.text(f"{count:,}", (cell.right - 8, cell.centery), 19, TEXT, "right", 28)


def _draw_player(canvas: Canvas, session: BlocksSession) -> None:
    speed = "flat out" if session.speed == FLAT_OUT else f"{100 * session.speed:.0f}%"
    line = f"Clock: {speed} (5, 6)" if session.player else f"Pieces: {session.game.pieces:,}"
    if session.game.is_practice and not session.player:
        line = f"Practice, {'with' if session.has_gravity else 'no'} gravity"
    wait_reason = session.worker.wait_reason if session.player or session.shows_hints else None
    title = f"AI: {session.player}" if session.player else "You play"
    if (drilling := session.drilling) and (task := drilling.task):
        left = max(task.most_pieces - session.game.pieces, 0)
        title, line = task.goal, f"Pieces left: {left}. {drilling.tally}"
    wait_reason = wait_reason or (drilling.worker.wait_reason if drilling else None)
    widgets.draw_status(canvas, PLAYER, title, [wait_reason or line])


def _draw_rival(canvas: Canvas, session: BlocksSession, game: VersusGame) -> None:
    rival, colours = game.rival, session.settings.colours
    box, rates = RIVAL, figure_texts(rival)
    grid = grid_for(Box(box.left + 14, box.top, 176, box.height), rival.rules, colours)
    grid.draw_game(canvas, rival)
    if status := session.rival.status(game):
        at = grid.box.centerx, grid.box.top + 80
        canvas.text(status, at, 20, TEXT, "centre", grid.box.width - 12)
    name = rival.rules.opponent
    canvas.text(name, (box.left + 8, box.top - 18), 26, TEXT, most_width=box.width - 8)
    figures = {"SENT": f"{rival.sent:,}", "PIECES/S": rates["pieces a second"]}
    figures["ATTACK/MIN"] = rates["attack a minute"]
    for row, (label, figure) in enumerate(figures.items()):
        left, top = box.left + 202, grid.box.top + 10 + 56 * row
        canvas.text(label, (left, top), 16, FAINT_TEXT, most_width=74)
        canvas.text(figure, (left, top + 22), 27, TEXT, most_width=74)


def _draw_ending(canvas: Canvas, session: BlocksSession) -> None:
    game, is_best, rates = session.game, session.has_set_best, figure_texts(session.game)
    titles = {Mode.ULTRA: "Time", Mode.VERSUS: "You win"}
    title = titles.get(mode_of(game.rules), "Finished") if game.won else "Game over"
    lines = ["A new best!"] if is_best else []
    lines.append(f"Score {game.score:,}, lines {game.lines:,}, pieces {game.pieces:,}")
    lines += [f"{label.capitalize()}: {text}" for label, text in rates.items() if text != "-"]
    clears = [f"{name} {count:,}" for name, count in clear_counts(game).items()]
    for first in range(0, len(clears), _CLEARS_A_LINE):
        lines.append(", ".join(clears[first : first + _CLEARS_A_LINE]))
    again, review = map(session.settings.first_key, ("new_game", "review"))
    lines.append(f"{again} plays again, {review} reviews")
    widgets.draw_card(canvas, FIELD.inflate(12, 0), title, lines, is_best or game.won)


def _draw_overlay(canvas: Canvas, session: BlocksSession) -> None:
    well = FIELD.inflate(12, 0)
    if (drilling := session.drilling) and drilling.verdict is not None:
        following, again = map(session.settings.first_key, ("hard_drop", "new_game"))
        lines = [drilling.tally, f"{following} goes on, {again} tries again"]
        title, top = (
            "Solved" if drilling.verdict else "Missed",
            Box(well.topleft, (well.width, 300)),
        )
        widgets.draw_card(canvas, top, title, lines, drilling.verdict)
    elif session.game.over:
        _draw_ending(canvas, session)
    elif session.paused:
        goes_on = f"{session.settings.first_key('pause', '1')} goes on"
        widgets.draw_card(canvas, well, "Paused", [goes_on], False)
    elif session.count:
        canvas.text(str(session.count), (well.centerx, well.top + 240), 160, ACCENT, "centre")


def draw_session(canvas: Canvas, session: BlocksSession, now: float) -> None:
    game = session.game
    _draw_field(canvas, session, now)
    _draw_queues(canvas, session)
    _draw_figures(canvas, session, now)
    if isinstance(game, VersusGame):
        _draw_rival(canvas, session, game)
        _draw_clears(canvas, CLEARS_UNDER_RIVAL, game)
    else:
        _draw_player(canvas, session)
        _draw_clears(canvas, CLEARS, game)
    _draw_overlay(canvas, session)
    widgets.draw_notice(canvas, PLAY_AREA, session.notices.current)
