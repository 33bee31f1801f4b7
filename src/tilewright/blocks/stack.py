"""What the real game and the research game share: the pieces to come, and those locked."""

import copy
from typing import Self

from tilewright.blocks.field import Field, Placement
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import LINES_A_LEVEL, Dealing, Rules
from tilewright.core.generator import Generator, random_seed, require_seed

EMPTY = "."


class Stack:
    def __init__(self, rules: Rules, seed: int | None) -> None:
        self.rules = rules
        self.seed = random_seed() if seed is None else require_seed(seed)
        self.field = Field.empty(rules.width, rules.height + rules.hidden_rows)
        self.rows = (EMPTY * rules.width,) * self.field.height
        """The bottom one first, with the letter of the piece that each cell came from."""
        self.score = self.lines = self.pieces = 0
        self.over = False
        self.ai_used = False
        self.held: Piece | None = None
        self._generator = Generator(self.seed)
        self._bag: tuple[Piece, ...] = ()
        self.next = tuple(self._deal() for _ in range(rules.previews))

    @property
    def level(self) -> int:
        return self.rules.start_level + self.lines // LINES_A_LEVEL

    def _deal(self) -> Piece:
        choices = self._bag or tuple(Piece)
        piece = choices[self._generator.pick(len(choices))]
        if self.rules.dealing is Dealing.BAG:
            self._bag = tuple(each for each in choices if each is not piece)
        return piece

    def _take_next(self) -> Piece:
        piece, *others = *self.next, self._deal()
        self.next = tuple(others)
        return piece

    def _lock(self, placement: Placement) -> dict[int, str]:
        """Returns the rows that it cleared, as they were."""
        self.field, full = self.field.place(placement)
        rows = list(self.rows)
        for x, y in placement.cells:
            rows[y] = rows[y][:x] + placement.piece.name + rows[y][x + 1 :]
        kept = [row for y, row in enumerate(rows) if y not in full]
        self.rows = (*kept, *[EMPTY * self.rules.width] * len(full))
        self.lines += len(full)
        self.pieces += 1
        return {y: rows[y] for y in full}

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__ | {"_generator": copy.copy(self._generator)}
        return twin
