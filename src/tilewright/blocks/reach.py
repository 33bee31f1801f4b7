"""Where a piece can be brought with a person's inputs, while gravity acts on it."""

import functools

from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game, Step, in_flight
from tilewright.blocks.motion import Falling, Input, Motion
from tilewright.blocks.pieces import FIRST_ALIKE
from tilewright.blocks.position import Position, position_of
from tilewright.blocks.state import State
from tilewright.core.errors import require_int

Plan = tuple[Step, ...]

USUAL_PAUSE = 2
"""The ticks between two presses. At 60 ticks a second, that is the rate of a held key."""

_LONGEST_PAUSE = 1000
_STEERING = (Input.CLOCKWISE, Input.ANTICLOCKWISE, Input.LEFT, Input.RIGHT)


@functools.lru_cache(maxsize=4096)
def _plan(presses: bytes, pause: int, uses_hold: bool) -> Plan:
    ticks: Plan = (None,) * pause
    plan: Plan = (*ticks, Input.HOLD, *ticks) if uses_hold else ticks
    for press in presses:
        dropping = (Input.SOFT_DROP, *ticks[:1]) * (press - len(_STEERING))
        plan += (dropping or _STEERING[press - 1 : press]) + ticks
    return (*plan, Input.HARD_DROP)


def plans_in(
    state: State, motion: Motion, falling: Falling, pause: int, *, may_soft_drop: bool = True
) -> dict[Placement, Plan]:
    """For the piece in play, which `motion` moves, and for the one that the hold would bring."""
    # Imported here, since they load Numba.
    from tilewright.blocks.movegen import placement_for
    from tilewright.blocks.planner import presses_from

    def plans_from(mover: Motion, start: Falling, uses_hold: bool) -> dict[Placement, Plan]:
        found = presses_from(mover, start, pause, may_soft_drop=may_soft_drop)
        return {
            placement_for(move, uses_hold): _plan(keys, pause, uses_hold) for move, keys in found
        }

    if not (plans := plans_from(motion, falling, False)):
        # It is about to lock.
        here = motion.landing(falling)
        return {here._replace(rotation=FIRST_ALIKE[here.piece][here.rotation]): (Input.HARD_DROP,)}
    if state.may_hold and (others := state.queue[1:] if state.held is None else (state.held,)):
        other = Motion(state.field, others[0], state.rules, motion.level)
        if spawned := other.spawned():
            plans |= plans_from(other, spawned, True)
    return plans


def choices_in(game: Game, *, pause: int = USUAL_PAUSE) -> tuple[Position, dict[Placement, Plan]]:
    """What a player is shown, and for each of its placements the steps that lock a piece there."""
    plans = plans_in(game.state, *in_flight(game), require_int("pause", pause, 0, _LONGEST_PAUSE))
    return position_of(game.state, plans, game.level), plans
