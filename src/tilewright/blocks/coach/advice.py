"""The best placement in a position, and the plan that it begins."""

from dataclasses import dataclass
from typing import NamedTuple

from tilewright.blocks.coach.setup import Setup, setup_of
from tilewright.blocks.diagram import Diagram, origin_of
from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game
from tilewright.blocks.motion import USUAL_PAUSE, Motion
from tilewright.blocks.pieces import Cell
from tilewright.blocks.players import closing, consult, make_player
from tilewright.blocks.position import Position, position_of
from tilewright.blocks.reach import plans_in
from tilewright.blocks.rules import Rules, is_research
from tilewright.blocks.scoring import KINDS_OF_CLEAR, Clear
from tilewright.blocks.state import State
from tilewright.core.errors import InputError
from tilewright.core.generator import require_seed
from tilewright.core.limit import Limit
from tilewright.core.machine import require_jobs
from tilewright.core.player import Analysis, Player
from tilewright.core.reviews import require_limit, require_type

PIECES_PLANNED = 4


class Planned(NamedTuple):
    """One piece of a plan: where it goes, and what it clears."""

    placement: Placement
    cells: list[Cell]
    """Where it lies on the field that the plan starts from, before any row is cleared."""
    clear: Clear


@dataclass(frozen=True)
class Advice:
    """The coach's answer on one position."""

    state: State
    diagram: Diagram
    analysis: Analysis[Placement]
    """The player's value of each legal placement, which only ranks them."""
    plan: tuple[Planned, ...]
    """The best placement and those that would follow it. It is empty if the game is over."""

    @property
    def best(self) -> Placement | None:
        return self.plan[0].placement if self.plan else None


def clear_kind(clear: Clear) -> str | None:
    return KINDS_OF_CLEAR.get((clear.spin, clear.lines))


def plan_from(state: State, first: Placement, player: Player, limit: Limit) -> tuple[Planned, ...]:
    """Returns what the player would go on to do with the pieces that are known now."""
    plan: list[Planned] = []
    rows, placement = list(range(2 * state.field.height)), first
    while True:
        cells, full = [(x, rows[y]) for x, y in placement.cells], state.field.place(placement)[1]
        rows, state = [row for y, row in enumerate(rows) if y not in full], state.advance(placement)
        plan.append(Planned(placement, cells, state.last_clear))
        placements = state.placements() if len(plan) < PIECES_PLANNED else []
        if not placements:
            return tuple(plan)
        best = consult(player, position_of(state, placements), state.rules, limit).best
        assert best is not None
        placement = best


def position_at(state: State, level: int | None) -> Position:
    """Returns what a player sees. Its moves are those that the level's gravity, if any, allows."""
    if level is None:
        return position_of(state, state.placements())
    motion = Motion(state.field, state.queue[0], state.rules, level)
    falling = None if state.is_locked_out else motion.spawned()
    return position_of(
        state, plans_in(state, motion, falling, USUAL_PAUSE) if falling else (), level
    )


def advise(
    position: Game | State | Setup,
    rules: Rules | None = None,
    *,
    player: str = "auto",
    limit: Limit | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Advice:
    """Finds the best placement and a plan, as `tilewright hint` does.

    `rules` take the place of the position's own. In a game, only the placements that can be
    reached at its level are considered.
    """
    require_type("position", position, (Game, State, Setup), "a Game, a State or a Setup of Blocks")
    require_type("rules", rules, (Rules, type(None)), "Rules of Blocks")
    require_type("player", player, (str,), "a player's name")
    (state, diagram), limit = setup_of(position, rules), require_limit(limit)
    if is_research(state.rules):
        raise InputError("the research game is for solve, bench and train")
    if not state.queue:
        raise InputError("no piece is known: the position's queue is empty")
    diagram = diagram._replace(origin=origin_of(state.rules, level := diagram.origin.level))
    with closing(make_player(player, seed=require_seed(seed), jobs=require_jobs(jobs))) as adviser:
        if not (seen := position_at(state, level)).placements:
            return Advice(state, diagram, Analysis({}), ())
        analysis = consult(adviser, seen, state.rules, limit)
        assert analysis.best is not None
        return Advice(state, diagram, analysis, plan_from(state, analysis.best, adviser, limit))
