"""What `fpga sim` is asked to do, and what each game's board adds to a run."""

import abc
import random
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tilewright.gateware.timing import Timing
from tilewright.twenty48.rules import Rules

if TYPE_CHECKING:
    from tilewright.virtual.board import VirtualBoard

_LONGEST_HESITATION_CYCLES = 1 << 18


@dataclass(frozen=True, kw_only=True)
class Request:
    game: str
    design: str | None
    has_sram: bool
    clock_hz: int | None
    baud: int
    debounce_ms: float
    rules: Rules
    seed: int | None
    keys: list[str] | None
    frames: int | None
    player: str | None
    terminal: bool
    pty: bool
    screenshot: Path | None
    vcd: Path | None
    probes: list[str]
    as_json: bool

    @property
    def wants_window(self) -> bool:
        return self.keys is None and self.frames is None and not self.as_json

    @property
    def is_live(self) -> bool:
        return self.terminal or self.pty or self.wants_window

    def timing_at(self, clock_hz: int) -> Timing:
        return Timing(clock_hz=clock_hz, baud=self.baud, debounce_ms=self.debounce_ms)


class Run(abc.ABC):
    board: "VirtualBoard"

    def hesitate(self) -> None:
        """A game's first press only starts it, and its moment is the seed."""
        self.board.run(random.randrange(_LONGEST_HESITATION_CYCLES))

    @abc.abstractmethod
    def play_opening(self) -> None:
        """The seed and the keys from the command line."""

    def play_unwatched(self) -> None:
        """In place of a window."""
        return

    def warnings(self) -> list[str]:
        return []

    @abc.abstractmethod
    def result(self) -> dict[str, Any]:
        """The JSON keys of this game."""

    def lines(self) -> list[str]:
        """The same for a person, where the terminal does not show it."""
        return []
