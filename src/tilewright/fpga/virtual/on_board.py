"""A Verilog design with a board's parts on its pins, as one circuit.

These are active high, whatever the board's polarities. Each is there if the design uses its pins.

settable:  buttons, switches, uart_rx, and the keyboard's side of ps2_clock and ps2_data
           glance: the lights are sampled now and then, and when this rises
watched:   leds, segments, anodes, digit0 and so on, uart_tx, ps2_clock_line, ps2_data_line,
           sram_contention, sram_bad_write
           vga: 0xRRGGBB, with each colour at the top of its byte; then the hsync and vsync pins
           vga_dac: a DacFault, on a board with a video DAC
"""

import fnmatch
import functools
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from tilewright.core.errors import InputError, first_of, quoted
from tilewright.fpga.boards.parts import PARTS
from tilewright.fpga.pinout import Board, Wiring
from tilewright.fpga.sim.circuit import Circuit, Edge, Memory, Store, Tick, Write
from tilewright.fpga.sim.nets import Bus, Net
from tilewright.fpga.sim.yosys.translation import Translation
from tilewright.fpga.verilog.netlist import pulled_nets
from tilewright.fpga.virtual.dac import add_dac
from tilewright.fpga.virtual.video_dac import DacFault, explain_fault

_COLOUR_BITS = 8
_LATCHES_NAMED = 3
# A prime, so that it falls in step with nothing.
_HALF_CYCLES_A_SAMPLE = 2003
_SCRAMBLER = 0x9E3779B1


class DesignOnBoard:
    def __init__(
        self,
        module: Mapping[str, Any],
        place: Callable[[str], str],
        board: Board,
        wiring: Wiring,
        unused_level: int | None,
    ) -> None:
        """`unused_level` is that of the pins that have no port, unless they float."""
        self._translation = translation = Translation(module, place)
        self._circuit, self._nets = translation.circuit, translation.nets
        self._ports, self._board, self._wiring = module["ports"], board, wiring
        self._circuit.base_hz = 2 * next(iter(board.oscillators.values()))
        self._unused_level = unused_level
        self._warnings: list[str] = []
        self._pulled = pulled_nets(module) | {
            self._ports[port]["bits"][bit]: level
            for (port, bit), level in wiring.pulled.items()
            if self._ports[port]["direction"] != "output"
        }
        self._add_inputs()
        self._add_keyboard()
        self._add_pulls()
        self._add_sram()
        self._add_outputs()

    def _net(self, pin: str, absent: Net, *, can_read: bool = False) -> Net:
        if (place := self._wiring.pins.get(pin)) is None:
            return absent
        port = self._ports[place.port]
        net: Net = port["bits"][place.bit]
        return absent if can_read and port["direction"] == "output" else net

    def _has(self, name: str) -> bool:
        signal = self._board.signals.get(name)
        return signal is not None and any(pin in self._wiring.pins for pin in signal.pins)

    def _bus(self, name: str, *, if_absent: bool = False) -> Bus:
        signal = self._board.signals[name]
        idle = ~signal.active_low_mask if if_absent else signal.active_low_mask
        return [self._net(pin, str(idle >> bit & 1)) for bit, pin in enumerate(signal.pins)]

    def _flipped_where_active_low(self, name: str, node: int) -> int:
        circuit = self._circuit
        mask = circuit.const(circuit.width(node), self._board.signals[name].active_low_mask)
        return circuit.apply("^", node, mask)

    def _active(self, name: str, *, if_absent: bool = False) -> int:
        levels = self._nets.value(self._bus(name, if_absent=if_absent))
        return self._flipped_where_active_low(name, levels)

    def _input(self, name: str, init: int = 0) -> int:
        circuit = self._circuit
        circuit.settable[name] = len(circuit.stores)
        return circuit.add_store(Store(len(self._board.signals[name].pins), init))

    def _drive_weakly(self, pads: Bus, levels: int) -> None:
        self._nets.attach(pads, (), lambda own, enabled: self._circuit.blend(enabled, own, levels))

    def _drive(self, pins: Sequence[str], levels: int) -> None:
        self._drive_weakly([self._net(pin, "z", can_read=True) for pin in pins], levels)

    def _add_pulls(self) -> None:
        """A part that is attached already is the stronger. What floats reads 0 by itself."""
        sram = self._bus("sram_data") if self._has("sram_data") else ()
        for net, level in self._pulled.items():
            if level and net not in sram:
                self._drive_weakly([net], self._circuit.const(1, 1))

    def _is_on_unused(self, name: str) -> bool:
        """Tells whether a control is active where it has no port. One that floats is not."""
        return self._unused_level == int(not self._board.signals[name].is_active_low)

    def _control(self, name: str) -> int:
        return self._active(name, if_absent=self._is_on_unused(name))

    def _add_inputs(self) -> None:
        for pin, hz in self._board.oscillators.items():
            self._drive([pin], self._translation.clocks.add_oscillator(hz))
        for name in filter(self._has, ("buttons", "switches", "uart_rx")):
            levels = self._flipped_where_active_low(name, self._input(name, name == "uart_rx"))
            self._drive(self._board.signals[name].pins, levels)

    def _pulled_low(self, keyboard: int, own: int, enabled: int) -> int:
        circuit = self._circuit
        return circuit.apply("&", keyboard, circuit.mux(enabled, own, circuit.const(1, 1)))

    def _add_keyboard(self) -> None:
        self._lines: dict[str, tuple[int, Bus, Bus]] = {}
        if any(map(self._has, names := ("ps2_clock", "ps2_data"))):
            for name in names:
                pads, keyboard = (
                    [self._net(self._board.signals[name].pins[0], "z")],
                    self._input(name, 1),
                )
                resolve = functools.partial(self._pulled_low, keyboard)
                self._lines[name] = (keyboard, *self._nets.attach(pads, (), resolve))

    def _sram_lanes(self, *, is_writing: bool) -> int:
        """Gives a mask of the data bus."""
        circuit, write = self._circuit, self._active("sram_write")
        is_on = self._control("sram_enable")
        is_on = circuit.apply("&", is_on, write if is_writing else circuit.apply("~", write))
        if not is_writing:
            is_on = circuit.apply("&", is_on, self._control("sram_output_enable"))
        lanes = self._control("sram_lanes")
        bytes_on = [
            circuit.extend(circuit.slice(lanes, n, n + 1), 8, is_signed=True) for n in (0, 1)
        ]
        return circuit.mux(is_on, circuit.cat(bytes_on), circuit.const(16, 0))

    def _garbage(self) -> int:
        """What the word holds at power-up. Words are stored XORed with it, so all start as 0."""
        circuit = self._circuit
        address = circuit.extend(self._active("sram_address"), 32)
        address = circuit.apply("+", address, circuit.const(32, 1))
        return circuit.slice(circuit.apply("*", address, circuit.const(32, _SCRAMBLER)), 16, 32)

    def _add_sram(self) -> None:
        if not self._has("sram_data"):
            return
        circuit, signals = self._circuit, self._board.signals
        index = len(circuit.memories)
        circuit.memories.append(memory := Memory(16, 1 << len(signals["sram_address"].pins)))
        pads = [self._net(pin, "z") for pin in signals["sram_data"].pins]
        floating = self._nets.value([str(self._pulled.get(net, 1)) for net in pads])
        self._warnings += [
            f"{PARTS[name].noun} has no port on {pin}, and an unused pin does not turn it on"
            for name in ("sram_enable", "sram_output_enable", "sram_lanes")
            for pin in signals[name].pins
            if pin not in self._wiring.pins and not self._is_on_unused(name)
        ]

        def resolve(own: int, enabled: int) -> int:
            word = circuit.read(index, self._active("sram_address"))
            word = circuit.apply("^", word, self._garbage())
            from_chip = circuit.blend(self._sram_lanes(is_writing=False), word, floating)
            return circuit.blend(enabled, own, from_chip)

        controls = [name for name in signals if name.startswith("sram_") and name != "sram_data"]
        needs = [net for name in controls for net in self._bus(name)]
        own, enabled = map(self._nets.value, self._nets.attach(pads, needs, resolve))
        address, mask = self._active("sram_address"), self._sram_lanes(is_writing=True)
        data = circuit.blend(enabled, own, floating)
        memory.writes.append(Write(address, circuit.apply("^", data, self._garbage()), mask, None))

        is_writing = circuit.add("r|", 1, mask)
        at_start = Store(
            circuit.width(address), nexts={circuit.trigger(Edge(is_writing, True)): address}
        )
        has_moved = circuit.add("!=", 1, address, circuit.add_store(at_start))
        circuit.watched["sram_bad_write"] = circuit.mux(is_writing, has_moved, circuit.const(1, 0))
        fought_over = circuit.apply("&", enabled, self._sram_lanes(is_writing=False))
        circuit.watched["sram_contention"] = circuit.add("r|", 1, fought_over)

    @property
    def _sampling(self) -> Tick:
        half_cycle = Fraction(1, self._circuit.base_hz)
        return Tick(half_cycle, _HALF_CYCLES_A_SAMPLE * half_cycle)

    def _sampled(self, node: int) -> int:
        """A light may flicker at many MHz, and would then fill the log."""
        circuit = self._circuit
        glance = circuit.held(circuit.settable["glance"])
        nexts = {circuit.trigger(self._sampling): node, circuit.trigger(Edge(glance)): node}
        return circuit.add_store(Store(circuit.width(node), nexts=nexts))

    def _through_dac(self, colour: int) -> int:
        circuit, signals = self._circuit, self._board.signals
        clock = self._active("vga_clock") if "vga_clock" in signals else None
        is_blanked = circuit.const(1, 0)
        if "vga_blank" in signals:
            is_off = self._unused_level is not None and not self._is_on_unused("vga_blank")
            is_blanked = self._active("vga_blank", if_absent=not is_off)
        dac = add_dac(self._translation, colour, clock, is_blanked, self._sampling)
        circuit.watched["vga_dac"] = dac.fault
        is_stuck = {
            DacFault.NO_CLOCK: clock is not None and circuit.number(clock) is not None,
            DacFault.BLANKED: circuit.number(is_blanked) == 1,
        }
        self._warnings += [
            explain_fault(fault, self._board, self._wiring.pins)
            for fault in is_stuck
            if is_stuck[fault]
        ]
        return dac.colour

    def _add_outputs(self) -> None:
        circuit, signals, value = self._circuit, self._board.signals, self._nets.value
        for name, (keyboard, own, enables) in self._lines.items():
            circuit.watched[f"{name}_line"] = self._pulled_low(keyboard, value(own), value(enables))
        circuit.settable["glance"] = len(circuit.stores)
        circuit.add_store(Store(1))
        digits = [name for name in signals if name.startswith(("digit", "segments", "anodes"))]
        for names in (["leds"], digits):
            if any(map(self._has, names)):
                circuit.watched |= {name: self._sampled(self._active(name)) for name in names}
        if self._has("uart_tx"):
            circuit.watched["uart_tx"] = self._active("uart_tx")
        if any(self._has(f"vga_{name}") for name in ("hsync", "vsync", "red", "green", "blue")):
            buses = (self._bus(f"vga_{name}") for name in ("blue", "green", "red"))
            colour = value(
                [n for bus in buses for n in [*"0" * _COLOUR_BITS, *bus][-_COLOUR_BITS:]]
            )
            if signals.keys() & {"vga_clock", "vga_blank"}:
                colour = self._through_dac(colour)
            syncs = [self._active("vga_hsync"), self._active("vga_vsync")]
            circuit.watched["vga"] = circuit.cat([colour, *syncs])

    def record(self, top: str, probes: Sequence[str], *, with_ports: bool) -> list[str]:
        """Watches the signals that patterns such as `vga.*` name. A port that is only a clock
        would be most of a waveform, so it has to be named too."""
        circuit, signals = self._circuit, self._translation.signals
        names = []
        for name, port in self._ports.items() if with_ports else ():
            cone = circuit.cone([self._nets.value(port["bits"])])
            if name in signals and not any(node in self._translation.clocks for node in cone):
                names.append(name)
        for probe in probes:
            patterns = (probe.strip(), probe.strip().removeprefix(f"{top}."))
            found = [
                name
                for each in patterns
                for name in fnmatch.filter(signals, each.replace("[", "[[]"))
            ]
            if not found:
                raise InputError(f"the design has no signal named like {quoted(probe)}")
            names += found
        recorded = {f"{top}.{name}": self._nets.value(signals[name]) for name in names}
        circuit.watched |= recorded
        return list(recorded)

    def finish(self) -> tuple[Circuit, list[str]]:
        """With warnings."""
        circuit = self._translation.finish(is_xilinx=self._board.device.lower().startswith("xc"))
        live = set(circuit.live(circuit.watched.values()))
        latches = [
            name
            for held, name in self._translation.latches.items()
            if held in live and held in circuit.cone([circuit.store_of(held).follows or 0])
        ]
        if not latches:
            return circuit, self._warnings
        listed = first_of(latches, _LATCHES_NAMED)
        return circuit, [
            *self._warnings,
            f"Latches: {listed}. If you meant none, assign each in every path of its always block.",
        ]
