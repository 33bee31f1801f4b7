"""A design on a virtual board, from power-up to what its pins show. It needs no window."""

import abc
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from tilewright.core.errors import InputError, one_of, quoted, require_int
from tilewright.core.generator import require_seed
from tilewright.fpga.virtual.board import MOST_FRAMES
from tilewright.fpga.virtual.game_board import GameBoard
from tilewright.gateware.designs import Design
from tilewright.gateware.timing import DEFAULT_BAUD, DEFAULT_DEBOUNCE_MS, Timing
from tilewright.twenty48.rules import Rules
from tilewright.ui.board.legend import Legend

_LONGEST_HESITATION_CYCLES = 1 << 18
_MOST_KEYS = 20_000


@dataclass(frozen=True, kw_only=True)
class Setup:
    """How a board is built and played. The fields mean what the options of `fpga sim` do."""

    clock_hz: int | None = None
    baud: int = DEFAULT_BAUD
    debounce_ms: float = DEFAULT_DEBOUNCE_MS
    probes: Sequence[str] = ()
    with_ports: bool = False
    """Whether the ports are to be recorded."""
    rules: Rules = Rules()  # noqa: RUF009
    seed: int | None = None
    keys: Sequence[str] = ()
    frames: int | None = None
    player: str | None = None
    is_live: bool = False
    """Whether someone will watch, so that the board has to keep true time."""

    def __post_init__(self) -> None:
        if self.seed is not None:
            require_seed(self.seed)
        if self.frames is not None:
            require_int("frames", self.frames, 1, MOST_FRAMES)
        if len(self.keys) > _MOST_KEYS:
            raise InputError(f"there must be at most {_MOST_KEYS:,} keys, not {len(self.keys):,}")

    def timing_at(self, clock_hz: int) -> Timing:
        return Timing(clock_hz=clock_hz, baud=self.baud, debounce_ms=self.debounce_ms)


class BoardSession(abc.ABC):
    """Making one compiles the design and powers the board up."""

    board: GameBoard
    key_names: tuple[str, ...]
    captions: ClassVar[Mapping[str, str]]
    """What the game does with its buttons, switches and LEDs."""
    window_hint = terminal_hint = ""
    moves_by_letters = False
    serial_program: str
    """What to try on the far end of `--pty`."""
    windowless_flags: str

    def __init__(self, design: Design, setup: Setup) -> None:
        for number, key in enumerate(setup.keys, 1):
            if key.lower() not in self.key_names:
                names = one_of(self.key_names)
                raise InputError(f"key {number} must be {names}, not {quoted(key)}")
        self.design, self.setup = design, setup
        self._keys = [key.lower() for key in setup.keys]
        self.notices: list[str] = []
        """What the player should be told before play begins."""

    @property
    def legend(self) -> Legend:
        if not self.design.is_game:
            return Legend(self.design.name)
        captions = {name: name.removeprefix("btn_") for name in self.board.labels("buttons")}
        captions |= self.captions
        return Legend(self.design.name, captions, self.window_hint, self.moves_by_letters)

    def _power_up(self, clock_hz: int) -> None:
        setup, timing = self.setup, self.setup.timing_at(clock_hz)
        with self.design.blamed():
            design = self.design.build(timing)
            self.board = GameBoard(design, timing, setup.probes, with_ports=setup.with_ports)

    def _wait_a_random_time(self) -> None:
        """A game's first press only starts it, and its moment is the seed."""
        self.board.run(random.randrange(_LONGEST_HESITATION_CYCLES))

    @abc.abstractmethod
    def play_opening(self) -> None:
        """Types the setup's seed, and presses its keys."""

    def play_unwatched(self) -> bool:
        """What follows the opening when there is no window. False if its frames never came."""
        return True

    def warnings(self) -> list[str]:
        """The faults that were seen on the pins."""
        return self.board.faults() + self.board.picture_faults()

    def result(self) -> dict[str, Any]:
        """What the pins show, by the keys of `fpga sim --json`."""
        return self.board.readings()

    def picture_lines(self) -> list[str]:
        """What a monitor shows, as text."""
        return []
