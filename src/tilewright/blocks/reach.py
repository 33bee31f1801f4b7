"""Where a piece can be brought with a person's inputs, while gravity acts on it."""

from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game, Step, in_flight
from tilewright.blocks.motion import Falling, Input, Motion
from tilewright.blocks.pieces import FIRST_ALIKE
from tilewright.blocks.position import Position

Plan = tuple[Step, ...]

# At 60 ticks a second, that is the rate of a held key.
_PAUSE: Plan = (None, None)
_STEERING = (Input.CLOCKWISE, Input.ANTICLOCKWISE, Input.LEFT, Input.RIGHT)


def _after_pause(motion: Motion, falling: Falling | None) -> Falling | None:
    for _ in _PAUSE:
        falling = falling and motion.ticked(falling)
    return falling


def _soft_dropped(motion: Motion, falling: Falling) -> tuple[Falling | None, Plan]:
    """With the key held, which is a row for each tick."""
    now: Falling | None = falling
    plan: Plan = ()
    while now and now.row > motion.landing_row(now):
        now, plan = motion.ticked(motion.lowered(now, 1)), (*plan, Input.SOFT_DROP, None)
    return now, plan


def _plans_from(motion: Motion, start: Falling | None, opening: Plan) -> dict[Placement, Plan]:
    """A search for the fewest inputs. It steers in the air and on the ground, so it finds tucks."""
    plans: dict[Placement, Plan] = {}
    piece, uses_hold = motion.piece, Input.HOLD in opening
    seen = set()
    queue = [(start, opening)]
    for reached, plan in queue:
        if reached is None:
            continue
        row = motion.landing_row(reached)
        if (key := (reached.rotation, reached.column, row, row == reached.row)) in seen:
            continue
        seen.add(key)
        if (falling := _after_pause(motion, reached)) is None:
            continue
        rotation, plan = FIRST_ALIKE[piece][falling.rotation], plan + _PAUSE
        placement = Placement(piece, rotation, falling.column, row, uses_hold)
        plans.setdefault(placement, (*plan, Input.HARD_DROP))
        queue += [(motion.steered(falling, action), (*plan, action)) for action in _STEERING]
        landed, descent = _soft_dropped(motion, falling)
        queue.append((landed, plan + descent))
    return plans


def choices_in(game: Game) -> tuple[Position, dict[Placement, Plan]]:
    """What a player is shown, and for each of its placements the steps that lock a piece there."""
    motion, falling = in_flight(game)
    plans = _plans_from(motion, falling, ())
    if not plans:
        # It is about to lock.
        rotation = FIRST_ALIKE[motion.piece][falling.rotation]
        here = Placement(motion.piece, rotation, falling.column, motion.landing_row(falling))
        plans = {here: (Input.HARD_DROP,)}
    elif game.may_hold and (others := game.next if game.held is None else (game.held,)):
        other = Motion(game.field, others[0], game.rules, game.level)
        plans |= _plans_from(other, other.spawned(), (*_PAUSE, Input.HOLD))
    return Position(game.field, motion.piece, game.next, game.held, tuple(plans)), plans
