"""The virtual board for an Amaranth design that has the ports of one of the games."""

from collections.abc import Mapping, Sequence

from amaranth.lib import wiring

from tilewright.fpga.pinout import Board, Signal
from tilewright.fpga.sim.amaranth import circuit_of
from tilewright.fpga.sim.circuit import Circuit
from tilewright.fpga.sim.compiler import compiled
from tilewright.fpga.sim.simulation import Simulation
from tilewright.fpga.virtual.board import COLOURS, VirtualBoard
from tilewright.fpga.virtual.controls import Hand
from tilewright.fpga.virtual.serial_line import FRAME_BITS
from tilewright.fpga.virtual.sram import WithSram
from tilewright.fpga.virtual.sram_faults import FAULTS
from tilewright.gateware.blocks.ports import COLOUR_BITS, SEGMENTS_A_DIGIT, SWITCH_NAMES
from tilewright.gateware.lib.arbiter import QUEUE_DEPTH
from tilewright.gateware.lib.vga import FRAME, LINE
from tilewright.gateware.pinout import SWITCHES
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
_INPUT_PORTS = {"switches": "sw", "uart_rx": "rx"}


def _outputs_of(circuit: Circuit) -> dict[str, int]:
    """What the parts watch, made from the design's ports."""
    ports = circuit.watched
    outputs = {"leds": ports["led"], "uart_tx": ports["tx"]}
    outputs |= {name: ports[name] for fault in FAULTS if (name := f"sram_{fault}") in ports}
    if "an_n" in ports:
        outputs["segments"] = circuit.apply("~", ports["seg_n"])
        outputs["anodes"] = circuit.apply("~", ports["an_n"])
    if "hex_n" in ports:
        lit = circuit.apply("~", ports["hex_n"])
        for number, start in enumerate(range(0, circuit.width(lit), SEGMENTS_A_DIGIT)):
            outputs[f"digit{number}"] = circuit.slice(lit, start, start + SEGMENTS_A_DIGIT)
    if "vga_r" in ports:
        padding = circuit.const(8 - COLOUR_BITS, 0)
        colour = circuit.cat([each for name in "bgr" for each in (padding, ports[f"vga_{name}"])])
        colour = circuit.mux(ports["vga_blank_n"], colour, circuit.const(24, 0))
        outputs["vga"] = circuit.cat([colour, ports["vga_hs_n"], ports["vga_vs_n"]])
    return outputs


def _description_of(buttons: Sequence[str], outputs: Mapping[str, int], clock_hz: int) -> Board:
    """`outputs` has the width of each. A pin has the name of its label."""
    widths = {**outputs, "switches": SWITCHES, "uart_rx": 1}
    widths |= dict.fromkeys(COLOURS if "vga" in outputs else (), COLOUR_BITS)
    stems = {"switches": "sw", "leds": "led"}
    pins = {
        name: tuple(f"{stems.get(name, name)}{bit}" for bit in range(width))
        for name, width in widths.items()
    } | {"buttons": tuple(buttons)}
    return Board(
        name="virtual",
        title="Tilewright",
        device="",
        oscillators={"clk": clock_hz},
        signals={name: Signal(each, labels=each) for name, each in pins.items()},
        button_places=tuple(_PLACES.get(name, name.removeprefix("btn_")) for name in buttons),
    )


class GameBoard(VirtualBoard):
    """A tick is a cycle, and the hand is as quick as the design's debouncer allows."""

    def __init__(
        self,
        design: wiring.Component,
        timing: Timing,
        probes: Sequence[str] = (),
        *,
        with_ports: bool = False,
    ) -> None:
        if "sram_addr" in design.signature.members:
            design = WithSram(design)
        ports, circuit = design.signature.members, circuit_of(design, probes)
        self.timing, outputs = timing, _outputs_of(circuit)
        # An inner signal may have the name of a part's.
        recorded = {
            f"board.{name}": node
            for name, node in circuit.watched.items()
            if with_ports or name in probes or name not in ports
        }
        self.recorded = list(recorded)
        """What the probes found, and the design's ports if `with_ports`, each as `board.NAME`."""
        circuit.watched = recorded | outputs
        buttons = [name for name in ports if name.startswith("btn_")]
        widths = {name: circuit.width(node) for name, node in outputs.items()}
        description = _description_of(buttons, widths, timing.clock_hz)
        bounce_ms, stay_ms = _BOUNCE * timing.debounce_ms, _SHORTEST_STAY * timing.debounce_ms
        super().__init__(
            Simulation(compiled(circuit)),
            description,
            {pin for signal in description.signals.values() for pin in signal.pins},
            tick_hz=timing.clock_hz,
            baud=timing.baud,
            hand=Hand(bounce_ms, stay_ms, stay_ms, (1 + _BOUNCE) * timing.debounce_ms),
            persistence_ms=_PERSISTENCE_MS,
            has_ideal_monitor=True,
        )
        self._frame_cycles = FRAME_CYCLES * max(1, round(timing.clock_hz / PIXEL_CLOCK_HZ))

    def _set_input(self, part: str, levels: int) -> None:
        if part == "buttons":
            for bit, port in enumerate(self.pins_of(part)):
                self.simulation[port] = levels >> bit & 1
        else:
            self.simulation[_INPUT_PORTS[part]] = levels

    @property
    def tap_ms(self) -> float:
        """From one tap of a button to the next."""
        return self.hand.press_ms + self.hand.rest_ms

    def tap_key(self, key: str) -> None:
        """By what it does in Blocks, as `rotate` or `hold`. What has no button flips a switch."""
        if (button := "btn_up" if key == "rotate" else f"btn_{key}") in self.labels("buttons"):
            self.tap(button)
        else:
            self.flip(SWITCH_NAMES.index(key))

    def settle(self) -> None:
        """Runs until the design has answered all that was done, or for long enough to have."""
        unanswered, self.unanswered = self.unanswered, 0
        if "vga" in self.parts:
            self._wait_for_picture(unanswered)
        else:
            self._wait_for_quiet_line(unanswered)

    def _wait_for_picture(self, unanswered: int) -> None:
        if unanswered:
            frames = 2 + min(unanswered, QUEUE_DEPTH) // _ACTIONS_A_FRAME
            self.run(self.done_at + frames * self._frame_cycles - self.now)
        if not self.monitor.frames:
            self.run_frames(1, patience=3 * self._frame_cycles // self.slice_ticks)

    def _wait_for_quiet_line(self, unanswered: int) -> None:
        frame = FRAME_BITS * self.tick_hz // self.baud
        quiet = max(self.ticks_in(_QUIET_MS), 2 * frame)
        done = max(self.now, self.done_at)
        limit = done + quiet + (1 + unanswered) * _LONGEST_ANSWER_FRAMES * frame
        asked = self.now + self.backlog
        while (
            end := min(limit, max(done, max(asked, self.listener.last_edge) + quiet))
        ) > self.now:
            self.run(min(end - self.now, 4 * quiet))
