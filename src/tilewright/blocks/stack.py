"""What the real game and the research game share: a state, its chance, and its figures."""

import collections
import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from tilewright.blocks.field import Field, Placement
from tilewright.blocks.finesse import Fault
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import Rules
from tilewright.blocks.scoring import Clear, kind_of, points_for
from tilewright.blocks.start import EMPTY, GARBAGE, Start
from tilewright.blocks.state import State
from tilewright.core.generator import Generator, seed_or_random

PERFECT_CLEAR = "perfect_clear"
# Garbage has a generator of its own, so that it does not change the pieces.
GARBAGE_SEED_MASK = 0x5BD1E995
_MOST_ROWS_TO_DIG = 10


class Lock(NamedTuple):
    placement: Placement
    cleared: dict[int, str]
    """The rows that it filled, as they were."""
    clear: Clear
    points: int
    used_hold: bool
    """Whether the hold was used in this game, and not before its start."""
    fault: Fault | None = None


def painted(rows: Sequence[str], placement: Placement) -> tuple[tuple[str, ...], dict[int, str]]:
    """Gives the rows with a piece's letters in them, and those that it cleared, as they were."""
    rows = list(rows)
    for x, y in placement.cells:
        rows[y] = rows[y][:x] + placement.piece.name + rows[y][x + 1 :]
    full = {y: row for y, row in enumerate(rows) if EMPTY not in row}
    return (*(row for row in rows if EMPTY in row), *[EMPTY * len(rows[0])] * len(full)), full


class Stack:
    def __init__(self, rules: Rules, seed: int | None, start: Start | None = None) -> None:
        self.rules, self.start = rules, start
        self.seed = seed_or_random(seed)
        self._dealer = Generator(self.seed)
        self._digger = Generator(self.seed ^ GARBAGE_SEED_MASK)
        state = start.state_under(rules) if start else State.opening(rules)
        start = start or Start()
        self.state = replace(state, queue=(), bag=state.bag or State.opening(rules).bag)
        self._given = start.queue
        self._deal()
        self.rows = (*start.rows, *[EMPTY * rules.width] * (self.field.height - len(start.rows)))
        """The rows, bottom first, with the letter of the piece that each cell came from."""
        self.score = self.lines = self.pieces = self.attack = self.sent = 0
        self.attacks: tuple[int, ...] = ()
        """`sent`, in the parts in which it went, if each has a hole of its own."""
        self.clears: collections.Counter[str] = collections.Counter()
        self.over = False
        self.ai_used = False
        self.dug = self._laid = self._last_hole = 0
        """The rows of the dig mode that have been cleared, and those that have risen."""
        self._lay_garbage()

    def _deal(self) -> None:
        """Fills the queue, with the pieces of the start before any that are drawn."""
        if self._given:
            room = self.rules.previews + 1 - len(self.state.queue)
            self.state = replace(self.state, queue=self.state.queue + self._given[:room])
            self._given = self._given[room:]
        self.state = self.state.dealt(self._dealer)

    def _lay_garbage(self) -> None:
        """Raises the dig mode's rows. None has its hole under that of the row above."""
        most = min(_MOST_ROWS_TO_DIG, self.rules.height // 2)
        width, holes = self.rules.width, []
        while self._laid < min(self.rules.goal_garbage, self.dug + most):
            step = 1 + self._digger.pick(width - 1) if self._laid else self._digger.pick(width)
            self._last_hole, self._laid = (self._last_hole + step) % width, self._laid + 1
            holes.append(self._last_hole)
        if holes:
            self.state = replace(self.state, field=self.field.raised(holes))
            self._raise_rows(holes)

    def _raise_rows(self, holes: Sequence[int]) -> None:
        width = self.rules.width
        risen = [(GARBAGE * hole + EMPTY).ljust(width, GARBAGE) for hole in reversed(holes)]
        self.rows = (*risen, *self.rows)[: len(self.rows)]

    @property
    def field(self) -> Field:
        return self.state.field

    @property
    def next(self) -> tuple[Piece, ...]:
        return self.state.queue[1:]

    @property
    def held(self) -> Piece | None:
        return self.state.held

    @property
    def may_hold(self) -> bool:
        return self.state.may_hold

    @property
    def level(self) -> int:
        a_level = self.rules.lines_a_level
        return self.rules.start_level + (self.lines // a_level if a_level else 0)

    def _lock(self, placement: Placement, after: State) -> Lock:
        """Counts a piece that has led to the state `after`."""
        began_held = not self.pieces and self.start is not None and self.start.has_held
        used_hold = self.state.has_held and not began_held
        self.state = after
        self._deal()
        clear = self.state.last_clear
        points = points_for(clear, self.rules, self.level)
        self.score += points
        self.lines += clear.lines
        self.pieces += 1
        self.attack += clear.attack
        self.sent += clear.sent
        self.attacks += clear.attacks * self.rules.holes_by_attack
        if kind := kind_of(clear):
            self.clears[kind] += 1
            self.clears[PERFECT_CLEAR] += clear.is_perfect
        self.rows, cleared = painted(self.rows, placement)
        self._raise_rows(clear.holes)
        if self.rules.goal_garbage:
            self.dug += sum(GARBAGE in row for row in cleared.values())
            # A combo is not interrupted, unless nothing is left to dig.
            if not cleared or self.dug == self._laid:
                self._lay_garbage()
        return Lock(placement, cleared, clear, points, used_hold)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        changing = {name: copy.copy(vars(self)[name]) for name in ("_dealer", "_digger", "clears")}
        twin.__dict__ = self.__dict__ | changing
        return twin
