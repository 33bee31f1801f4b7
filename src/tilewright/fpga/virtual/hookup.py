"""Connects a design to a board: by its pin files, then by guesses, then as its user says."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tilewright.fpga.boards.guessing import guess_wires, hertz_named_in, place_named_in
from tilewright.fpga.boards.pin_files import PinFile
from tilewright.fpga.boards.rewiring import (
    MOST_IN_A_ROW,
    PLAIN,
    SEGMENT_ORDER,
    Rewired,
    bits_of,
    hertz_in,
    latest,
    rewire,
)
from tilewright.fpga.boards.wires import Wire
from tilewright.fpga.boards.wiring import wire
from tilewright.fpga.pinout import Board, PortBit, Wiring
from tilewright.fpga.sim.yosys.translation import Translation
from tilewright.fpga.verilog.netlist import Netlist
from tilewright.fpga.verilog.port_uses import port_uses
from tilewright.fpga.virtual.trial import Trace, Trial, are_anodes_low, segment_code

_HEADERS = ("Pmod", "GPIO header", "Arduino header")
# What a header may be taken to carry. Lights there would only push the board's own aside.
_ON_HEADERS = ("speaker", "button", "uart_rx", "uart_tx", "ps2_clock", "ps2_data")
_VGA = ("hsync", "vsync", "red", "green", "blue", "rgb", "bgr")
_FAMILIES = dict.fromkeys(_VGA[2:], "colours")
# A user's wire to any other part takes the place of the guesses for that part.
_PLURAL = {"clock", "button", "switch", "led", "segments", "none"}
# Two frames and a half at 125 MHz; enough to see digits; and past a debouncer of 20 ms at 100 MHz.
_CYCLES_FOR_FRAMES, _CYCLES_FOR_DIGITS, _CYCLES_TO_WAKE = 5_300_000, 1_500_000, 2_500_000
_FEWEST_EDGES_OF_A_SYNC = 20


class Hookup(NamedTuple):
    rewired: Rewired
    wires: list[Wire]
    """All that were laid, whether guessed or given."""
    guessed: list[Wire]
    unwired: list[str]
    remarks: list[str]
    """The reasons for what was guessed."""
    switch_to_raise: int | None
    """The switch that holds the design in reset while it is down."""


def _is_digit(each: Wire) -> bool:
    return each.part == "segments" or each.part.startswith("digit")


def _rate_text(hz: int) -> str:
    return f"{hz / 1e6:.9g}MHz"


class _Matchmaker:
    def __init__(
        self,
        netlist: Netlist,
        board: Board,
        files: Sequence[PinFile],
        clock_rates: Mapping[str, int],
        given: Sequence[Wire],
        translate: Callable[[], Translation],
    ) -> None:
        self._ports, self._board, self._translate = netlist.ports, board, translate
        self._uses, self._given = port_uses(netlist.module), latest(given, netlist.ports)
        self._constraints = clock_rates
        self.switch_to_raise: int | None = None
        self.remarks: list[str] = []
        self._wiring, self.guessed = self._by_pins_or_names(files)

    def _bits(self, *wires: Wire) -> list[PortBit]:
        return [bit for each in wires for bit in bits_of(each, self._ports)]

    def _by_pins_or_names(self, files: Sequence[PinFile]) -> tuple[Wiring, list[Wire]]:
        board, ports = self._board, self._ports
        assignments = [each for file in files for each in file.assignments]
        pulls = [pull for file in files for pull in file.pulls]
        said = {_FAMILIES.get(each.part.lower(), each.part.lower()) for each in self._given}
        guessed = [
            each
            for each in guess_wires(ports, self._uses, is_altera=board.vendor == "altera")
            if _FAMILIES.get(each.part, each.part) not in said - _PLURAL
        ]
        pins = {each.port.lower(): each.pin for each in assignments}
        if board.name == PLAIN.name or pins.keys().isdisjoint(name.lower() for name in ports):
            return Wiring({}, (), wire(board, ports, (), pulls).pulled), guessed
        headers = {pin for name in _HEADERS for pin in board.other_parts.get(name, ())}
        served = {bit.port for bit in wire(board, ports, assignments).pins.values()}
        taken = {each.part for each in guessed if each.port in served} - {"button"}
        guessed = [
            each
            for each in guessed
            if each.part in {*_ON_HEADERS, *_VGA} - taken
            and pins.get(each.port.lower()) in headers
            and each.port not in served
        ]
        room = MOST_IN_A_ROW["buttons"] - len(board.button_places)
        if len(self._bits(*(each for each in guessed if each.part == "button"))) > room:
            guessed = [each for each in guessed if each.part != "button"]
        elsewhere = {bit.port for bit in self._bits(*guessed, *self._given)}
        return self._without_idle_vga(wire(board, ports, assignments, pulls, elsewhere)), guessed

    def _without_idle_vga(self, wiring: Wiring) -> Wiring:
        """Unplugs the monitor from ports that were only kept from a template."""
        signals = (name for name in self._board.signals if name.startswith("vga_"))
        pins = {pin for name in signals for pin in self._board.pins_of(name)} & wiring.pins.keys()
        if any(self._uses[wiring.pins[pin].port].varies for pin in pins):
            return wiring
        return wiring._replace(
            pins={pin: bit for pin, bit in wiring.pins.items() if pin not in pins}
        )

    @property
    def wires(self) -> list[Wire]:
        return latest([*self.guessed, *self._given], self._ports)

    def rewired(self) -> Rewired:
        return rewire(self._board, self._ports, self._wiring, self.wires)

    def unwired(self) -> list[str]:
        """Lists the used ports that have no part, unless the pin file's warnings name them."""
        wired = {bit.port for bit in self._bits(*self.wires)}
        is_by_name = not (self._wiring.pins or self._wiring.warnings)
        return [
            n for n, use in self._uses.items() if is_by_name and use.direction and n not in wired
        ]

    def _amend(self, old: Wire, *options: str) -> None:
        self.guessed[self.guessed.index(old)] = old._replace(options=options)

    def _own(self, *parts: str) -> list[Wire]:
        """Lists the guessed wires to those parts that the user has left alone."""
        return [each for each in self.wires if each.part in parts and each not in self._given]

    def _constrained_hz(self, port: str) -> int | None:
        rates = {name.lower(): hz for name, hz in self._constraints.items()}
        is_the_one = len(set(rates.values())) == 1 and port == self._own("clock")[0].port
        return rates.get(port.lower()) or (next(iter(rates.values())) if is_the_one else None)

    def _first_rates(self) -> tuple[Wire | None, str]:
        """Gives every clock a rate. Returns the main one if that is in doubt, and its reason."""
        doubtful, reason = None, ""
        for each in reversed(self._own("clock")):
            doubtful, named = None, hertz_named_in(each.port)
            if self._board.oscillators:
                hz, reason = named or self._board.clock_hz, ""
            elif hz := self._constrained_hz(each.port) or 0:
                reason = "is that of the project's constraints"
            else:
                hz = named or (100 if self._board.vendor == "xilinx" else 50) * 10**6
                doubtful = each._replace(options=(_rate_text(hz),))
                reason = "is in its name" if named else "is a usual one: nothing says what it is"
            self._amend(each, _rate_text(hz))
        return doubtful, reason

    def _trial(self, watched: Mapping[str, Sequence[PortBit]]) -> tuple[Trial, set[PortBit]]:
        """Makes a trial of the board as it is now, and lists the inputs that are high at rest."""
        board, wiring, switches_up = self.rewired()
        clocks = {wiring.pins[p]: hz for p, hz in board.oscillators.items() if p in wiring.pins}
        high = {bit for bit, level in wiring.pulled.items() if level}
        inputs = []
        for name in ("buttons", "switches", "uart_rx", "ps2_clock", "ps2_data"):
            for at, pin in enumerate(board.pins_of(name)):
                if bit := wiring.pins.get(pin):
                    rests = board.signals[name].active_low_mask ^ switches_up * (name == "switches")
                    is_high = rests >> at & 1 or name not in ("buttons", "switches")
                    high = high | {bit} if is_high else high - {bit}
                    inputs.append(bit)
        inputs = list(dict.fromkeys([*inputs, *sorted(high - clocks.keys())]))
        return Trial(self._translate(), clocks, inputs, watched), high

    def _wake(self, trial: Trial, high: set[PortBit]) -> set[PortBit]:
        """Finds the one contact that holds the syncs still, and mends the guess about it."""
        board, wiring, _ = self.rewired()
        buttons = {bit: each for each in self._own("button") for bit in self._bits(each)}
        switches = {
            wiring.pins[pin]: pin for pin in board.pins_of("switches") if pin in wiring.pins
        }
        suspects = sorted(
            [*buttons, *switches], key=lambda bit: place_named_in(bit.port) != "reset"
        )
        for bit in suspects:
            if not _moves(trial.run(high ^ {bit}, _CYCLES_TO_WAKE)[0]["hsync"]):
                continue
            if each := buttons.get(bit):
                self._amend(each, *each.options[:-1], "high" if bit in high else "low")
            else:
                at = board.pins_of("switches").index(switches[bit])
                self.switch_to_raise = at
            return high ^ {bit}
        return high

    def _read_digits(self, traces: Mapping[str, Trace], end: int) -> None:
        digits = [each for each in self.guessed if _is_digit(each) and each in self.wires]
        groups = {name: trace for name, trace in traces.items() if name.startswith("digit")}
        lettered = [each for each in digits if each.options]
        whole = [each for each in digits if not each.options]
        widths = [len(self._bits(each)) for each in whole] or [7] * len(groups)
        codes = {
            width: segment_code(
                [t.shares(end) for t, w in zip(groups.values(), widths, strict=True) if w == width],
                width,
            )
            for width in widths
        }
        for each, width in zip(whole, widths, strict=False):
            self._amend(each, codes[width][0], "low" if codes[width][1] else "high")
        for each in lettered:
            self._amend(each, *each.options, "low" if not codes or codes[widths[0]][1] else "high")
        if anodes := self._own("anodes"):
            is_low = are_anodes_low(traces["anodes"].shares(end), len(self._bits(*anodes)))
            for each in anodes:
                self._amend(each, "low" if is_low else "high")

    def _to_watch(self) -> dict[str, list[PortBit]]:
        board, wiring, _ = self.rewired()
        watched = {
            sync: [wiring.pins[pin] for pin in board.pins_of(f"vga_{sync}") if pin in wiring.pins]
            for sync in ("hsync", "vsync")
        }
        digits = [each for each in self.guessed if _is_digit(each) and each in self.wires]
        watched |= {f"digit {each}": self._bits(each) for each in digits if not each.options}
        letters = [
            each for each in digits if each.options and each.options[0] in SEGMENT_ORDER[:-1]
        ]
        watched |= {"digit": self._bits(*letters), "anodes": self._bits(*self._own("anodes"))}
        return {name: bits for name, bits in watched.items() if bits}

    def settle(self) -> None:
        """Runs a trial, if there is anything that one could tell."""
        doubtful, reason = self._first_rates()
        watched = self._to_watch()
        has_syncs = "hsync" in watched and "vsync" in watched
        if watched.keys() - {"hsync", "vsync"} or has_syncs:
            trial, high = self._trial(watched)
            cycles = _CYCLES_FOR_FRAMES if doubtful and has_syncs else _CYCLES_FOR_DIGITS
            traces, end = trial.run(high, cycles)
            if has_syncs and not _moves(traces["hsync"]):
                traces, end = trial.run(self._wake(trial, high), cycles)
            self._read_digits(traces, end)
            named = doubtful and hertz_named_in(doubtful.port)
            if doubtful and has_syncs:
                hz = trial.clock_for_vga(traces["hsync"], traces["vsync"], named or None)
                if hz and hz != named:
                    self._amend(doubtful, _rate_text(hz))
                    reason = "makes the VGA timing right"
        if reason:
            clock = self._own("clock")[0]
            rate = f"{hertz_in(clock.options[0]) / 1e6:g} MHz"
            self.remarks.append(f"The rate of {clock.port}, {rate}, {reason}.")


def _moves(sync: Trace) -> bool:
    return len(sync.times) >= _FEWEST_EDGES_OF_A_SYNC


def hook_up(
    netlist: Netlist,
    board: Board,
    files: Sequence[PinFile],
    clock_rates: Mapping[str, int],
    given: Sequence[Wire],
    translate: Callable[[], Translation],
) -> Hookup:
    """`translate` makes a fresh circuit of the netlist, for a trial."""
    maker = _Matchmaker(netlist, board, files, clock_rates, given, translate)
    maker.settle()
    guessed = [each for each in maker.wires if each in maker.guessed]
    return Hookup(
        maker.rewired(), maker.wires, guessed, maker.unwired(), maker.remarks, maker.switch_to_raise
    )
