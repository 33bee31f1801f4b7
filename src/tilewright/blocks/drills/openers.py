"""The drill of building the shape in a fumen, from the pieces in any order that allows it."""

import collections
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from tilewright.blocks.drills.tasks import Route, Task, shuffled
from tilewright.blocks.field import Placement
from tilewright.blocks.fumen.pasted import holds_fumen, pages_in
from tilewright.blocks.game import Game, practice_at
from tilewright.blocks.pieces import BOX_SIDE, Piece
from tilewright.blocks.rules import Rules
from tilewright.blocks.start import EMPTY, GARBAGE, Start
from tilewright.blocks.state import State
from tilewright.blocks.timeline import Timeline
from tilewright.core.errors import InputError
from tilewright.core.generator import Generator

MOST_PIECES = 21
_ORDERS_TRIED = 150

Rows = tuple[str, ...]
"""Bottom first. A piece's letter is a cell to fill, and G is one that is filled."""


def _has_pieces(rows: Rows) -> bool:
    return bool("".join(rows).strip(EMPTY + GARBAGE))


def _with_cells(rows: Rows, cells: Sequence[tuple[int, int]], letter: str) -> Rows:
    return tuple(
        "".join(letter if (x, y) in cells else cell for x, cell in enumerate(row))
        for y, row in enumerate(rows)
    )


def _uncleared(rows: Rows) -> Rows:
    return tuple(row for row in rows if row.strip(GARBAGE))


def _after(rows: Rows, placement: Placement) -> Rows | None:
    """Gives what is left to build, or None if the piece is not in its place."""
    cells = placement.cells
    if any(y >= len(rows) or rows[y][x] != placement.piece.name for x, y in cells):
        return None
    return _uncleared(_with_cells(rows, cells, GARBAGE))


def _greyed(rows: Rows, letter: str) -> Rows:
    """Puts this letter in the place of every piece's."""
    return tuple("".join(letter if c in Piece.__members__ else c for c in row) for row in rows)


class Opener(NamedTuple):
    rows: Rows

    @classmethod
    def in_fumen(cls, text: str) -> Self:
        """Takes the coloured cells of the first page that has any, or the pieces that are laid."""
        if not holds_fumen(text):
            raise InputError("it is not a fumen")
        pages = pages_in(text)
        rows = pages[0].rows
        if pages[0].placement is None or _has_pieces(rows):
            rows = next((page.rows for page in pages if _has_pieces(page.rows)), rows)
        else:
            for page in pages[:MOST_PIECES]:
                if page.placement is None or not page.locks:
                    break
                standing = [y for y, row in enumerate(rows) if EMPTY in row]
                cells = [(x, standing[y]) for x, y in page.placement.cells if y < len(standing)]
                rows = _with_cells(rows, cells, page.placement.piece.name)
        opener = cls(_uncleared(rows))
        if not 0 < len(opener.pieces) <= MOST_PIECES:
            raise InputError(f"an opener has 1 to {MOST_PIECES} pieces in their own colours")
        return opener

    @property
    def pieces(self) -> list[Piece]:
        cells = collections.Counter("".join(self.rows))
        if odd := [piece.name for piece in Piece if cells[piece.name] % BOX_SIDE]:
            raise InputError(f"the cells of {odd[0]}'s colour are not whole pieces")
        return [piece for piece in Piece for _ in range(cells[piece.name] // BOX_SIDE)]


@dataclass(frozen=True)
class _OpenerTask(Task):
    rows: Rows = ()

    def _left(self, game: Game) -> Rows | None:
        rows: Rows | None = self.rows
        timeline = Timeline(game)
        for lock in (timeline.at(number + 1).last_lock for number in range(game.pieces)):
            rows = rows and lock and _after(rows, lock.placement)
        return rows

    def verdict(self, game: Game) -> bool | None:
        if (left := self._left(game)) is not None and not _has_pieces(left):
            return True
        return False if left is None or game.over else None

    def outline(self, game: Game) -> Rows:
        return self._left(game) or ()


def _build(state: State, rows: Rows, dead_ends: set[object]) -> Route | None:
    if not _has_pieces(rows):
        return {}
    if (key := (rows, state.queue, state.held)) in dead_ends:
        return None
    for placement in state.placements():
        if (left := _after(rows, placement)) is not None:
            rest = _build(state.locked(placement), left, dead_ends)
            if rest is not None:
                return {state.field: placement} | rest
    dead_ends.add(key)
    return None


def opener_task(opener: Opener, rules: Rules, seed: int) -> Task:
    """Deals bags until some can build it. If none does, it deals the shape's own pieces."""
    dealer, pieces, dead_ends = Generator(seed), opener.pieces, set[object]()
    bags = [[*Piece]] * (len(pieces) // len(Piece) + 1)
    for groups in [bags] * _ORDERS_TRIED + [[pieces, [*Piece]]] * _ORDERS_TRIED:
        queue = tuple(piece for group in groups for piece in shuffled(group, dealer))
        start = Start(_greyed(opener.rows, EMPTY), queue)
        if route := _build(start.state_under(rules), opener.rows, dead_ends):
            game = practice_at(start, rules, seed)
            return _OpenerTask(game, "Build the shape", len(pieces), route, rows=opener.rows)
    raise InputError("no order of the pieces was found that builds it")
