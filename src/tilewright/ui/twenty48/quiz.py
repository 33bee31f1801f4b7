"""The screen that asks the notebook's positions again."""

import random
import time
from collections.abc import Callable

import pygame

from tilewright.core.errors import InputError
from tilewright.render.canvas import Canvas
from tilewright.render.chances import goal_text, grade_text
from tilewright.render.tiles import draw_arrow, draw_board
from tilewright.twenty48.coach.notebook import Card, Notebook
from tilewright.twenty48.coach.verdict import INACCURACY, Verdict, by_chance
from tilewright.twenty48.endgame.words import SYMMETRIES
from tilewright.twenty48.rules import describe
from tilewright.ui.notices import Notices
from tilewright.ui.twenty48.chance_panel import draw_chances
from tilewright.ui.twenty48.page import MOVE_OF_KEY, BoardPage, move_key
from tilewright.ui.widgets import Key, draw_card, draw_figure, draw_note, draw_notice, draw_status

_UNITS = {"days": 86_400, "hours": 3600, "minutes": 60}


def _wait_text(seconds: float) -> str:
    unit = next((name for name, size in _UNITS.items() if seconds >= 1.5 * size), None)
    return "a minute" if unit is None else f"{round(seconds / _UNITS[unit])} {unit}"


class Quiz(BoardPage):
    """Once it has closed, `to_practise` is the position that the user chose for that, if any."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._notices = Notices(warn)
        self._notebook = Notebook(self._notices.warn)
        self._cards: list[Card] = []
        self.card: Card | None = None
        self.verdict: Verdict | None = None
        self.to_practise: Card | None = None
        self.asked = self.right = 0
        self._attempt(self._ask_next)

    def _attempt(self, action: Callable[[], None]) -> None:
        try:
            action()
        except InputError as error:
            self._notices.warn(f"The notebook cannot be used: {error}.")

    @property
    def _due(self) -> list[Card]:
        return [card for card in self._cards if card.due <= time.time() + 1]

    def _ask_next(self) -> None:
        self._cards, self.verdict = self._notebook.cards(), None
        self.card = self._due[0].turned(random.choice(SYMMETRIES)) if self._due else None

    def _answer(self, card: Card, verdict: Verdict) -> None:
        self.verdict, is_right = verdict, verdict.share < INACCURACY
        self.asked, self.right = self.asked + 1, self.right + is_right
        self._notebook.record(card, is_right=is_right)
        self._cards = self._notebook.cards()

    def _remove(self, card: Card) -> None:
        self._notebook.remove(card)
        self._ask_next()

    def bar_keys(self) -> list[Key]:
        back = pygame.K_ESCAPE, "Esc", "Back to the game"
        if self.card is None:
            return [back]
        first = (pygame.K_SPACE, "Space", "Next") if self.verdict else move_key("Answer")
        return [first, (pygame.K_p, "P", "Practise it"), (pygame.K_DELETE, "Del", "Remove"), back]

    def press(self, key: int, now: float) -> None:
        card, move = self.card, MOVE_OF_KEY.get(key)
        if key in (pygame.K_ESCAPE, pygame.K_n):
            self.is_open = False
        elif key in (pygame.K_SPACE, pygame.K_RETURN) and (self.verdict or card is None):
            self._attempt(self._ask_next)
        elif card is None:
            return
        elif move is not None and move in card.chances.by_move and self.verdict is None:
            self._attempt(lambda: self._answer(card, by_chance(card.chances, move)))
        elif key == pygame.K_DELETE:
            self._attempt(lambda: self._remove(card))
        elif key == pygame.K_p:
            self.to_practise, self.is_open = card, False

    def _draw_nothing_due(self, canvas: Canvas) -> None:
        lines = ["Reviews and graded moves", "put your mistakes here."]
        if self._cards:
            lines = [f"The next comes in {_wait_text(self._cards[0].due - time.time())}."]
        draw_card(canvas, self.layout.board, "All done" if self._cards else "Empty", lines, False)

    def _draw_question(self, canvas: Canvas, card: Card) -> None:
        layout, verdict = self.layout, self.verdict
        draw_board(canvas, layout.board, card.board)
        if verdict is None:
            lines = [f"The goal is {goal_text(card.chances.goal)}.", "You went wrong here once."]
            draw_status(canvas, layout.status, "Your move", lines)
            draw_note(canvas, layout.coach, "Find the best move")
            return
        best, is_right = card.chances.best, verdict.share < INACCURACY
        wait = card.answered(is_right=is_right, now=0).due
        lines = [f"{verdict.played.name.title()} is {grade_text(verdict)}."]
        lines += [f"It comes again in {_wait_text(wait)}."]
        draw_status(canvas, layout.status, "Right" if is_right else "Not the best", lines)
        draw_chances(canvas, layout.coach, card.board, card.chances, best, verdict.played)
        draw_arrow(canvas, layout.board, card.board, best)

    def draw(self, canvas: Canvas, now: float) -> None:
        self.draw_frame(canvas, "Notebook", describe(self.card.rules) if self.card else "")
        figures = {"DUE": len(self._due), "POSITIONS": len(self._cards)}
        figures |= {"RIGHT": self.right, "ASKED": self.asked}
        for box, (label, figure) in zip(self.layout.figures, figures.items(), strict=True):
            draw_figure(canvas, box, label, f"{figure:,}")
        if self.card is None:
            self._draw_nothing_due(canvas)
        else:
            self._draw_question(canvas, self.card)
        draw_notice(canvas, self.layout.board, self._notices.current)
