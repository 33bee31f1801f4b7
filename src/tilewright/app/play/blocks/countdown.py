"""The 3, 2, 1 before a race."""

import math

_COUNTS = 3


class Countdown:
    def __init__(self, seconds: float = 0) -> None:
        self._whole = self._left = seconds

    @property
    def figure(self) -> int:
        """It is 0 once the game is on."""
        return min(math.ceil(_COUNTS * self._left / self._whole), _COUNTS) if self._whole else 0

    def run(self, seconds: float) -> str | None:
        """Returns the sound to make, if the figure has changed."""
        before, self._left = self.figure, max(self._left - seconds, 0)
        return None if self.figure == before else "count" if self.figure else "go"
