"""Where a piece can be brought with a person's inputs, while gravity acts on it."""

import functools

from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game, Step, in_flight
from tilewright.blocks.motion import USUAL_PAUSE, Falling, Input, Motion
from tilewright.blocks.position import Position, position_of
from tilewright.blocks.state import State
from tilewright.core.errors import require_int

Plan = tuple[Step, ...]

_LONGEST_PAUSE = 1000
_KEYS = (
    *(Input.CLOCKWISE, Input.ANTICLOCKWISE, Input.HALF_TURN),
    *(Input.LEFT, Input.RIGHT, Input.SOFT_DROP),
)


@functools.lru_cache(maxsize=4096)
def _plan(presses: bytes, pause: int, uses_hold: bool) -> Plan:
    from tilewright.blocks.planner import PER_ACTION

    ticks: Plan = (None,) * pause
    plan: Plan = (*ticks, Input.HOLD, *ticks) if uses_hold else ticks
    for press in presses:
        steps, key = divmod(press, PER_ACTION)
        plan += (_KEYS[key], *(ticks[:1] if _KEYS[key] is Input.SOFT_DROP else ())) * steps + ticks
    return (*plan, Input.HARD_DROP)


def plans_in(
    state: State, motion: Motion, falling: Falling, pause: int, *, may_hold_keys: bool = True
) -> dict[Placement, Plan]:
    """Plans the way to each placement of the piece in play, and of the one the hold brings."""
    # Imported here, since they load Numba.
    from tilewright.blocks.movegen import placement_for
    from tilewright.blocks.planner import presses_from

    def plans_from(mover: Motion, start: Falling, uses_hold: bool) -> dict[Placement, Plan]:
        found = presses_from(mover, start, pause, may_hold_keys=may_hold_keys)
        return {
            placement_for(move, uses_hold): _plan(keys, pause, uses_hold) for move, keys in found
        }

    if not (plans := plans_from(motion, falling, False)):
        # It is about to lock.
        return {motion.landing(falling).canonical: (Input.HARD_DROP,)}
    if state.may_hold and (others := state.queue[1:] if state.held is None else (state.held,)):
        other = Motion(state.field, others[0], state.rules, motion.level)
        if spawned := other.spawned():
            plans |= plans_from(other, spawned, True)
    return plans


def choices_in(game: Game, *, pause: int = USUAL_PAUSE) -> tuple[Position, dict[Placement, Plan]]:
    """Gives what a player is shown, and for each placement the steps that lock a piece there."""
    plans = plans_in(game.state, *in_flight(game), require_int("pause", pause, 0, _LONGEST_PAUSE))
    return position_of(game.state, plans, game.level), plans
