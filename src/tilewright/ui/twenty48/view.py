"""Draws a session of 2048."""

from collections.abc import Callable

from tilewright.app.play.pace import pace_text
from tilewright.app.play.twenty48.coaching import GradedMove
from tilewright.app.play.twenty48.session import Twenty48Session
from tilewright.render.canvas import Box, Canvas
from tilewright.render.chances import aim_text, goal_text, grade_text, reasons_text
from tilewright.render.palette import ACCENT, TEXT, WARNING
from tilewright.render.text import compact
from tilewright.render.tiles import draw_board, draw_marks
from tilewright.twenty48.coach.goals import standing
from tilewright.twenty48.coach.practice import Practice, Step
from tilewright.twenty48.coach.preferences import Mode
from tilewright.twenty48.game import Game, was_helped
from tilewright.twenty48.levels.ladder import Level
from tilewright.twenty48.rules import goal_of
from tilewright.ui import widgets
from tilewright.ui.move_keys import shown_key
from tilewright.ui.twenty48.chance_panel import draw_chances, draw_hint
from tilewright.ui.twenty48.page import Layout
from tilewright.ui.widgets import Button, draw_banner, draw_card, draw_note, draw_status

_WIN_SECONDS_FOR_AI = 2.5


def shows_ai_keys(session: Twenty48Session) -> bool:
    return session.player is not None and not session.wants_hint


def offers_lessons(session: Twenty48Session) -> bool:
    """Tells whether the coach's panel is free to offer them, on a first start."""
    is_free = session.mode is Mode.OFF and not (session.wants_hint or session.player)
    return session.offers_lessons and is_free and not session.game.over


def review_button(layout: Layout, session: Twenty48Session) -> Button:
    box = Box(0, 0, 200, 38).move_to(center=(layout.board.centerx, layout.board.centery + 133))
    return Button("V", "Review this game", session.review, is_lit=True, box=box)


def lessons_button(layout: Layout, run: Callable[[], object]) -> Button:
    """Returns the button with which a first start offers the lessons."""
    box = Box(layout.coach.left + 14, layout.coach.bottom - 52, 220, 38)
    return Button(shown_key("T"), "Take the lessons", run, is_lit=True, box=box)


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
    if (chances := practice.at_start) is None:
        return made
    player = "the AI" if chances.level is Level.BEST else f"level {chances.level}"
    player = "perfect play" if chances.is_exact and chances.table else player
    return f"{made}; {player}: {'' if chances.is_exact else 'about '}{chances.expected:.0%}"


def _draw_lesson(canvas: Canvas, layout: Layout, step: Step) -> None:
    widgets.draw_paragraphs(
        canvas, layout.lesson, [step.lesson.text, f"Task: {step.exercise.task}"]
    )


def _draw_status(canvas: Canvas, box: Box, session: Twenty48Session, now: float) -> None:
    if session.player is not None:
        draw_status(canvas, box, f"AI: {session.player}", _ai_lines(session, now))
        return
    accuracy, practice = session.coaching.accuracy, session.practice
    progress = f"Move {session.game.move_count:,}"
    progress += "" if accuracy is None else f", accuracy {accuracy:.1%}"
    if practice is None:
        draw_status(canvas, box, "You play", [progress, f"Coach: {session.mode}"])
    elif step := practice.step:
        title = f"{step.lesson.name}: {step.number + 1} of {len(step.lesson.exercises)}"
        left = max(step.exercise.most_moves - session.game.move_count, 0)
        draw_status(canvas, box, title, [progress, f"Moves left: {left}"])
    else:
        title = f"Practice: make {aim_text(practice.goal, standing(practice.start, practice.goal))}"
        draw_status(canvas, box, title, [progress, _tally_text(practice)])


def _draw_grade(
    canvas: Canvas, layout: Layout, session: Twenty48Session, grade: GradedMove, now: float
) -> None:
    (advice, verdict), game = grade, session.game
    footer = f"Your {verdict.played.name.lower()} was {grade_text(verdict)}"
    if (step := session.ended_step) and not step.exercise.is_kept(game.start, game.board):
        footer = f"Your {game.moves[-1].name.lower()} broke the rule of the task"
    chances = advice.chances
    draw_chances(canvas, layout.coach, advice.board, chances, verdict.best, verdict.played, footer)
    if reasons := grade.reasons:
        widgets.draw_paragraphs(canvas, layout.status, [reasons_text(reasons)])
        if verdict.turn + 1 == game.move_count and session.animation.progress(now) >= 1:
            cells = {cell for reason in reasons[:2] for cell in reason.cells_after}
            draw_marks(canvas, layout.board, game.board, cells, WARNING)


def _draw_coach(canvas: Canvas, layout: Layout, session: Twenty48Session, now: float) -> None:
    hint, grade, box = session.hint, session.coaching.last_grade, layout.coach
    if hint is not None:
        is_lesson = session.practice and session.practice.step
        draw_hint(canvas, layout, hint, layout.status if is_lesson else None)
    elif session.awaits_hint or (session.coaching.is_grading and grade is None):
        draw_note(canvas, box, session.worker.wait_reason or "Thinking...")
    elif shows_ai_keys(session):
        return
    elif session.mode is Mode.GRADES and grade is not None:
        _draw_grade(canvas, layout, session, grade, now)
    elif session.game.over:
        draw_note(canvas, box, f"{shown_key('V')} reviews the game")
    elif offers_lessons(session):
        draw_status(canvas, box, "New to 2048?", ["Six short lessons show you", "how to reach it."])
        widgets.draw_button(canvas, lessons_button(layout, lambda: None))
    else:
        is_graded = session.mode is Mode.GRADES
        offer = f"Press {shown_key('H')} for a hint"
        draw_note(canvas, box, "Your moves are graded here" if is_graded else offer)


def _ending(game: Game) -> tuple[str, str]:
    if game.won and game.rules.stop_at:
        return "Won!", f"{goal_of(game.rules)} in {game.move_count:,} moves"
    return "Game over", f"No move is left, with a highest tile of {game.board.max_tile}"


def _draw_exercise_card(canvas: Canvas, area: Box, session: Twenty48Session, step: Step) -> None:
    if session.has_succeeded:
        moves = f"That took {session.game.move_count} of {step.exercise.most_moves} moves"
        ahead = "Space for the next position" if step.next else "Space for the other lessons"
        draw_card(canvas, area, "Well done!", [moves, ahead], True)
    else:
        is_kept = step.exercise.is_kept(step.exercise.board, session.game.board)
        why = "No moves are left" if is_kept else "A tile left its place"
        draw_banner(canvas, area, f"{why}. Space tries again.", WARNING, at_top=True)


def _draw_messages(canvas: Canvas, layout: Layout, session: Twenty48Session, now: float) -> None:
    game, board, practice = session.game, layout.board, session.practice
    is_still = session.animation.progress(now) >= 1
    again = f"{shown_key('R')} {'tries again' if practice else 'for a new game'}"
    if session.ended_step and is_still:
        _draw_exercise_card(canvas, board, session, session.ended_step)
    elif session.shows_ending and is_still:
        title, detail = _ending(game)
        figures = _tally_text(practice) if practice else f"Score {game.score:,}"
        has_won = practice.has_succeeded if practice else game.won
        keys = f"{again}, {shown_key('U')} to undo"
        draw_card(canvas, board, title, [detail, figures, keys], has_won)
        widgets.draw_button(canvas, review_button(layout, session))
    elif session.won_at is not None and session.player is None and is_still:
        lines = [
            f"You made {goal_text(practice.goal if practice else game.board.max_tile)}",
            "Move to play on",
        ]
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
    if session.practice and session.practice.step:
        _draw_lesson(canvas, layout, session.practice.step)
    else:
        _draw_figures(canvas, layout, session)
    _draw_status(canvas, layout.status, session, now)
    _draw_coach(canvas, layout, session, now)
    _draw_messages(canvas, layout, session, now)
