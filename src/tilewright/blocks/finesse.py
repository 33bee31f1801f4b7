"""The keys that a piece took, and whether fewer would have done."""

import enum
import functools
from typing import NamedTuple

from tilewright.blocks.field import Field, Placement
from tilewright.blocks.motion import SIDEWAYS, USUAL_PAUSE, Falling, Input, Motion
from tilewright.blocks.pieces import FIRST_ALIKE, Piece
from tilewright.blocks.rules import Rules


class Touch(enum.StrEnum):
    """What a person's key had to do with an input. The value is its mark in a record."""

    PRESS = "p"
    REPEAT = "r"
    IDLE = "n"
    """A press that did nothing, and so has no input."""
    UNKNOWN = "u"


class Stroke(NamedTuple):
    """One press of a key, which may then be held."""

    action: Input
    is_held: bool = False

    def __str__(self) -> str:
        name = self.action.name.lower().replace("_", " ")
        return f"hold {name}" if self.is_held else name


Strokes = tuple[Stroke, ...]


def strokes_text(strokes: Strokes) -> str:
    """Lists the keys. The word "hold" is avoided, since it also means swapping pieces."""
    names = (f"{'long-press ' * is_held}{Stroke(action)}" for action, is_held in strokes)
    return ", ".join(names) or "no key"


class Fault(NamedTuple):
    used: Strokes
    shorter: Strokes


class Keystrokes(NamedTuple):
    """The key presses of a game so far."""

    presses: int = 0
    steering: Strokes = ()
    """The steps and turns of the piece in play."""
    run: tuple[Input, ...] = ()
    """Its latest inputs, as far back as they are alike and of unknown touch."""
    is_inferred: bool = False
    """Whether any input was of unknown touch."""

    def after(self, action: Input, touch: Touch, *, is_blocked: bool) -> "Keystrokes":
        """Adds an input. `is_blocked` says that a step has left no room for another."""
        if touch is Touch.UNKNOWN:
            return self._after_unknown(action, is_blocked)
        count, steering = self.presses + (touch is not Touch.REPEAT), self.steering
        if touch is Touch.PRESS and action in _STEERING:
            steering += (Stroke(action),)
        elif touch is Touch.REPEAT and action in SIDEWAYS:
            # A key stays held through turns, and may have been held before the piece came.
            steps = [place for place, each in enumerate(steering) if each.action in SIDEWAYS]
            at = steps[-1] if steps and steering[steps[-1]].action is action else len(steering)
            steering = (*steering[:at], Stroke(action, is_held=True), *steering[at + 1 :])
        return Keystrokes(count, steering[:_MOST_STROKES], (), self.is_inferred)

    def _after_unknown(self, action: Input, is_blocked: bool) -> "Keystrokes":
        """Adds an input of unknown touch. Soft drops, or steps to an obstacle, are one key."""
        before = self.run if self.run[:1] == (action,) else ()
        count, steering = self.presses + 1, self.steering
        if before and action is Input.SOFT_DROP:
            count -= 1
        elif before and is_blocked:
            count, steering = count - len(before), steering[: -len(before)]
            return Keystrokes(count, (*steering, Stroke(action, is_held=True)), (), True)
        elif action in _STEERING:
            steering = (*steering, Stroke(action))[:_MOST_STROKES]
        return Keystrokes(count, steering, (*before[-_MOST_STROKES:], action), True)

    def for_new_piece(self) -> "Keystrokes":
        return self._replace(steering=(), run=())


_MOST_STROKES = 64
_STEERING = (*SIDEWAYS, Input.CLOCKWISE, Input.ANTICLOCKWISE, Input.HALF_TURN)
# Of equally short ways, the one that players are taught comes first.
_STROKES = (
    *(Stroke(action, is_held=True) for action in SIDEWAYS),
    *(Stroke(action) for action in _STEERING),
)


def _after_stroke(motion: Motion, falling: Falling, stroke: Stroke) -> Falling | None:
    moved = motion.steered(falling, stroke.action)
    while moved and stroke.is_held and (further := motion.steered(moved, stroke.action)):
        moved = further
    return moved


@functools.lru_cache(maxsize=64)
def shortest_ways(
    rules: Rules, piece: Piece, *, half_turns: bool
) -> dict[tuple[int, int], Strokes]:
    """Finds the fewest strokes to each rotation and column, over an empty field."""
    motion = Motion(Field.empty(rules.width, rules.height + rules.hidden_rows), piece, rules, 1)
    strokes = [each for each in _STROKES if half_turns or each.action is not Input.HALF_TURN]
    start = motion.spawned()
    assert start is not None
    queue: list[tuple[Falling, Strokes]] = [(start, ())]
    seen, shortest = {start[:2]}, {(0, start.column): queue[0][1]}
    for falling, way in queue:
        shortest.setdefault((FIRST_ALIKE[piece][falling.rotation], falling.column), way)
        for stroke in strokes:
            if (moved := _after_stroke(motion, falling, stroke)) and moved[:2] not in seen:
                seen.add(moved[:2])
                queue.append((moved, (*way, stroke)))
    return shortest


def _landing_by(motion: Motion, way: Strokes) -> Placement | None:
    falling = motion.spawned()
    for stroke in (None, *way):
        falling = _after_stroke(motion, falling, stroke) if falling and stroke else falling
        for _ in range(USUAL_PAUSE):
            falling = falling and motion.ticked(falling)
    return falling and motion.landing(falling).canonical


def fault_in(motion: Motion, placement: Placement, used: Strokes) -> Fault | None:
    """Finds a finesse fault: a shorter way that works on this field, under this gravity.

    So tucks and spins are not judged. Only a piece that took a half turn is held to them.
    """
    half_turns, placement = Stroke(Input.HALF_TURN) in used, placement.canonical
    ways = shortest_ways(motion.rules, motion.piece, half_turns=half_turns)
    shorter = ways.get((placement.rotation, placement.column), used)
    is_fault = len(shorter) < len(used) and _landing_by(motion, shorter) == placement
    return Fault(used, shorter) if is_fault else None
