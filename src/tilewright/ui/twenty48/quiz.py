"""The page of the quiz."""

import time

import pygame

from tilewright.app.play.twenty48.quiz import Quiz
from tilewright.render.canvas import Canvas
from tilewright.render.chances import aim_of, grade_text, reasons_text
from tilewright.render.palette import WARNING
from tilewright.render.tiles import draw_arrow, draw_board, draw_marks
from tilewright.twenty48.coach.notebook import Card
from tilewright.twenty48.rules import describe
from tilewright.ui import widgets
from tilewright.ui.twenty48.chance_panel import draw_chances
from tilewright.ui.twenty48.page import MOVE_OF_KEY, BoardPage, move_keys_button
from tilewright.ui.widgets import Button, draw_card, draw_note, draw_status

_UNITS = {"days": 86_400, "hours": 3600, "minutes": 60}


def _wait_text(seconds: float) -> str:
    unit = next((name for name, size in _UNITS.items() if seconds >= 1.5 * size), None)
    return "a minute" if unit is None else f"{round(seconds / _UNITS[unit])} {unit}"


class QuizPage(BoardPage[Quiz]):
    def buttons(self) -> list[Button]:
        quiz = self.activity
        buttons = [
            Button("Space", "Next", quiz.go_on) if quiz.verdict else move_keys_button("Answer"),
            Button("P", "Practise it", quiz.practise),
            Button("Del", "Remove", quiz.remove),
            Button("Esc", "Back to the game", quiz.leave, other_keys=[pygame.K_n]),
        ]
        return widgets.buttons_in(self.bars, buttons if quiz.card else buttons[-1:])

    def _press_other_key(self, key: int, now: float) -> None:
        if key in MOVE_OF_KEY:
            self.activity.answer(MOVE_OF_KEY[key])
        elif key in (pygame.K_SPACE, pygame.K_RETURN):
            self.activity.go_on()

    def _draw_question(self, canvas: Canvas, card: Card) -> None:
        layout, verdict = self.layout, self.activity.verdict
        draw_board(canvas, layout.board, card.board)
        if verdict is None:
            lines = [f"The goal is {aim_of(card.chances)}.", "You went wrong here once."]
            draw_status(canvas, layout.status, "Your move", lines)
            draw_note(canvas, layout.coach, "Find the best move")
            return
        best, is_right = card.chances.best, self.activity.is_right
        wait = card.answered(is_right=is_right, now=0).due
        lines = [f"{verdict.played.name.title()} is {grade_text(verdict)}."]
        lines += [f"It comes again in {_wait_text(wait)}."]
        draw_status(canvas, layout.status, "Right" if is_right else "Not the best", lines)
        draw_chances(canvas, layout.coach, card.board, card.chances, best, verdict.played)
        if reasons := self.activity.reasons[:1]:
            why = [f"Not the best. {lines[0]} {reasons_text(reasons)}", lines[1]]
            widgets.draw_paragraphs(canvas, layout.status, why)
            draw_marks(canvas, layout.board, card.board, reasons[0].cells, WARNING)
        draw_arrow(canvas, layout.board, card.board, best)

    def draw(self, canvas: Canvas, now: float) -> None:
        quiz, layout = self.activity, self.layout
        self.draw_frame(canvas, "Notebook", describe(quiz.card.rules) if quiz.card else "")
        counts = {"DUE": len(quiz.due), "POSITIONS": len(quiz.cards)}
        counts |= {"RIGHT": quiz.right, "ASKED": quiz.asked}
        widgets.draw_figures(canvas, layout.figures, {name: f"{n:,}" for name, n in counts.items()})
        if quiz.card:
            self._draw_question(canvas, quiz.card)
        elif quiz.cards:
            wait = _wait_text(quiz.cards[0].due - time.time())
            draw_card(canvas, layout.board, "All done", [f"The next comes in {wait}."], False)
        else:
            lines = ["Reviews and graded moves", "put your mistakes here."]
            draw_card(canvas, layout.board, "Empty", lines, False)
        widgets.draw_notice(canvas, layout.board, quiz.notices.current)
