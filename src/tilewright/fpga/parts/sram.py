"""An asynchronous SRAM of 16-bit words, such as the IS61LV25616.

It has to answer within a cycle, so it is wholly in the circuit. The board has no delays, so a
fault is only what would break the chip's data sheet whatever the delays were. The sheet asks no
time between the address and either end of a write pulse (tSA = tHA = 0). It wants the data just
before the pulse's end (tSD = 6 ns), and not after it (tHD = 0).
"""

import functools
from collections.abc import Container
from typing import ClassVar

import numpy as np

from tilewright.fpga.parts.lib.bench import Bench
from tilewright.fpga.parts.lib.part import Part, SignalKind
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.pinout import Board
from tilewright.fpga.sim.circuit import Circuit, Edge, Memory, Write
from tilewright.fpga.sim.simulation import Changes

_WORD_BITS, _LANE_BITS = 16, 8
_SCRAMBLER = 0x9E3779B1
_ENABLES = ("sram_enable", "sram_output_enable", "sram_lanes")
FAULTS = {
    "sram_contention": "the FPGA and the SRAM drove the data bus at once",
    "sram_bad_write": "the address changed during a write pulse",
    "sram_no_data": "a write pulse ended while nothing drove the data bus",
}
"""Each fault, by the watched signal that rises when it happens."""


def _lane_masks(pins: Pins) -> tuple[int, int]:
    """Returns masks of the data bus: the bits that the chip drives, and those that it stores."""
    circuit, is_write = pins.circuit, pins.read("sram_write")
    is_selected, may_drive, lanes = (
        pins.read(name, if_absent=pins.is_active_without_port(name) is True) for name in _ENABLES
    )
    lane_bits = (circuit.slice(lanes, lane, lane + 1) for lane in (0, 1))
    mask = circuit.cat([circuit.extend(bit, _LANE_BITS, is_signed=True) for bit in lane_bits])
    is_read = circuit.apply("&", is_selected, circuit.apply("~", is_write))
    nothing = circuit.const(_WORD_BITS, 0)
    return (
        circuit.mux(circuit.apply("&", is_read, may_drive), mask, nothing),
        circuit.mux(circuit.apply("&", is_selected, is_write), mask, nothing),
    )


def _garbage(circuit: Circuit, address: int) -> int:
    """Returns what a word holds at power-up. Words are stored XORed with it, so all start as 0."""
    number = circuit.apply("+", circuit.extend(address, 32), circuit.const(32, 1))
    return circuit.slice(circuit.apply("*", number, circuit.const(32, _SCRAMBLER)), 16, 32)


def _has_moved(circuit: Circuit, address: int, is_writing: int) -> int:
    """Returns a node that is high while a write pulse is no longer at its first address."""
    first, register = circuit.add_register(circuit.width(address))
    register.nexts[circuit.trigger(Edge(is_writing, is_reset=True))] = address
    return circuit.mux(is_writing, circuit.add("!=", 1, address, first), circuit.const(1, 0))


def _ended_without_data(circuit: Circuit, lacks_data: int, is_writing: int) -> int:
    """Returns a node that rises when a pulse ends and still lacks its data.

    A pulse that is on at power-up does not count: it only waits for the design's reset.
    """
    low = circuit.const(1, 0)
    if circuit.number(lacks_data) is not None:
        return low
    begins, ends = (circuit.trigger(Edge(n)) for n in (lacks_data, circuit.apply("~", lacks_data)))
    has_begun, flag = circuit.add_register(1)
    flag.nexts[begins] = circuit.const(1, 1)
    fault, register = circuit.add_register(1)
    register.nexts |= {begins: low, ends: circuit.mux(is_writing, low, has_begun)}
    return fault


def _add_chip(pins: Pins, from_design: int, driven: int) -> int:
    """Adds the words and the checks, and returns the levels on the data bus."""
    circuit, address = pins.circuit, pins.read("sram_address")
    garbage, floating = _garbage(circuit, address), pins.pulled_up_levels("sram_data")
    read_mask, write_mask = _lane_masks(pins)
    data = circuit.apply("^", circuit.blend(driven, from_design, floating), garbage)
    # The chip is level-sensitive: it writes every word that is addressed during a pulse.
    write = Write(address, data, write_mask, trigger=None)
    circuit.memories.append(Memory(_WORD_BITS, 1 << circuit.width(address), writes=[write]))
    word = circuit.apply("^", circuit.read(len(circuit.memories) - 1, address), garbage)

    def any_of(first: int, second: int) -> int:
        return circuit.add("r|", 1, circuit.apply("&", first, second))

    is_writing = circuit.add("r|", 1, write_mask)
    lacks_data = any_of(write_mask, circuit.apply("~", driven))
    pins.watch("sram_contention", any_of(driven, read_mask))
    pins.watch("sram_bad_write", _has_moved(circuit, address, is_writing))
    pins.watch("sram_no_data", _ended_without_data(circuit, lacks_data, is_writing))
    return circuit.blend(driven, from_design, circuit.blend(read_mask, word, floating))


class Sram(Part):
    """The board's SRAM. A running board only counts its faults."""

    signals: ClassVar = {
        "sram_address": SignalKind(
            "output", "the SRAM's address", range(1, 21), has_polarity=False
        ),
        "sram_data": SignalKind("inout", "the SRAM's data", range(16, 17), has_polarity=False),
        "sram_enable": SignalKind("output", "the SRAM's chip enable"),
        "sram_output_enable": SignalKind("output", "the SRAM's output enable"),
        "sram_write": SignalKind("output", "the SRAM's write enable"),
        "sram_lanes": SignalKind("output", "the SRAM's byte enables", range(2, 3)),
    }

    @classmethod
    def is_used(cls, board: Board, used_pins: Container[str]) -> bool:
        return board.has_port_on("sram_data", used_pins)

    @classmethod
    def drive_pins(cls, pins: Pins) -> None:
        controls = ("sram_address", "sram_write", *_ENABLES)
        pins.share("sram_data", functools.partial(_add_chip, pins), reads=controls)
        pins.warnings += [
            f"{cls.signals[name].noun} has no port on {pin}, and an unused pin does not turn it on"
            for name in _ENABLES
            for pin in pins.board.pins_of(name)
            if pin not in pins.ports and not pins.is_active_without_port(name)
        ]

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.counts = dict.fromkeys(FAULTS, 0)
        self._first_cycles: dict[str, int] = {}
        self._levels = dict.fromkeys(FAULTS, 0)

    def watch(self, changes: Changes) -> None:
        for name, level in self._levels.items():
            if (levels := changes.of(name)).any():
                starts = changes.times[np.diff(levels, prepend=level) > 0]
                self.counts[name] += len(starts)
                if name not in self._first_cycles:
                    self._first_cycles[name] = self.bench.cycle_at(int(starts[0]))
            self._levels[name] = int(levels[-1])

    @property
    def has_faults(self) -> bool:
        return any(self.counts.values())

    def warnings(self) -> list[str]:
        return [
            f"SRAM: {FAULTS[name]} (first in cycle {cycle:,}; {self.counts[name]:,} in all)."
            for name, cycle in self._first_cycles.items()
        ]

    def readings(self) -> dict[str, object]:
        contention, moved, no_data = self.counts.values()
        return {"sram_faults": {"contention": contention, "bad_write": moved + no_data}}
