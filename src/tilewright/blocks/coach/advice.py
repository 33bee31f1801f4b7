"""The best placement in a position, and the plan that it begins."""

import itertools
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tilewright.blocks.bot import Aim
from tilewright.blocks.coach.setup import Setup, setup_of
from tilewright.blocks.diagram import Diagram, origin_of
from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game
from tilewright.blocks.motion import USUAL_PAUSE, Motion
from tilewright.blocks.pieces import Cell, Piece
from tilewright.blocks.players import aim_of, closing, consult, make_player, parse_player
from tilewright.blocks.position import Position, position_of
from tilewright.blocks.reach import plans_in
from tilewright.blocks.rules import Rules, is_research
from tilewright.blocks.scoring import Clear
from tilewright.blocks.state import State
from tilewright.core.errors import InputError
from tilewright.core.generator import Generator, require_seed
from tilewright.core.limit import Limit
from tilewright.core.machine import require_jobs
from tilewright.core.player import Analysis, Player
from tilewright.core.reviews import require_limit, require_type

PIECES_PLANNED = 4
_MOST_SOLUTIONS_TRIED = 30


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
    """The player's value of each legal placement, which only ranks them.

    The plan of a perfect clear may begin with another than the highest.
    """
    plan: tuple[Planned, ...]
    """The best placement and those that would follow it. It is empty if the game is over."""

    @property
    def best(self) -> Placement | None:
        return self.plan[0].placement if self.plan else None


def make_coach(player: str, rules: Rules, *, seed: int = 0, jobs: int | None = None) -> Player:
    """Makes a player. Where our bot would attack, it stacks, unless it has an aim or a network."""
    spec, coach = parse_player(player), make_player(player, seed=seed, jobs=jobs)
    if aim_of(coach, rules) is not Aim.ATTACK or spec.settings.keys() & {"aim", "weights"}:
        return coach
    settings = spec.settings | {"aim": Aim.STACKING.value}
    return replace(spec, settings=settings).build({} if jobs is None else {"jobs": jobs})


def with_unseen_piece(state: State) -> State:
    """Lengthens the queue, so that the held piece can be played last. Any piece will do."""
    return replace(state, queue=(*state.queue, Piece.O))


def planned(state: State, placements: Iterable[Placement]) -> tuple[Planned, ...]:
    plan, rows, state = [], list(range(2 * state.field.height)), with_unseen_piece(state)
    for placement in placements:
        cells, full = [(x, rows[y]) for x, y in placement.cells], state.field.place(placement)[1]
        rows, state = [row for y, row in enumerate(rows) if y not in full], state.locked(placement)
        plan.append(Planned(placement, cells, state.last_clear))
    return tuple(plan)


def plan_from(state: State, first: Placement, player: Player, limit: Limit) -> tuple[Planned, ...]:
    """Returns what the player would go on to do with the pieces that are known now."""
    line, ahead = [first], state.locked(first)
    while len(line) < PIECES_PLANNED and (placements := ahead.placements()):
        best = consult(player, position_of(ahead, placements), state.rules, limit).best
        assert best is not None
        line.append(best)
        ahead = ahead.locked(best)
    return planned(state, line)


def _outruns_garbage(state: State, solution: Sequence[Placement]) -> bool:
    """Tells whether a perfect clear is made before any of the waiting garbage rises."""
    state = with_unseen_piece(state)
    for placement in solution[:-1]:
        if (state := state.advance(placement, Generator(0))).last_clear.holes:
            return False
    return True


def perfect_clear_for(
    state: State, aim: Aim | None, firsts: Container[Placement] | None = None
) -> tuple[Placement, ...] | None:
    """Finds one in the pieces that are seen, if our bot has an aim that it would serve."""
    if aim not in (Aim.ATTACK, Aim.STACKING, Aim.SCORE):
        return None
    # Imported here, so that commands start without NumPy.
    from tilewright.blocks.perfect import perfect_clears

    seen = replace(state, queue=state.queue[: state.rules.previews + 1])
    for solution in itertools.islice(perfect_clears(seen), _MOST_SOLUTIONS_TRIED):
        if (firsts is None or solution[0] in firsts) and _outruns_garbage(seen, solution):
            return solution
    return None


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
    coach = make_coach(player, state.rules, seed=require_seed(seed), jobs=require_jobs(jobs))
    with closing(coach) as adviser:
        if not (seen := position_at(state, level)).placements:
            return Advice(state, diagram, Analysis({}), ())
        analysis = consult(adviser, seen, state.rules, limit)
        if perfect := perfect_clear_for(state, aim_of(adviser, state.rules), seen.placements):
            return Advice(state, diagram, analysis, planned(state, perfect))
        assert analysis.best is not None
        return Advice(state, diagram, analysis, plan_from(state, analysis.best, adviser, limit))
