"""Draws a session of 2048."""

from tilewright.app.play.pace import pace_text
from tilewright.app.play.twenty48.coaching import Mode
from tilewright.app.play.twenty48.session import Twenty48Session
from tilewright.core.player import ValueKind
from tilewright.render.canvas import Box, Canvas
from tilewright.render.chances import about_text, goal_text, grade_text
from tilewright.render.palette import ACCENT, TEXT
from tilewright.render.text import compact
from tilewright.render.tiles import draw_arrow, draw_board
from tilewright.twenty48.coach.advice import Advice
from tilewright.twenty48.coach.practice import Practice
from tilewright.twenty48.game import Game, was_helped
from tilewright.twenty48.rules import goal_of
from tilewright.ui import widgets
from tilewright.ui.move_keys import shown_key
from tilewright.ui.twenty48.chance_panel import draw_chances
from tilewright.ui.twenty48.page import Layout
from tilewright.ui.widgets import Button, draw_banner, draw_card, draw_note, draw_status

_WIN_SECONDS_FOR_AI = 2.5


def shows_ai_keys(session: Twenty48Session) -> bool:
    return session.player is not None and not session.wants_hint


def review_button(layout: Layout, session: Twenty48Session) -> Button:
    box = Box(0, 0, 200, 38).move_to(center=(layout.board.centerx, layout.board.centery + 133))
    return Button("V", "Review this game", session.review, is_lit=True, box=box)


def _draw_figures(canvas: Canvas, layout: Layout, session: Twenty48Session) -> None:
    game, practice = session.game, session.practice
    label = "BEST TRY" if practice else "BEST WITH HELP" if was_helped(game) else "BEST"
    figures = {
        "SCORE": f"{game.score:,}",
        label: f"{session.best_score:,}",
        "SUM OF TILES": f"{game.board.tile_sum:,}",
        "HIGHEST TILE (WON)" if game.won else "HIGHEST TILE": str(game.board.max_tile),
    }
    widgets.draw_figures(canvas, layout.figures, figures, lit=["HIGHEST TILE (WON)"])


def _ai_lines(session: Twenty48Session, now: float) -> tuple[str, str]:
    decision, pace = session.last_decision, pace_text(session.pace)
    if session.worker.wait_reason:
        search = session.worker.wait_reason
    elif decision is None:
        search = "Thinking..."
    elif decision.analysis.exact:
        search = "Perfect play, from a table"
    elif decision.analysis.nodes:
        speed = compact(decision.analysis.nodes / decision.seconds)
        search = f"Depth {decision.analysis.depth}, {speed} nodes/s"
    else:
        search = f"Depth {decision.analysis.depth}" if decision.analysis.depth else "Playing"
    if (measured := session.measured_pace(now)) is None or session.paused or session.game.over:
        return search, f"Pace: {pace}"
    return search, f"Pace: {pace}, making {compact(measured)} moves/s"


def _tally_text(practice: Practice) -> str:
    made = f"Made {practice.successes:,} of {practice.tries:,}" if practice.tries else "First try"
    best = practice.best_chance
    return made if best is None else f"{made}; best chance {about_text(best)}"


def _draw_status(canvas: Canvas, box: Box, session: Twenty48Session, now: float) -> None:
    if session.player is not None:
        draw_status(canvas, box, f"AI: {session.player}", _ai_lines(session, now))
        return
    accuracy, practice = session.coaching.accuracy, session.practice
    progress = f"Move {session.game.move_count:,}"
    progress += "" if accuracy is None else f", accuracy {accuracy:.1%}"
    if practice is None:
        draw_status(canvas, box, "You play", [progress, f"Coach: {session.mode}"])
    else:
        title = f"Practice: make {goal_text(practice.goal)}"
        draw_status(canvas, box, title, [progress, _tally_text(practice)])


def _points_text(advice: Advice) -> str:
    analysis = advice.analysis
    if analysis.kind is not ValueKind.POINTS or advice.best is None:
        return ""
    move, points = advice.best.name.title(), analysis[advice.best]
    if analysis.exact:
        return f"{move} expects {points:,.1f} more points"
    is_shown = advice.chances.is_all_but_sure
    return f"{move} expects about {compact(points)} more points" if is_shown else ""


def _draw_coach(canvas: Canvas, layout: Layout, session: Twenty48Session) -> None:
    hint, grade, box = session.hint, session.coaching.last_grade, layout.coach
    if hint is not None:
        draw_chances(canvas, box, hint.board, hint.chances, hint.best, footer=_points_text(hint))
        draw_arrow(canvas, layout.board, hint.board, hint.best)
    elif session.awaits_hint or (session.coaching.is_grading and grade is None):
        draw_note(canvas, box, session.worker.wait_reason or "Thinking...")
    elif shows_ai_keys(session):
        return
    elif session.mode is Mode.GRADES and grade is not None:
        advice, verdict = grade
        footer = f"Your {verdict.played.name.lower()} was {grade_text(verdict)}"
        board, chances = advice.board, advice.chances
        draw_chances(canvas, box, board, chances, verdict.best, verdict.played, footer)
    elif session.game.over:
        draw_note(canvas, box, f"{shown_key('V')} reviews the game")
    else:
        is_graded = session.mode is Mode.GRADES
        offer = f"Press {shown_key('H')} for a hint"
        draw_note(canvas, box, "Your moves are graded here" if is_graded else offer)


def _ending(game: Game) -> tuple[str, str]:
    if game.won and game.rules.stop_at:
        return "Won!", f"{goal_of(game.rules)} in {game.move_count:,} moves"
    return "Game over", f"No move is left, with a highest tile of {game.board.max_tile}"


def _draw_messages(canvas: Canvas, layout: Layout, session: Twenty48Session, now: float) -> None:
    game, board, practice = session.game, layout.board, session.practice
    is_still = session.animation.progress(now) >= 1
    again = f"{shown_key('R')} {'tries again' if practice else 'for a new game'}"
    if session.shows_ending and is_still:
        title, detail = _ending(game)
        figures = _tally_text(practice) if practice else f"Score {game.score:,}"
        has_won = game.board.max_tile >= practice.goal if practice else game.won
        keys = f"{again}, {shown_key('U')} to undo"
        draw_card(canvas, board, title, [detail, figures, keys], has_won)
        widgets.draw_button(canvas, review_button(layout, session))
    elif session.won_at is not None and session.player is None and is_still:
        lines = [f"You made {goal_text(game.board.max_tile)}", "Move to play on"]
        lines = [lines[0], _tally_text(practice), f"{again}, or play on"] if practice else lines
        draw_card(canvas, board, "Won!", lines, True)
    elif session.paused:
        draw_banner(canvas, board, "Paused. Space goes on.", TEXT, at_top=True)
    elif session.player and session.won_at and now < session.won_at + _WIN_SECONDS_FOR_AI:
        draw_banner(canvas, board, f"Won! {goal_of(game.rules)} is made.", ACCENT, at_top=True)
    widgets.draw_notice(canvas, board, session.notices.current)


def draw_session(canvas: Canvas, layout: Layout, session: Twenty48Session, now: float) -> None:
    progress = session.animation.progress(now)
    draw_board(canvas, layout.board, session.game.board, session.last_move, progress)
    _draw_figures(canvas, layout, session)
    _draw_status(canvas, layout.status, session, now)
    _draw_coach(canvas, layout, session)
    _draw_messages(canvas, layout, session, now)
