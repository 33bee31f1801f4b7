"""What the real game and the research game share: a state, its chance, and its figures."""

import collections
import copy
from typing import NamedTuple, Self

from tilewright.blocks.field import Field, Placement
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import Rules
from tilewright.blocks.scoring import KINDS_OF_CLEAR, Clear, points_for
from tilewright.blocks.state import State
from tilewright.core.generator import Generator, random_seed, require_seed

EMPTY = "."
GARBAGE = "G"
PERFECT_CLEAR = "perfect_clear"
# Garbage has a generator of its own, so that it does not change the pieces.
_GARBAGE_SEED_MASK = 0x5BD1E995


class Lock(NamedTuple):
    placement: Placement
    cleared: dict[int, str]
    """The rows that it filled, as they were."""
    clear: Clear
    points: int


class Stack:
    def __init__(self, rules: Rules, seed: int | None) -> None:
        self.rules = rules
        self.seed = random_seed() if seed is None else require_seed(seed)
        self._dealer = Generator(self.seed)
        self._digger = Generator(self.seed ^ _GARBAGE_SEED_MASK)
        self.state = State.opening(rules).dealt(self._dealer)
        self.rows = (EMPTY * rules.width,) * self.field.height
        """The bottom one first, with the letter of the piece that each cell came from."""
        self.score = self.lines = self.pieces = self.attack = self.sent = 0
        self.clears: collections.Counter[str] = collections.Counter()
        self.over = False
        self.ai_used = False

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

    def _paint(self, placement: Placement, holes: tuple[int, ...]) -> dict[int, str]:
        """Returns the rows that it cleared, as they were."""
        rows, width = list(self.rows), self.rules.width
        for x, y in placement.cells:
            rows[y] = rows[y][:x] + placement.piece.name + rows[y][x + 1 :]
        full = {y: row for y, row in enumerate(rows) if EMPTY not in row}
        risen = [(GARBAGE * hole + EMPTY).ljust(width, GARBAGE) for hole in reversed(holes)]
        kept = [row for row in rows if EMPTY in row]
        self.rows = (*risen, *kept, *[EMPTY * width] * len(full))[: len(rows)]
        return full

    def _lock(self, placement: Placement) -> Lock:
        self.state = self.state.advance(placement, self._digger).dealt(self._dealer)
        clear = self.state.last_clear
        points = points_for(clear, self.rules, self.level)
        self.score += points
        self.lines += clear.lines
        self.pieces += 1
        self.attack += clear.attack
        self.sent += clear.sent
        if clear.lines:
            self.clears[KINDS_OF_CLEAR[clear.spin, clear.lines]] += 1
            self.clears[PERFECT_CLEAR] += clear.is_perfect
        return Lock(placement, self._paint(placement, clear.holes), clear, points)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        changing = {name: copy.copy(vars(self)[name]) for name in ("_dealer", "_digger", "clears")}
        twin.__dict__ = self.__dict__ | changing
        return twin
