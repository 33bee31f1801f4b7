"""A session of one of our games, or of an Amaranth design that has its ports."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tilewright.app.board.legend import Legend
from tilewright.app.board.session import BoardSession, Setup
from tilewright.core.errors import InputError, one_of, quoted
from tilewright.core.generator import require_seed
from tilewright.fpga.virtual.build import Report
from tilewright.fpga.virtual.game_board import GameBoard
from tilewright.gateware.designs import Design
from tilewright.gateware.timing import DEFAULT_DEBOUNCE_MS, Timing
from tilewright.twenty48.rules import Rules

_LONGEST_HESITATION_CYCLES = 1 << 18
_MOST_KEYS = 20_000


@dataclass(frozen=True, kw_only=True)
class GameSetup(Setup):
    """How a game is built and played. The fields mean what the options of `fpga sim` do."""

    clock_hz: int | None = None
    debounce_ms: float = DEFAULT_DEBOUNCE_MS
    rules: Rules = Rules()  # noqa: RUF009
    seed: int | None = None
    keys: Sequence[str] = ()
    player: str | None = None
    is_live: bool = False
    """Whether someone will watch, so that the board has to keep true time."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.seed is not None:
            require_seed(self.seed)
        if len(self.keys) > _MOST_KEYS:
            raise InputError(f"there must be at most {_MOST_KEYS:,} keys, not {len(self.keys):,}")


class GameSession(BoardSession):
    """What the sessions of the two games share."""

    board: GameBoard
    key_names: tuple[str, ...]
    game_legend: Legend
    """What the game does with its buttons, switches and LEDs."""
    readings: tuple[str, ...] = ("screen", "display", "leds", "cycles")
    """The parts' readings that go into the JSON."""
    terminal_hint = ""

    def __init__(self, design: Design, setup: GameSetup, report: Report) -> None:
        super().__init__(setup.vcd, report)
        for number, key in enumerate(setup.keys, 1):
            if key.lower() not in self.key_names:
                names = one_of(self.key_names)
                raise InputError(f"key {number} must be {names}, not {quoted(key)}")
        self.design, self.setup = design, setup
        self._keys = [key.lower() for key in setup.keys]

    def _power_up(self, clock_hz: int) -> None:
        design, setup = self.design, self.setup
        timing = Timing(clock_hz=clock_hz, baud=setup.baud, debounce_ms=setup.debounce_ms)
        with design.blamed():
            self.board = GameBoard(
                design.build(timing), timing, setup.probes, with_ports=setup.vcd is not None
            )
        self.legend = Legend(design.name)
        if design.is_game:
            captions = {name: name.removeprefix("btn_") for name in self.board.buttons.labels}
            captions |= self.game_legend.captions
            self.legend = self.game_legend._replace(name=design.name, captions=captions)

    def _wait_a_random_time(self) -> None:
        """Delays a game's first press, which only starts it, since its moment is the seed."""
        self.board.run(random.randrange(_LONGEST_HESITATION_CYCLES))

    def begin(self) -> None:
        self._record(self.board.recorded)
        super().begin()

    def finish(self) -> None:
        """Waits until there is a whole screen and a steady display to report."""
        self.board.settle()
        super().finish()

    def _result(self, readings: dict[str, object]) -> dict[str, Any]:
        return {key: readings[key] for key in self.readings}
