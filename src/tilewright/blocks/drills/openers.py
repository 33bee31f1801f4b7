"""The drill of building the shape in a fumen, from the pieces in any order that allows it."""

import collections
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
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
_ORDERS_TRIED, _MOST_DEAD_ENDS = 150, 10_000
_ANY_PIECE = "?"

Rows = tuple[str, ...]
"""Bottom first. A piece's letter or ? is a cell to fill, and G is one that is filled."""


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
    cells, fitting = placement.cells, (placement.piece.name, _ANY_PIECE)
    if any(y >= len(rows) or rows[y][x] not in fitting for x, y in cells):
        return None
    return _uncleared(_with_cells(rows, cells, GARBAGE))


def _emptied(rows: Rows) -> Rows:
    return tuple("".join(cell if cell == GARBAGE else EMPTY for cell in row) for row in rows)


class Opener(NamedTuple):
    rows: Rows

    @classmethod
    def in_fumen(cls, text: str) -> Self:
        """Takes the coloured cells of the first page that has any, or the pieces that are laid.

        With neither, its grey cells are a shape for any pieces.
        """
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
        if not _has_pieces(rows):
            rows = tuple(row.replace(GARBAGE, _ANY_PIECE) for row in rows)
        if not 0 < (opener := cls(_uncleared(rows))).pieces <= MOST_PIECES:
            raise InputError(f"an opener has 1 to {MOST_PIECES} pieces, not {opener.pieces}")
        return opener

    @property
    def pieces(self) -> int:
        cells = collections.Counter("".join(self.rows).replace(EMPTY, "").replace(GARBAGE, ""))
        if odd := [letter for letter, count in cells.items() if count % BOX_SIDE]:
            colour = "grey cells" if odd[0] == _ANY_PIECE else f"cells of {odd[0]}'s colour"
            raise InputError(f"the {colour} are not whole pieces")
        return cells.total() // BOX_SIDE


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


def _splits_evenly(rows: Rows) -> bool:
    """Tells whether each part that is left is whole pieces. A row that will clear parts nothing."""
    open_cells = {
        (x, y): cell != GARBAGE
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
        if cell not in (EMPTY, GARBAGE) or EMPTY not in row
    }
    while open_cells:
        start, is_empty = open_cells.popitem()
        count, part = int(is_empty), [start]
        for x, y in part:
            for near in open_cells.keys() & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}:
                count += open_cells.pop(near)
                part.append(near)
        if count % BOX_SIDE:
            return False
    return True


def _build(
    state: State, rows: Rows, dead_ends: set[object], any_of: Sequence[Piece] = ()
) -> Route | None:
    """Finds a way with the state's pieces, or if it has none, with `any_of` at each turn."""
    if not _has_pieces(rows):
        return {}
    if (key := (rows, state.queue, state.held)) in dead_ends or len(dead_ends) > _MOST_DEAD_ENDS:
        return None
    for dealt in [replace(state, queue=(piece,)) for piece in any_of] or [state]:
        for placement in dealt.placements():
            if (left := _after(rows, placement)) is not None and _splits_evenly(left):
                rest = _build(dealt.locked(placement), left, dead_ends, any_of)
                if rest is not None:
                    return {state.field: placement} | rest
    dead_ends.add(key)
    return None


def opener_task(opener: Opener, rules: Rules, seed: int) -> Task:
    """Deals bags until some can build it. If none does, it deals an order that can."""
    dealer, count, start = Generator(seed), opener.pieces, Start(_emptied(opener.rows))
    route = _build(start.state_under(rules), opener.rows, set(), shuffled([*Piece], dealer))
    if route is None:
        raise InputError("no order of the pieces was found that builds it")
    queue, dead_ends = tuple(each.piece for each in route.values()), set[object]()
    for _ in range(_ORDERS_TRIED):
        bags = (shuffled([*Piece], dealer) for _ in range(count // len(Piece) + 1))
        dealt = replace(start, queue=tuple(itertools.chain(*bags)))
        if found := _build(dealt.state_under(rules), opener.rows, dead_ends):
            queue, route = dealt.queue, found
            break
    game = practice_at(replace(start, queue=queue), rules, seed)
    return _OpenerTask(game, "Build the shape", count, route, rows=opener.rows)
