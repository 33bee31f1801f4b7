"""What a move does to a board, in the terms that players use: corners, rows, merges and risks."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tilewright.twenty48.board import Board, spawn_cells, with_tile
from tilewright.twenty48.lines import journeys_of
from tilewright.twenty48.rules import FOUR_ONE_IN, Move, Rules

LARGE = 4
"""Tiles below this rank are moved about too freely for their places to be a fault."""
_BURYING_GAP = 2


class Edge(NamedTuple):
    name: str
    cells: range
    away: Move
    """The move that pulls tiles off it."""
    inward: tuple[range, ...]
    """The lines that run away from it, each from its cell on the edge."""


@functools.cache
def lines_of(width: int, height: int) -> tuple[range, ...]:
    """Gives the cells of each row, and then of each column."""
    cells = range(width * height)
    rows = (cells[at : at + width] for at in cells[::width])
    return (*rows, *(cells[column::width] for column in range(width)))


@functools.cache
def edges_of(width: int, height: int) -> tuple[Edge, ...]:
    rows, columns = lines_of(width, height)[:height], lines_of(width, height)[height:]
    return (
        Edge("top row", rows[0], Move.DOWN, columns),
        Edge("bottom row", rows[-1], Move.UP, tuple(line[::-1] for line in columns)),
        Edge("left column", columns[0], Move.RIGHT, rows),
        Edge("right column", columns[-1], Move.LEFT, tuple(line[::-1] for line in rows)),
    )


def home_edge(board: Board) -> Edge | None:
    """Gives the edge along which the player builds: the heaviest of those under a highest tile."""
    cells, top = board.exponents, max(board.exponents)
    edges = edges_of(board.width, board.height)
    under_top = (edge for edge in edges if any(cells[cell] == top for cell in edge.cells))
    return max(under_top, key=lambda edge: sum(1 << cells[c] for c in edge.cells), default=None)


def top_corners(board: Board) -> list[int]:
    """Lists the corners that hold a highest tile."""
    cells, top = board.exponents, max(board.exponents)
    corners = 0, board.width - 1, len(cells) - board.width, len(cells) - 1
    return [cell for cell in corners if cells[cell] == top]


def is_locked(board: Board, edge: Edge) -> bool:
    """Tells whether no move along the edge can shift its tiles."""
    line = [board.exponents[cell] for cell in edge.cells]
    return all(line) and all(map(int.__ne__, line, line[1:]))


def side_by_side(board: Board) -> Iterator[tuple[int, int]]:
    for line in lines_of(board.width, board.height):
        yield from itertools.pairwise(line)


def ready_merges(board: Board) -> list[tuple[int, int]]:
    """Lists the pairs of equal tiles that have nothing between them."""
    cells, pairs = board.exponents, []
    for line in lines_of(board.width, board.height):
        taken = [cell for cell in line if cells[cell]]
        pairs += [(a, b) for a, b in itertools.pairwise(taken) if cells[a] == cells[b]]
    return pairs


def buried_cells(board: Board) -> dict[int, tuple[int, ...]]:
    """Finds the cells that far larger tiles shut in, and gives the cells of those tiles.

    One lies between two such tiles, or has one between it and the open side of the board.
    """
    cells, found = board.exponents, dict[int, tuple[int, ...]]()

    def covers(cover: int, cell: int, least: int) -> bool:
        return cells[cover] >= max(cells[cell] + _BURYING_GAP, least)

    for line in lines_of(board.width, board.height):
        for first, middle, last in zip(line, line[1:], line[2:], strict=False):
            if cells[middle] and covers(first, middle, LARGE) and covers(last, middle, LARGE):
                found[middle] = first, last
    if edge := home_edge(board):
        for line in edge.inward:
            pairs = itertools.pairwise(line)
            found |= {cell: (cover,) for cell, cover in pairs if covers(cover, cell, LARGE + 1)}
        for corner, inner, *_ in edge.cells, edge.cells[::-1]:
            if cells[corner] and covers(inner, corner, max(cells)):
                found[corner] = (inner,)
    return found


def new_positions(after: Board, rules: Rules) -> Iterator[tuple[float, Board]]:
    """Yields each board that the new tile can make, with its probability."""
    cells = spawn_cells(after, rules.spawn)
    for cell in cells:
        for exponent, ways in (1, FOUR_ONE_IN - 1), (2, 1):
            yield ways / FOUR_ONE_IN / len(cells), with_tile(after, cell, exponent)


def risk_of_jam(after: Board, rules: Rules, tiles: int) -> float:
    """Gives the chance that one of so many new tiles leaves no move, under the safest play."""
    if after.exponents.count(0) > tiles:
        return 0.0
    total = 0.0
    for chance, position in new_positions(after, rules):
        least = 1.0
        for move in Move:
            reply = position.slide(move, rules)[0]
            if least and reply != position:
                least = min(least, risk_of_jam(reply, rules, tiles - 1))
        total += chance * least
    return total


def reachable(after: Board, rules: Rules, moves: int) -> set[Board]:
    """Finds the boards that up to so many moves can lead to, if no new tile comes."""
    found = newest = {after}
    for _ in range(moves):
        newest = {board.slide(move, rules)[0] for board in newest for move in Move} - found
        found = found | newest
    return found


@dataclass(frozen=True)
class Outcome:
    """One move on one board, before its new tile."""

    before: Board
    rules: Rules
    move: Move

    @property
    def name(self) -> str:
        return self.move.name.lower()

    @functools.cached_property
    def after(self) -> Board:
        return self.before.slide(self.move, self.rules)[0]

    @functools.cached_property
    def journeys(self) -> dict[int, int]:
        """The cell that each tile goes to, by the cell that it comes from."""
        board = self.before
        return journeys_of(board.exponents, board.width, self.move, self.rules.movement)

    def sources_of(self, *cells: int) -> list[int]:
        return [source for source, target in self.journeys.items() if target in cells]

    @functools.cached_property
    def merges(self) -> dict[int, list[int]]:
        """By rank, the cells that a pair of merging tiles comes from."""
        pairs = map(self.sources_of, set(self.journeys.values()))
        return {self.before.exponents[pair[0]]: pair for pair in pairs if pair[1:]}

    @functools.cached_property
    def ready(self) -> dict[int, list[int]]:
        """The same for the pairs that it leaves in line to merge."""
        pairs = ready_merges(self.after)
        return {self.after.exponents[pair[0]]: self.sources_of(*pair) for pair in pairs}
