"""A session on the board of 2048."""

from typing import Any

from tilewright.app.board.game_session import GameSession, GameSetup
from tilewright.app.board.legend import Legend
from tilewright.fpga.virtual.build import Report
from tilewright.gateware.designs import Design
from tilewright.gateware.host.referee import keys_to_start
from tilewright.gateware.host.screen import read_screen
from tilewright.gateware.timing import DEFAULT_BAUD, NEXYS3_CLOCK_HZ
from tilewright.gateware.twenty48.ports import switches_for

# A slow clock does the same work in fewer cycles, so that any computer keeps true time.
_CYCLES_A_BIT = 16
_CAPTIONS = {"sw0": "closest", "sw1": "furthest", "sw2": "lab", "led3": "won", "led4": "lost"}


class Twenty48Session(GameSession):
    """2048, whose state is read off the terminal."""

    key_names = ("up", "right", "down", "left", "reset")
    game_legend = Legend("2048", _CAPTIONS, moves_by_position=True)
    serial_program = "tilewright fpga connect 2048 --port"
    windowless_flags = "--terminal and --keys"

    def __init__(self, design: Design, setup: GameSetup, report: Report) -> None:
        super().__init__(design, setup, report)
        clock_hz = setup.clock_hz
        if clock_hz is None:
            slow = setup.baud * max(_CYCLES_A_BIT, _CYCLES_A_BIT * DEFAULT_BAUD // setup.baud)
            clock_hz = slow if design.takes("clock_hz") else NEXYS3_CLOCK_HZ
        self._power_up(clock_hz)
        self.board.switches.set_all(switches_for(setup.rules))

    def begin(self) -> None:
        """Types the setup's seed, and presses its keys."""
        super().begin()
        board, setup = self.board, self.setup
        if setup.seed is not None:
            board.uart.send(keys_to_start(setup.seed))
            board.settle()
        elif setup.keys and self.design.is_game:
            self._wait_a_random_time()
            board.buttons.tap("btn_reset")
        for key in self._keys:
            board.settle()
            board.buttons.tap(f"btn_{key}")
        board.settle()

    def _result(self, readings: dict[str, object]) -> dict[str, Any]:
        shown = read_screen(self.board.uart.terminal.text)
        return {
            "board": shown and shown.board.rows,
            "seed": shown and shown.seed,
            "status": shown and shown.status,
        } | super()._result(readings)
