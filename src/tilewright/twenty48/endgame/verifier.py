"""Checks a table by the plain rules of `Board`. It shares no move and no sum with the builder."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tilewright.core.errors import FailedCheckError, require_int
from tilewright.core.generator import require_seed
from tilewright.twenty48.board import Board, spawn_cells, with_tile
from tilewright.twenty48.endgame import USUAL_CHECKED_BOARDS
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.table import Table
from tilewright.twenty48.endgame.table_file import BLOCK_BOARDS
from tilewright.twenty48.endgame.words import LARGE, ranks_of, small_sum
from tilewright.twenty48.rules import FOUR_ONE_IN

_CHANCE_OF_RANK = {1: 1 - 1 / FOUR_ONE_IN, 2: 1 / FOUR_ONE_IN}
_MOST_AT_ONCE = 1000


class Verified(NamedTuple):
    boards: int
    """How many boards were checked against their successors. All checksums were read."""
    largest_gap: float
    """The largest gap between a stored value and the one that its successors give."""


class _Outcome(NamedTuple):
    """What a move gains at once, and the stored word that it leads to if play goes on."""

    reward: float
    word: int | None


def _outcomes(problem: Problem, position: Board) -> Iterator[_Outcome]:
    rules = problem.rules
    for move in position.legal_moves(rules):
        after, gain = position.slide(move, rules)
        ranks = tuple(min(exponent, LARGE) for exponent in after.exponents)
        reward = gain if problem.goal is None else 0
        if problem.goal_cells(ranks) is None:
            continue
        if problem.is_final(ranks):
            yield _Outcome(reward if problem.goal is None else 1, None)
        elif small_sum(ranks) <= problem.last_sum:
            yield _Outcome(reward, problem.stored_word(ranks))


def _spawns(problem: Problem, word: int) -> Iterator[tuple[float, int, list[_Outcome]]]:
    """Yields, for each new tile, its chance, its rank, and what the moves then lead to."""
    ranks = ranks_of(word, problem.places)
    # Large tiles all differ, so that none merges.
    exponents = tuple(rank + cell if rank == LARGE else rank for cell, rank in enumerate(ranks))
    board = Board(problem.rules.width, problem.rules.height, exponents)
    cells = spawn_cells(board, problem.rules.spawn)
    for cell in cells:
        for rank, chance in _CHANCE_OF_RANK.items():
            yield chance / len(cells), rank, list(_outcomes(problem, with_tile(board, cell, rank)))


def _bounds(table: Table, tile_sum: int, words: list[int]) -> Iterator[tuple[float, float]]:
    """Gives bounds on each board's value, which are equal unless a successor is missing."""
    spawns = [list(_spawns(table.problem, word)) for word in words]
    known: dict[int | None, float] = {None: 0}
    for rank in _CHANCE_OF_RANK:
        moves = (each for board in spawns for _, r, some in board if r == rank for each in some)
        later = sorted({each.word for each in moves if each.word is not None})
        values = table.values_of(tile_sum + (1 << rank), np.array(later, np.int64))
        known.update(zip(later, values.tolist(), strict=True))
    if table.header.is_complete and any(map(math.isnan, known.values())):
        raise FailedCheckError(f"{table.path} lacks a successor of a board of sum {tile_sum}")

    def value(board: list[tuple[float, int, list[_Outcome]]], missing: float) -> float:
        def worth(move: _Outcome) -> float:
            return move.reward + (missing if math.isnan(known[move.word]) else known[move.word])

        return sum(chance * max(map(worth, moves), default=0) for chance, _, moves in board)

    return ((value(board, 0), value(board, 1)) for board in spawns)


def _sample(table: Table, tile_sum: int, chosen: list[int]) -> Iterator[tuple[int, float]]:
    """Yields the words and values at these places of a layer, reading every block on the way."""
    stored, places = table.stored(tile_sum), np.sort(chosen)
    assert stored is not None
    for index in range(len(stored.first_numbers)):
        numbers, values = stored.block(index)
        own = places[places // BLOCK_BOARDS == index] % BLOCK_BOARDS
        words = stored.numbering.boards_of(tile_sum, numbers[own])
        yield from zip(words.tolist(), values[own].tolist(), strict=True)


def verify_table(
    table: Table,
    *,
    boards: int = USUAL_CHECKED_BOARDS,
    seed: int = 0,
    on_progress: Callable[[float], None] = lambda _share: None,
) -> Verified:
    """Reads the whole file, and checks about so many boards, from every layer."""
    share = require_int("boards", boards, 1, 2**62) / max(table.boards, 1)
    generator, checked, largest_gap = np.random.default_rng(require_seed(seed)), 0, 0.0
    for done, tile_sum in enumerate(table.sums, 1):
        count = table.boards_in(tile_sum)
        chosen = generator.choice(count, min(count, math.ceil(share * count)), replace=False)
        # The value of a board that has made its goal is that of the table which comes next.
        sample = [
            (word, value)
            for word, value in _sample(table, tile_sum, chosen.tolist())
            if not table.problem.has_ended(ranks_of(word, table.problem.places))
        ]
        for first in range(0, len(sample), _MOST_AT_ONCE):
            part = dict(sample[first : first + _MOST_AT_ONCE])
            for word, (low, high) in zip(part, _bounds(table, tile_sum, [*part]), strict=True):
                gap = max(low - part[word], part[word] - high)
                if gap > 2 * table.header.precision:
                    raise FailedCheckError(
                        f"{table.path} has {part[word]:.7g} for the board {word % 2**64:016x}, "
                        f"where its successors give {low if low > part[word] else high:.7g}"
                    )
                largest_gap = max(largest_gap, gap)
        checked += len(sample)
        on_progress(done / len(table.sums))
    return Verified(checked, largest_gap)
