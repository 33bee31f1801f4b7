"""A run on the board of 2048."""

from typing import Any

from tilewright.cli.fpga.request import Request, Run
from tilewright.gateware.designs import Design
from tilewright.gateware.timing import DEFAULT_BAUD, NEXYS3_CLOCK_HZ, require_baud
from tilewright.gateware.twenty48.ports import switches_for
from tilewright.link.referee import keys_to_start
from tilewright.link.screen import read_screen
from tilewright.virtual.serial_board import SerialBoard

# A slow clock does the same work in fewer cycles, so that any computer keeps true time.
_CYCLES_A_BIT = 16


class Twenty48Run(Run):
    def __init__(self, design: Design, request: Request) -> None:
        self._design, self._request = design, request
        clock_hz = request.clock_hz
        if clock_hz is None:
            baud = require_baud(request.baud)
            slow = baud * max(_CYCLES_A_BIT, _CYCLES_A_BIT * DEFAULT_BAUD // baud)
            clock_hz = slow if design.takes("clock_hz") else NEXYS3_CLOCK_HZ
        timing = request.timing_at(clock_hz)
        with design.blamed():
            self.board = SerialBoard(design.build(timing), timing, request.probes)
        self.board.set_switches(switches_for(request.rules))

    def play_opening(self) -> None:
        board, request = self.board, self._request
        if request.seed is not None:
            board.send(keys_to_start(request.seed))
            board.settle()
        elif request.keys and self._design.is_game:
            self.hesitate()
            board.tap("btn_reset")
        for key in request.keys or ():
            board.settle()
            board.tap(f"btn_{key}")
        board.settle()

    def result(self) -> dict[str, Any]:
        shown = read_screen(self.board.terminal.text)
        return {
            "board": shown and shown.board.rows,
            "seed": shown and shown.seed,
            "status": shown and shown.status,
        }
