"""Auto-repeat (DAS and ARR), at the player's own delay and rate and never the system's."""

from collections.abc import Mapping

from tilewright.blocks.field import MAX_HEIGHT
from tilewright.blocks.motion import Input

_SIDEWAYS = (Input.LEFT, Input.RIGHT)
# Enough to cross any field, which is what a rate of 0 ms asks for.
_MOST_AT_ONCE = MAX_HEIGHT + 4


class AutoRepeat:
    """The keys that are held. Of two directions the later wins, and other keys leave it alone."""

    def __init__(self, times: Mapping[str, float]) -> None:
        """Takes the times of the settings, which are in milliseconds."""
        self._delay, self._rate, self._drop_rate, self._cut, self._safe_time = (
            times[f"{name}_ms"] / 1e3
            for name in ("repeat_delay", "repeat_rate", "soft_drop", "repeat_cut", "safe_lock")
        )
        self._directions: dict[int, Input] = {}
        self._drop_key: int | None = None
        self._next_shift = self._next_drop = self._safe_until = 0.0

    def press(self, key: int, action: Input, now: float) -> None:
        if action in _SIDEWAYS:
            self._directions.pop(key, None)
            self._directions[key] = action
            self._next_shift = now + self._delay
        elif action is Input.SOFT_DROP:
            self._drop_key, self._next_drop = key, now + self._drop_rate

    def release(self, key: int, now: float) -> None:
        if key == next(reversed(self._directions), None):
            self._next_shift = now + self._delay
        self._directions.pop(key, None)
        if key == self._drop_key:
            self.stop_dropping()

    def _cut_repeats(self, now: float) -> None:
        if self._cut:
            self._next_shift = max(self._next_shift, now + self._cut)

    def note_input(self, action: Input, now: float) -> None:
        """After a turn or for a new piece, a held direction waits (the DAS cut delay)."""
        if action not in (*_SIDEWAYS, Input.SOFT_DROP):
            self._cut_repeats(now)

    def note_own_lock(self, now: float) -> None:
        self._safe_until = now + self._safe_time
        self._cut_repeats(now)

    def ignores(self, action: Input, now: float) -> bool:
        """Tells whether it is a hard drop that was meant for a piece that has just locked."""
        return action is Input.HARD_DROP and now < self._safe_until

    def stop_dropping(self) -> None:
        """Ends the soft drop, since a new piece needs a new press. A direction stays charged."""
        self._drop_key = None

    def restart(self, now: float) -> None:
        """Goes on after a break in the game, with nothing owed for the time that has passed."""
        self.stop_dropping()
        self._next_shift = max(self._next_shift, now)

    def release_all(self) -> None:
        self._directions.clear()
        self.stop_dropping()

    def due(self, now: float) -> list[Input]:
        shifts = drops = 0
        direction = next(reversed(self._directions.values()), None)
        if direction is not None:
            shifts, self._next_shift = _repeats(self._next_shift, self._rate, now)
        if self._drop_key is not None:
            drops, self._next_drop = _repeats(self._next_drop, self._drop_rate, now)
        return ([direction] * shifts if direction else []) + [Input.SOFT_DROP] * drops


def _repeats(due: float, interval: float, now: float) -> tuple[int, float]:
    """Returns how many have fallen due, and when the next one will."""
    if now < due:
        return 0, due
    if not interval:
        return _MOST_AT_ONCE, due
    count = 1 + int((now - due) / interval)
    return min(count, _MOST_AT_ONCE), due + count * interval
