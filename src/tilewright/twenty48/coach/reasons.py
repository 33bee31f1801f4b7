"""Why a move is worse than the best one, in a player's words.

Each reason is a fact about the move that does not hold of the better move, and is worked out from
the two boards. A fault that both moves share is no reason.
"""

import enum
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from tilewright.twenty48.board import Board
from tilewright.twenty48.coach import outcomes
from tilewright.twenty48.coach.outcomes import (
    LARGE,
    Edge,
    Outcome,
    home_edge,
    is_locked,
    top_corners,
)
from tilewright.twenty48.coach.verdicts import INACCURACY, Verdict
from tilewright.twenty48.rules import Rules

_MOST_REASONS = 3
_JAM_HORIZON, _PLAN_HORIZON = 3, 5
# A risk is named if it adds this much, and comes first if it adds this share of the move's cost.
_LEAST_RISK, _DECISIVE = 0.02, 0.5
# What orders the reasons. Those about particular tiles weigh about as much as those tiles' rank.
_FATAL, _CORNER, _SCATTERED, _FORCED, _UNLOCKED, _RISKY = 900, 800, 700, 600, 500, 400
# Those that belong to no habit come after all that do.
_MINOR = 0.01


class Habit(enum.StrEnum):
    """A kind of reason."""

    CORNER = "corner"
    ROW = "row"
    FORCED = "forced"
    BURYING = "burying"
    MERGES = "merges"
    CHAIN = "chain"
    CROWDING = "crowding"


class Reason(NamedTuple):
    habit: Habit | None
    """None if the move has no fault to see, and only prepares less well than the better one."""
    text: str
    """A clause, such as "it lifts your 1024 out of the corner"."""
    cells: tuple[int, ...]
    """The cells concerned, in reading order from 0, on the board before the move."""
    cells_after: tuple[int, ...]
    weight: float


def _tile(board: Board, cell: int) -> int:
    return 1 << board.exponents[cell]


def _a(tile: int) -> str:
    return f"{'an' if str(tile).startswith('8') else 'a'} {tile}"


def _listed(tiles: Iterable[int]) -> str:
    *others, last = map(str, tiles)
    return f"{', '.join(others)} and {last}" if others else last


def _so_often(chance: float, unit: str) -> str:
    """Words a probability, as in "1 new tile in 5"."""
    fractions = (Fraction(chance).limit_denominator(most) for most in (5, 10, 20, 100, 10**6))
    near = next(each for each in fractions if abs(each - chance) <= 0.1 * min(chance, 1 - chance))
    about = "" if abs(near - chance) < 1e-9 else "about "
    return f"{about}{near.numerator} {unit}{'s' * (near.numerator > 1)} in {near.denominator}"


def _new_tiles_then(chance: float, verb: str) -> str:
    if chance > 1 - 1e-9:
        return f"any new tile then {verb}s"
    subject = _so_often(chance, "new tile")
    return f"{subject} then {verb}{'' if 'tiles' in subject else 's'}"


def _of_tiles(
    own: Outcome, habit: Habit | None, text: str, cells: Iterable[int], weight: float
) -> Reason:
    """Makes a reason about tiles, given by where they stand before the move."""
    cells = tuple(cells)
    after = {own.journeys.get(cell, cell) for cell in cells}
    return Reason(habit, text, cells, tuple(sorted(after)), weight)


def _of_result(
    own: Outcome, habit: Habit | None, text: str, cells: Iterable[int], weight: float
) -> Reason:
    """Makes a reason about cells, given as they are after the move."""
    cells = tuple(cells)
    return Reason(habit, text, tuple(sorted(own.sources_of(*cells))) or cells, cells, weight)


def _empty_cells(board: Board) -> list[int]:
    return [cell for cell, exponent in enumerate(board.exponents) if not exponent]


def _corner(own: Outcome, better: Outcome) -> Iterator[Reason]:
    top = own.before.max_tile
    if top < 1 << LARGE or top_corners(own.after) or own.after.max_tile != top:
        return
    cells = [cell for cell in own.journeys if _tile(own.before, cell) == top]
    if top_corners(better.after) and top_corners(own.before):
        text, cells = f"it lifts your {top} out of the corner", top_corners(own.before)
    elif top_corners(better.after) and better.after.max_tile == top:
        text = f"it leaves your {top} out of the corner, where {better.name} brings it in"
    elif home_edge(own.before) and home_edge(better.after) and not home_edge(own.after):
        text = f"it pulls your {top} away from the wall"
    elif home_edge(better.after) and not home_edge(own.after) and better.after.max_tile == top:
        text = f"it leaves your {top} in the middle, where {better.name} takes it to a wall"
    else:
        return
    yield _of_tiles(own, Habit.CORNER, text, cells, _CORNER)


def _row(own: Outcome, better: Outcome) -> Iterator[Reason]:
    board = own.before
    if (edge := home_edge(board)) is None or board.max_tile < 2 << LARGE:
        return
    large = [cell for cell in edge.cells if board.exponents[cell] >= LARGE]
    pulled = [
        c for c in large if own.journeys[c] not in edge.cells and better.journeys[c] in edge.cells
    ]
    if others := [cell for cell in pulled if _tile(board, cell) < board.max_tile]:
        tiles = _listed(sorted((_tile(board, cell) for cell in others), reverse=True))
        text = f"it pulls your {tiles} out of the {edge.name}"
        yield _of_tiles(own, Habit.ROW, text, others, _SCATTERED)
    elif not pulled and is_locked(better.after, edge) and not is_locked(own.after, edge):
        text = f"it leaves the {edge.name} unlocked, where {better.name} locks it"
        text = f"it unlocks the {edge.name}" if is_locked(board, edge) else text
        yield Reason(Habit.ROW, text, tuple(edge.cells), tuple(edge.cells), _UNLOCKED)


def _forced_chances(after: Board, rules: Rules, edge: Edge) -> tuple[float, float]:
    """Gives the chances that every reply pulls tiles off the edge, and the top off its corner."""
    off_edge = off_corner = 0.0
    for chance, position in outcomes.new_positions(after, rules):
        legal = position.legal_moves(rules)
        off_edge += chance * (legal == [edge.away])
        keeps = (top_corners(position.slide(move, rules)[0]) for move in legal)
        off_corner += chance * bool(legal and top_corners(after) and not any(keeps))
    return off_edge, off_corner


def _forced(own: Outcome, better: Outcome, cost: float) -> Iterator[Reason]:
    if (edge := home_edge(own.after)) is None or own.after.max_tile < 2 << LARGE:
        return
    mine, theirs = (_forced_chances(each.after, each.rules, edge) for each in (own, better))
    # A risk that is far smaller than the cost cannot be its cause.
    least = max(_LEAST_RISK, _DECISIVE * cost)
    if mine[0] - theirs[0] >= max(mine[1] - theirs[1], least):
        text = f"{_new_tiles_then(mine[0], 'force')} you to move {edge.away.name.lower()}"
    elif mine[1] - theirs[1] >= least:
        text = f"{_new_tiles_then(mine[1], 'force')} your {own.after.max_tile} out of the corner"
    else:
        return
    cells = [cell for cell in edge.cells if own.after.exponents[cell]]
    yield _of_result(own, Habit.FORCED, text, cells, _FORCED)


def _jam(own: Outcome, better: Outcome, cost: float) -> Iterator[Reason]:
    """`cost` is the share of what was at stake that the move gave away."""
    risks = [
        [outcomes.risk_of_jam(each.after, each.rules, tiles) for each in (own, better)]
        for tiles in range(1, _JAM_HORIZON + 1)
    ]
    if (most := max(mine - theirs for mine, theirs in risks)) < _LEAST_RISK:
        return
    tiles, risk = next((n, a) for n, (a, b) in enumerate(risks, 1) if a - b >= _DECISIVE * most)
    if tiles == 1:
        text = f"{_new_tiles_then(risk, 'end')} the game"
    else:
        often = "" if risk > 1 - 1e-9 else f" {_so_often(risk, 'time')}"
        text = f"the board then jams within {tiles} new tiles{often}, even with the safest play"
    weight = _FATAL if most >= _DECISIVE * cost else _RISKY
    yield _of_result(own, Habit.CROWDING, text, _empty_cells(own.after), weight)


def _burying(own: Outcome, better: Outcome) -> Iterator[Reason]:
    after = own.after
    before, mine, theirs = map(outcomes.buried_cells, (own.before, after, better.after))

    def depth(board: Board, buried: dict[int, tuple[int, ...]]) -> int:
        ranks = board.exponents
        return sum(ranks[covers[0]] - ranks[cell] for cell, covers in buried.items())

    def is_shared(cell: int) -> bool:
        return any(
            better.journeys.get(each, cell) in theirs for each in own.sources_of(cell) or [-1]
        )

    own_only = [cell for cell in mine if not is_shared(cell)]
    if not own_only or depth(after, mine) <= depth(better.after, theirs):
        return
    cell = max(own_only, key=lambda cell: after.exponents[mine[cell][0]])
    covers = " and ".join(f"the {_tile(after, cover)}" for cover in mine[cell])
    place, small = f"{'between' if mine[cell][1:] else 'behind'} {covers}", _a(_tile(after, cell))
    if not after.exponents[cell]:
        text = f"it leaves a gap {place}, where a new tile can land"
    elif before.keys() & own.sources_of(cell):
        text = f"it leaves {small} buried {place}, where {better.name} frees it"
    else:
        text = f"it buries {small} {place}"
    weight = after.exponents[mine[cell][0]] - 0.5
    yield _of_result(own, Habit.BURYING, text, (cell, *mine[cell]), weight)


def _merges(own: Outcome, better: Outcome) -> Iterator[Reason]:
    mine, theirs = (each.merges.keys() | each.ready.keys() for each in (own, better))
    if (rank := max(theirs - mine, default=0)) > max(mine - theirs, default=1):
        if cells := better.merges.get(rank):
            text = f"it parts the two {1 << rank}s, which {better.name} would merge"
            yield _of_tiles(own, Habit.MERGES, text, cells, rank + 2)
        else:
            text = f"it leaves no two {1 << rank}s in line to merge, where {better.name} does"
            yield _of_tiles(own, None, text, better.ready[rank], _MINOR * (rank + 1))
    elif (rank := max(better.merges, default=0)) > max(own.merges, default=1) and rank in mine:
        text = f"it does not merge the two {1 << rank}s, which {better.name} would merge"
        yield _of_tiles(own, Habit.MERGES, text, better.merges[rank], rank)


def _links(board: Board) -> dict[int, tuple[int, int]]:
    """Finds tiles that lie beside their double, by their rank."""
    cells = board.exponents
    pairs = (sorted(pair, key=cells.__getitem__) for pair in outcomes.side_by_side(board))
    return {cells[low]: (low, high) for low, high in pairs if cells[high] == cells[low] + 1 > 1}


def _chain(own: Outcome, better: Outcome) -> Iterator[Reason]:
    mine, theirs, ranks = _links(own.after), _links(better.after), own.after.exponents
    lost = [rank for rank in theirs.keys() - mine.keys() if rank in ranks and rank + 1 in ranks]
    if (rank := max(lost, default=0)) > max([LARGE - 2, *mine.keys() - theirs.keys()]):
        low, high, cells = 1 << rank, 2 << rank, better.sources_of(*theirs[rank])
        if rank in _links(own.before):
            yield _of_tiles(own, Habit.CHAIN, f"it parts the {low} from the {high}", cells, rank)
        else:
            text = f"it leaves the {low} apart from the {high}, where {better.name} joins them"
            yield _of_tiles(own, None, text, cells, _MINOR * rank)


def _room(own: Outcome, better: Outcome) -> Iterator[Reason]:
    mine, theirs = _empty_cells(own.after), _empty_cells(better.after)
    if len(mine) < len(theirs) and 4 * len(mine) <= len(own.after.exponents):
        cells = f"{len(mine)} empty cell{'s' * (len(mine) != 1)}"
        text = f"it leaves {cells}, where {better.name} leaves {len(theirs)}"
        yield _of_result(own, None, text, mine, _MINOR)


def _plan(own: Outcome, better: Outcome) -> Iterator[Reason]:
    def tiles_made(outcome: Outcome) -> set[int]:
        start = Counter(own.before.exponents)
        boards = outcomes.reachable(outcome.after, outcome.rules, _PLAN_HORIZON - 1)
        return {rank for board in boards for rank in Counter(board.exponents) - start}

    mine, theirs = tiles_made(own), tiles_made(better)
    if (rank := max(theirs - mine, default=0)) > max(mine - theirs, default=LARGE - 1):
        text = f"it puts off your next {1 << rank}, which {better.name} makes within "
        text += f"{_PLAN_HORIZON} moves if no new tile gets in the way"
        ranks = own.before.exponents
        part = max(each for each in ranks if each < rank)
        cells = (cell for cell, each in enumerate(ranks) if each == part)
        yield _of_tiles(own, None, text, cells, _MINOR)


_FINDERS: tuple[Callable[[Outcome, Outcome], Iterator[Reason]], ...] = (
    _corner, _row, _burying, _merges, _chain, _room,
)  # fmt: skip


def reasons_for(board: Board, rules: Rules, verdict: Verdict) -> list[Reason]:
    """Gives the reasons why a move is less than good, the weightiest first. None may be sure."""
    if verdict.share < INACCURACY:
        return []
    own, better = Outcome(board, rules, verdict.played), Outcome(board, rules, verdict.best)
    found = [*_jam(own, better, verdict.share), *_forced(own, better, verdict.share)]
    found += [reason for finder in _FINDERS for reason in finder(own, better)]
    # To look further ahead is slow, and says less than a fault that can be seen.
    found = found or [*_plan(own, better)]
    return sorted(found, key=lambda reason: -reason.weight)[:_MOST_REASONS]
