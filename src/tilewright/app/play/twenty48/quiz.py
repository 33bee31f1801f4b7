"""The quiz, which asks the notebook's positions again."""

import contextlib
import random
import time
from collections.abc import Iterator

from tilewright.app.play.activity import Dialog, FrontEnd
from tilewright.core.errors import InputError
from tilewright.twenty48.coach.notebook import Card, Notebook
from tilewright.twenty48.coach.reasons import Reason, reasons_for
from tilewright.twenty48.coach.verdicts import INACCURACY, Verdict, by_chance
from tilewright.twenty48.endgame.words import SYMMETRIES
from tilewright.twenty48.rules import Move


class Quiz(Dialog[Card]):
    """Asks each `card` that is due, turned at random. Its `verdict` comes with the answer."""

    def __init__(self, front_end: FrontEnd) -> None:
        super().__init__(front_end)
        self._notebook = Notebook(self.notices.warn)
        self.cards: list[Card] = []
        self.card: Card | None = None
        self.verdict: Verdict | None = None
        self.reasons: list[Reason] = []
        self.asked = self.right = 0
        self.go_on()

    @contextlib.contextmanager
    def _using_notebook(self) -> Iterator[Notebook]:
        try:
            yield self._notebook
        except InputError as error:
            self.notices.warn(f"The notebook cannot be used: {error}.")

    @property
    def due(self) -> list[Card]:
        return [card for card in self.cards if card.due <= time.time() + 1]

    @property
    def is_right(self) -> bool:
        return self.verdict is not None and self.verdict.share < INACCURACY

    def _ask_next(self) -> None:
        self.cards, self.verdict = self._notebook.cards(), None
        self.card = self.due[0].turned(random.choice(SYMMETRIES)) if self.due else None

    def go_on(self) -> None:
        """Asks the next card, unless the present one still waits for its answer."""
        if self.verdict or self.card is None:
            with self._using_notebook():
                self._ask_next()

    def answer(self, move: Move) -> None:
        if self.card and move in self.card.chances.by_move and self.verdict is None:
            self.verdict = by_chance(self.card.chances, move)
            self.reasons = reasons_for(self.card.board, self.card.rules, self.verdict)
            self.asked, self.right = self.asked + 1, self.right + self.is_right
            with self._using_notebook() as notebook:
                notebook.record(self.card, is_right=self.is_right)
                self.cards = notebook.cards()

    def remove(self) -> None:
        if self.card:
            with self._using_notebook() as notebook:
                notebook.remove(self.card)
                self._ask_next()

    def practise(self) -> None:
        if self.card:
            self._finish(self.card)
