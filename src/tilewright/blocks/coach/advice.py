"""The best placement in a position, and the plan that it begins."""

from collections.abc import Sequence
from typing import NamedTuple

from tilewright.blocks.field import Placement
from tilewright.blocks.motion import USUAL_PAUSE, Motion
from tilewright.blocks.pieces import Cell, Spin
from tilewright.blocks.players import consult
from tilewright.blocks.position import Position, position_of
from tilewright.blocks.reach import plans_in
from tilewright.blocks.scoring import KINDS_OF_CLEAR, Clear
from tilewright.blocks.start import EMPTY
from tilewright.blocks.state import State
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, Player

PIECES_PLANNED = 4


class Planned(NamedTuple):
    placement: Placement
    cells: list[Cell]
    """On the field that the plan starts from, where no row has been cleared yet."""
    clear: Clear


def clear_kind(clear: Clear) -> str | None:
    return KINDS_OF_CLEAR.get((clear.spin, clear.lines))


def placement_text(placement: Placement) -> str:
    """Columns count from 1, as players count them."""
    first, last = (pick(x for x, _ in placement.cells) + 1 for pick in (min, max))
    columns = f"column {first}" if first == last else f"columns {first}-{last}"
    spin = {Spin.NONE: "", Spin.MINI: ", by a mini spin", Spin.FULL: ", by a spin"}[placement.spin]
    return (
        f"{'hold, then ' if placement.uses_hold else ''}{placement.piece.name} in {columns}{spin}"
    )


def plan_from(state: State, first: Placement, player: Player, limit: Limit) -> list[Planned]:
    """What the player would go on to do with the pieces that are known now."""
    plan: list[Planned] = []
    rows, placement = list(range(2 * state.field.height)), first
    while True:
        cells, full = [(x, rows[y]) for x, y in placement.cells], state.field.place(placement)[1]
        rows, state = [row for y, row in enumerate(rows) if y not in full], state.advance(placement)
        plan.append(Planned(placement, cells, state.last_clear))
        placements = state.placements() if len(plan) < PIECES_PLANNED else []
        if not placements:
            return plan
        best = consult(player, position_of(state, placements), state.rules, limit).best
        assert best is not None
        placement = best


def position_at(state: State, level: int | None) -> Position:
    """Its moves are those that a new piece can reach at that level, or else with no gravity."""
    if level is None:
        return position_of(state, state.placements())
    motion = Motion(state.field, state.queue[0], state.rules, level)
    falling = None if state.is_locked_out else motion.spawned()
    return position_of(
        state, plans_in(state, motion, falling, USUAL_PAUSE) if falling else (), level
    )


def advise(
    state: State, player: Player, limit: Limit, level: int | None = None
) -> tuple[Analysis[Placement], list[Planned]]:
    """Returns the value of each move, and the plan, which is empty if the game is over."""
    if not (position := position_at(state, level)).placements:
        return Analysis({}), []
    analysis = consult(player, position, state.rules, limit)
    assert analysis.best is not None
    return analysis, plan_from(state, analysis.best, player, limit)


def marked_rows(rows: Sequence[str], width: int, marks: dict[Cell, str]) -> list[str]:
    """Top first, with a `#` for each filled cell, and as high as anything reaches."""
    cells = {
        (x, y): "#" for y, row in enumerate(rows) for x, cell in enumerate(row) if cell != EMPTY
    }
    cells |= marks
    top = max((y for _, y in cells), default=0)
    return ["".join(cells.get((x, y), EMPTY) for x in range(width)) for y in range(top, -1, -1)]


def plan_marks(plan: Sequence[Planned]) -> dict[Cell, str]:
    return {cell: str(number) for number, each in enumerate(plan, 1) for cell in each.cells}
