"""The virtual board for an Amaranth design that has the ports of one of the games."""

from collections.abc import Mapping, Sequence

from amaranth.lib import wiring

from tilewright.fpga.parts import SIGNALS, connect_parts
from tilewright.fpga.parts.lib.bench import BenchSettings
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.parts.sram import FAULTS
from tilewright.fpga.parts.uart import FRAME_BITS
from tilewright.fpga.pinout import Board, PortBit, Signal, Wiring
from tilewright.fpga.sim.amaranth import AmaranthDesign
from tilewright.fpga.sim.compiler import compiled
from tilewright.fpga.sim.open_design import PortNets
from tilewright.fpga.sim.simulation import Simulation
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.gateware.blocks.ports import SEGMENTS_A_DIGIT
from tilewright.gateware.lib.arbiter import QUEUE_DEPTH
from tilewright.gateware.lib.vga import FRAME, LINE
from tilewright.gateware.timing import PIXEL_CLOCK_HZ, Timing

FRAME_CYCLES = sum(LINE) * sum(FRAME)
# In debounce times: how long a contact bounces, and how long a finger takes to press or let go.
_BOUNCE, _SHORTEST_STAY = 0.2, 3
_PERSISTENCE_MS = 16
_QUIET_MS = _PERSISTENCE_MS + 4
_LONGEST_ANSWER_FRAMES = 1000
# The game carries out at least so many actions between two frames.
_ACTIONS_A_FRAME = 10
_PLACES = {"btn_reset": "reset", "btn_drop": "centre"}
# The ports on each of the board's signals, but for the buttons and the steady digits.
_PORTS = {
    "switches": "sw",
    "leds": "led",
    "uart_rx": "rx",
    "uart_tx": "tx",
    "segments": "seg_n",
    "anodes": "an_n",
    "vga_red": "vga_r",
    "vga_green": "vga_g",
    "vga_blue": "vga_b",
    "vga_hsync": "vga_hs_n",
    "vga_vsync": "vga_vs_n",
    "vga_blank": "vga_blank_n",
    "sram_address": "sram_addr",
    "sram_data": "sram_dq",
    "sram_enable": "sram_ce_n",
    "sram_output_enable": "sram_oe_n",
    "sram_write": "sram_we_n",
    "sram_lanes": "sram_lb_n sram_ub_n",
}


def _board_for(ports: Mapping[str, PortNets], clock_hz: int) -> tuple[Board, Wiring]:
    """Describes a board that has a pin for each bit of a port, with the name of that bit."""

    def bits_of(names: Sequence[str]) -> list[PortBit]:
        widths = {name: len(ports[name].bits) for name in names if name in ports}
        return [PortBit(name, bit) for name in widths for bit in range(widths[name])]

    def pin_of(bit: PortBit) -> str:
        return f"{bit.port}{bit.bit}" if len(ports[bit.port].bits) > 1 else bit.port

    buttons, segments = [name for name in ports if name.startswith("btn_")], bits_of(["hex_n"])
    wired = {name: bits for name in _PORTS if (bits := bits_of(_PORTS[name].split()))}
    wired["buttons"] = bits_of(buttons)
    for number, start in enumerate(range(0, len(segments), SEGMENTS_A_DIGIT)):
        wired[f"digit{number}"] = segments[start : start + SEGMENTS_A_DIGIT]
    signals = {}
    for name, bits in wired.items():
        pins = tuple(map(pin_of, bits))
        is_active_low = SIGNALS[name].has_polarity and bits[0].port.endswith("_n")
        signals[name] = Signal(pins, is_active_low, labels=pins)
    board = Board(
        name="virtual",
        title="Tilewright",
        device="",
        oscillators={"clk": clock_hz},
        signals=signals,
        button_places=tuple(_PLACES.get(name, name.removeprefix("btn_")) for name in buttons),
    )
    return board, Wiring({pin_of(bit): bit for bits in wired.values() for bit in bits}, (), {})


class GameBoard(VirtualBoard):
    """A board on which a tick is a cycle, and the hand is as quick as the debouncer allows."""

    def __init__(
        self,
        component: wiring.Component,
        timing: Timing,
        probes: Sequence[str] = (),
        *,
        with_ports: bool = False,
    ) -> None:
        design = AmaranthDesign(component, timing.clock_hz)
        names = list(design.ports) if with_ports else []
        names += (name for probe in probes for name in design.signals_like(probe, [probe]))
        if "sram_dq_i" in design.ports:
            design.join_inout("sram_dq")
        description, wired = _board_for(design.ports, timing.clock_hz)
        connect_parts(Pins(design, description, wired))
        # An inner signal may have the name of a part's.
        design.watch({f"board.{name}": name for name in names})
        watched = design.circuit.watched
        watched |= {f"board.{n}": watched[n] for n in FAULTS if with_ports and n in watched}
        self.timing, self.recorded = timing, [n for n in watched if n.startswith("board.")]
        """What the probes found, and the design's ports if `with_ports`, each as `board.NAME`."""
        settings = BenchSettings(
            timing.baud,
            bounce_ms=_BOUNCE * timing.debounce_ms,
            press_ms=_SHORTEST_STAY * timing.debounce_ms,
            rest_ms=_SHORTEST_STAY * timing.debounce_ms,
            turn_ms=(1 + _BOUNCE) * timing.debounce_ms,
            persistence_ms=_PERSISTENCE_MS,
            has_ideal_monitor=True,
        )
        super().__init__(Simulation(compiled(design.finish())), description, wired.pins, settings)
        self._frame_cycles = FRAME_CYCLES * max(1, round(timing.clock_hz / PIXEL_CLOCK_HZ))

    def settle(self) -> None:
        """Runs until the design has answered all that was done, or for long enough to have."""
        unanswered, self.hand.unanswered = self.hand.unanswered, 0
        if self.monitor.is_wired:
            self._wait_for_picture(unanswered)
        else:
            self._wait_for_quiet_line(unanswered)

    def _wait_for_picture(self, unanswered: int) -> None:
        if unanswered:
            frames = 2 + min(unanswered, QUEUE_DEPTH) // _ACTIONS_A_FRAME
            self.run(self.hand.done_at + frames * self._frame_cycles - self.now)
        if not self.monitor.frames:
            self.run_frames(1, patience=3 * self._frame_cycles // self.slice_ticks)

    def _wait_for_quiet_line(self, unanswered: int) -> None:
        frame = FRAME_BITS * self.tick_hz // self.uart.baud
        quiet = max(self.ticks_in(_QUIET_MS), 2 * frame)
        done = max(self.now, self.hand.done_at)
        limit = done + quiet + (1 + unanswered) * _LONGEST_ANSWER_FRAMES * frame
        asked, listener = self.now + self.hand.backlog, self.uart.listener
        while (end := min(limit, max(done, max(asked, listener.last_edge) + quiet))) > self.now:
            self.run(min(end - self.now, 4 * quiet))
