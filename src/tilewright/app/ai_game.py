"""One game that an AI plays to its end, as in `solve` and `fpga connect`."""

import time
from collections.abc import Callable
from typing import Any

from tilewright.app.games.descriptor import AnyDescriptor
from tilewright.core.player import Analysis
from tilewright.core.processes import ignoring_interrupts


class AiGame:
    """A game and its AI. Making it loads or compiles the AI, so that this is not timed."""

    def __init__(self, descriptor: AnyDescriptor, game: Any, cap: int) -> None:
        self._descriptor, self.game = descriptor, game
        self._moves = descriptor.autoplay(game, cap)
        self.move_count, self.seconds, self.was_interrupted = 0, 0.0, False

    def play(self, after_move: Callable[[Analysis[Any]], None]) -> None:
        """Plays until the game is over, has reached its cap, or Ctrl-C is pressed."""
        start, descriptor = time.perf_counter(), self._descriptor
        try:
            for analysis in self._moves:
                self.move_count += 1
                after_move(analysis)
        except KeyboardInterrupt:
            self.was_interrupted = True
        finally:
            self.seconds = time.perf_counter() - start
            # The record is also saved if the player has failed, or the output's reader has gone.
            with ignoring_interrupts():
                if self.was_interrupted:
                    self.game = descriptor.rewound(self.game)
                if descriptor.options.out is not None:
                    descriptor.files.write_record(self.game, descriptor.options.out)

    def result(self) -> dict[str, object]:
        """Gives the JSON view of the game."""
        return {
            "seed": self.game.seed,
            "player": self._descriptor.options.player,
            **self._descriptor.views.game_fields(self.game),
            "capped": not self.game.over and not self.was_interrupted,
            "interrupted": self.was_interrupted,
            "seconds": round(self.seconds, 6),
        }
