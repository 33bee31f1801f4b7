"""Why a placement is worse than the coach's, in a stacker's words."""

import enum
import itertools
from collections.abc import Sequence

from tilewright.blocks.coach.advice import Planned
from tilewright.blocks.field import Field, Placement
from tilewright.blocks.pieces import Piece, Spin
from tilewright.blocks.scoring import MOST_LINES, Clear
from tilewright.blocks.state import State

_SHALLOWEST_WELL, _ROUGHER = 2, 2


class Reason(enum.StrEnum):
    """The first that applies is given. Each value follows "it" in a sentence."""

    TOPS_OUT = "tops out"
    MISSES_PERFECT_CLEAR = "misses a perfect clear"
    COVERS_HOLE = "covers a hole"
    BREAKS_BACK_TO_BACK = "breaks back-to-back"
    WASTES_T = "wastes the T"
    BLOCKS_WELL = "blocks the well"
    MISSES_T_SPIN = "misses a T-spin"
    MISSES_QUAD = "misses a quad"
    BURIES_HOLE = "stacks over a hole"
    DELAYS_CLEAR = "puts off a clear"
    ROUGH_STACK = "leaves a rough stack"
    POOR_FIT = "suits the next pieces badly"


def covered_cells(field: Field) -> int:
    return sum(column.bit_length() - column.bit_count() for column in field.columns)


def _cells_over_holes(field: Field) -> int:
    """Counts the cells above each column's highest hole."""
    holes = (column ^ (1 << column.bit_length()) - 1 for column in field.columns)
    pairs = zip(field.heights, holes, strict=True)
    return sum(height - each.bit_length() for height, each in pairs if each)


def _roughness(field: Field) -> int:
    return sum(abs(left - right) for left, right in itertools.pairwise(field.heights))


def _well_of(field: Field) -> int | None:
    """Finds the lowest column, if it is well below both its neighbours."""
    heights = [field.height, *field.heights, field.height]
    lowest = min(range(field.width), key=field.heights.__getitem__)
    depth = min(heights[lowest], heights[lowest + 2]) - heights[lowest + 1]
    return lowest if depth >= _SHALLOWEST_WELL else None


def _fills_well(before: Field, placement: Placement, clear: Clear) -> bool:
    return not clear.lines and _well_of(before) in {x for x, _ in placement.cells}


def _is_t_spin(clear: Clear) -> bool:
    return clear.spin is Spin.FULL and clear.lines > 0


def reason_for(
    state: State, own: Sequence[Planned], better: Sequence[Planned], *, loses: bool
) -> Reason:
    """Compares two plans: the best that begins with the placement played, and the coach's."""
    played, best = own[0], better[0]
    after, ideal = state.locked(played.placement), state.locked(best.placement)
    own_clears, clears = ([each.clear for each in plan] for plan in (own, better))
    gains_t_spin = any(map(_is_t_spin, clears)) and not any(map(_is_t_spin, own_clears))
    own_lines, lines = ([each.lines for each in some] for some in (own_clears, clears))
    covers = covered_cells(after.field) > max(map(covered_cells, (state.field, ideal.field)))
    applies = {
        Reason.TOPS_OUT: loses,
        Reason.MISSES_PERFECT_CLEAR: clears[-1].is_perfect and not own_clears[-1].is_perfect,
        # The roof of a T-spin is no hole.
        Reason.COVERS_HOLE: covers and not any(map(_is_t_spin, own_clears)),
        Reason.BREAKS_BACK_TO_BACK: ideal.back_to_back and state.back_to_back > after.back_to_back,
        Reason.WASTES_T: played.placement.piece is Piece.T and gains_t_spin,
        Reason.BLOCKS_WELL: _fills_well(state.field, played.placement, played.clear)
        and not _fills_well(state.field, best.placement, best.clear),
        Reason.MISSES_T_SPIN: gains_t_spin,
        Reason.MISSES_QUAD: MOST_LINES in lines and MOST_LINES not in own_lines,
        Reason.BURIES_HOLE: _cells_over_holes(after.field)
        > max(map(_cells_over_holes, (state.field, ideal.field))),
        Reason.DELAYS_CLEAR: best.clear.lines > played.clear.lines,
        Reason.ROUGH_STACK: _roughness(after.field) >= _roughness(ideal.field) + _ROUGHER,
    }
    return next((reason for reason, holds in applies.items() if holds), Reason.POOR_FIT)
