"""The garbage that waits in a replay: when each attack can rise, and with which holes."""

import math
from dataclasses import dataclass

from tilewright.blocks.tetrio.chance import Lehmer
from tilewright.blocks.tetrio.settings import Settings


@dataclass
class Attack:
    key: object
    rows: int
    hole: int | None = None
    """Old replays give it. In new ones it is drawn."""
    due: float = math.inf
    """The frame from which it can rise. It has none until the server has confirmed it."""


class Garbage:
    """With `draws_on_cancel`, a hole is used up by an attack that is cancelled, too."""

    def __init__(self, settings: Settings, *, draws_on_cancel: bool) -> None:
        self._settings, self._draws_on_cancel = settings, draws_on_cancel
        self._chance, self._waiting = Lehmer(settings.seed), list[Attack]()
        self._hole: int | None = None
        self._is_hole_fresh = False
        self._sent: list[int] = []
        """What is left of each attack that we have sent."""

    def note_sent(self, attacks: tuple[int, ...]) -> None:
        self._sent += attacks

    def receive(self, attack: Attack, acknowledged: int | None) -> int:
        """Returns the rows that wait. Ours that the sender had not yet seen cancel some."""
        if acknowledged is not None and self._settings.passthrough in ("zero", "consistent"):
            for number in range(acknowledged, len(self._sent)):
                crossed = min(self._sent[number], attack.rows)
                self._sent[number] -= crossed
                attack.rows -= crossed
        self._waiting += [attack] * (attack.rows > 0)
        return attack.rows

    def confirm(self, key: object, frame: int) -> None:
        if attack := next((each for each in self._waiting if each.key == key), None):
            attack.due = frame + self._settings.garbagespeed

    def _draw_hole(self) -> None:
        self._hole, self._is_hole_fresh = self._chance.pick(self._settings.boardwidth), True

    def _take_row(self, *, may_draw: bool) -> None:
        self._waiting[0].rows -= 1
        if not self._waiting[0].rows:
            del self._waiting[0]
            if may_draw and self._chance.fraction() < self._settings.messiness_change:
                self._draw_hole()

    def cancel(self, rows: int) -> None:
        for _ in range(rows):
            self._take_row(may_draw=self._draws_on_cancel)

    def holes_rising(self, frame: int) -> list[int]:
        self._waiting.sort(key=lambda each: each.due)
        holes: list[int] = []
        while len(holes) < self._settings.garbagecap and self._waiting:
            if (attack := self._waiting[0]).due > frame:
                break
            changes = self._hole is None or self._chance.fraction() < self._settings.messiness_inner
            if changes and not (self._is_hole_fresh and self._draws_on_cancel):
                self._draw_hole()
            holes.append((self._hole or 0) if attack.hole is None else attack.hole)
            self._is_hole_fresh = False
            self._take_row(may_draw=True)
        return holes
