"""Settles by a trial what names cannot tell: rates of clocks, polarities and orders of segments."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from tilewright.fpga.boards.guessing import hertz_named_in, place_named_in
from tilewright.fpga.boards.wires import Wire
from tilewright.fpga.pinout import PortBit
from tilewright.fpga.sim.yosys.marks import PLL, UNKNOWN_RATE
from tilewright.fpga.sim.yosys.translation import Translation
from tilewright.fpga.verilog.netlist import Module
from tilewright.fpga.virtual.hookup import Hookup
from tilewright.fpga.virtual.trial import Trace, Trial, are_anodes_low, segment_code

# Two frames and a half at 125 MHz; enough to see digits; and past a debouncer of 20 ms at 100 MHz.
_CYCLES_FOR_FRAMES, _CYCLES_FOR_DIGITS, _CYCLES_TO_WAKE = 5_300_000, 1_500_000, 2_500_000
_FEWEST_EDGES_OF_A_SYNC = 20
_CONTACTS = ("buttons", "switches")


def _rate_text(hz: int) -> str:
    return f"{hz / 1e6:.9g}MHz"


def _polarity(is_low: bool) -> str:
    return "low" if is_low else "high"


def _moves(sync: Trace) -> bool:
    return len(sync.times) >= _FEWEST_EDGES_OF_A_SYNC


class Settling:
    """Making one amends the guesses of a hookup. `translate` makes a fresh circuit of `module`."""

    def __init__(
        self,
        hookup: Hookup,
        module: Module,
        constraints: Mapping[str, int],
        translate: Callable[[], Translation],
    ) -> None:
        self._hookup, self._module, self._translate = hookup, module, translate
        self.remarks: list[str] = []
        """The reasons for the rates."""
        self.switch_to_raise: int | None = None
        """The switch that holds the design in reset while it is down."""
        clocks = hookup.guessed("clock")
        rates = [self._first_rate(each, constraints) for each in clocks]
        for each, (hz, _, _) in zip(clocks, rates, strict=True):
            hookup.amend(each, _rate_text(hz))
        hz, reason, is_sure = rates[0] if rates else (0, "", True)
        plls = self._unknown_plls()
        needed = self._try(
            hz * ("usual" not in reason and not plls), wants_rate=bool(plls) or not is_sure
        )
        if plls:
            self._set_rates(plls, needed)
        elif needed and (needed != hz or "usual" in reason):
            hookup.amend(clocks[0], _rate_text(needed))
            hz, reason = needed, "makes the VGA timing right"
        if reason:
            self.remarks.insert(0, f"The rate of {clocks[0].port}, {hz / 1e6:g} MHz, {reason}.")

    def _first_rate(self, clock: Wire, constraints: Mapping[str, int]) -> tuple[int, str, bool]:
        """Gives a clock's rate, the reason, and whether that is beyond doubt."""
        board, named = self._hookup.board, hertz_named_in(clock.port)
        if board.oscillators:
            return named or board.clock_hz, "", True
        if hz := constraints.get(clock.port.lower()):
            return hz, "is that of the project's constraints", True
        if named:
            return named, "is in its name", False
        if len(rates := set(constraints.values())) == 1:
            return rates.pop(), "is that of the one clock in the project's constraints", False
        usual = (100 if board.vendor == "xilinx" else 50) * 10**6
        return usual, "is only a usual one, since nothing says what it is", False

    def _unknown_plls(self) -> list[Any]:
        cells = self._module["cells"].items()
        return [cell for name, cell in cells if cell["type"] == PLL and name.endswith(UNKNOWN_RATE)]

    def _set_rates(self, plls: Sequence[Any], for_vga: int | None) -> None:
        """Gives each the rate that the VGA needs. One of several prefers that in its name."""
        reference = self._hookup.rewired().board.clock_hz
        for cell in plls:
            wires = self._module["netnames"].items()
            names = sorted(
                (n for n, wire in wires if wire["bits"] == cell["connections"]["clock"]),
                key=lambda n: n.count("."),
            )
            named = next(filter(None, map(hertz_named_in, names)), None)
            hz = (named or for_vga if plls[1:] else for_vga or named) or reference
            ratio = Fraction(hz, reference).limit_denominator(1000)
            cell["parameters"] |= {
                "MULTIPLY": f"{ratio.numerator:b}",
                "DIVIDE": f"{ratio.denominator:b}",
            }
            self.remarks += [
                f"The rate of {name} is taken to be {hz / 1e6:g} MHz." for name in names[:1]
            ]

    def _digit_groups(self) -> dict[str, list[PortBit]]:
        digits = self._hookup.guessed("segments", "digit")
        groups = {each.bits_text: self._hookup.bits(each) for each in digits if not each.options}
        letters = [each for each in digits if each.options and each.options != ("p",)]
        return groups | ({"letters": self._hookup.bits(*letters)} if len(letters) == 7 else {})

    def _try(self, likely_hz: int, *, wants_rate: bool) -> int | None:
        """Runs a trial, if one could tell anything. Returns the rate that the VGA timing needs."""
        hookup, groups = self._hookup, self._digit_groups()
        board, wiring, _ = hookup.rewired()
        watched = {f"digit {name}": bits for name, bits in groups.items()}
        watched["anodes"] = hookup.bits(*hookup.guessed("anodes"))
        for sync in ("hsync", "vsync"):
            watched[sync] = [
                wiring.pins[p] for p in board.pins_of(f"vga_{sync}") if p in wiring.pins
            ]
        has_syncs = bool(watched["hsync"] and watched["vsync"])
        if not (has_syncs or groups or watched["anodes"]):
            return None
        trial, high = self._trial({name: bits for name, bits in watched.items() if bits})
        cycles = _CYCLES_FOR_FRAMES if wants_rate and has_syncs else _CYCLES_FOR_DIGITS
        traces, end = trial.run(high, cycles)
        if has_syncs and not _moves(traces["hsync"]):
            traces, end = trial.run(self._wake(trial, high), cycles)
        self._read_digits(groups, traces, end)
        if not (wants_rate and has_syncs):
            return None
        return trial.clock_for_vga(traces["hsync"], traces["vsync"], likely_hz)

    def _trial(self, watched: Mapping[str, Sequence[PortBit]]) -> tuple[Trial, set[PortBit]]:
        """Makes a trial of the board as it is now, and lists the inputs that are high at rest."""
        board, wiring, switches_up = self._hookup.rewired()
        clocks = {wiring.pins[p]: hz for p, hz in board.oscillators.items() if p in wiring.pins}
        levels = {bit: level for bit, level in wiring.pulled.items() if bit not in clocks}
        for name in board.signals.keys() & {*_CONTACTS, "uart_rx", "ps2_clock", "ps2_data"}:
            signal = board.signals[name]
            rests = (
                signal.active_low_mask ^ switches_up * (name == "switches")
                if name in _CONTACTS
                else 1
            )
            levels |= {
                wiring.pins[p]: rests >> n & 1
                for n, p in enumerate(signal.pins)
                if p in wiring.pins
            }
        trial = Trial(self._translate(), clocks, sorted(levels), watched)
        return trial, {bit for bit in levels if levels[bit]}

    def _wake(self, trial: Trial, high: set[PortBit]) -> set[PortBit]:
        """Finds the one contact that holds the syncs still, and mends the guess about it."""
        hookup = self._hookup
        board, wiring, _ = hookup.rewired()
        buttons = {bit: each for each in hookup.guessed("button") for bit in hookup.bits(each)}
        pins = enumerate(board.pins_of("switches"))
        switches = {wiring.pins[pin]: number for number, pin in pins if pin in wiring.pins}
        for bit in sorted([*buttons, *switches], key=lambda b: place_named_in(b.port) != "reset"):
            if _moves(trial.run(high ^ {bit}, _CYCLES_TO_WAKE)[0]["hsync"]):
                if each := buttons.get(bit):
                    hookup.amend(each, *each.options[:-1], _polarity(bit not in high))
                self.switch_to_raise = switches.get(bit)
                return high ^ {bit}
        return high

    def _read_digits(
        self, groups: Mapping[str, list[PortBit]], traces: Mapping[str, Trace], end: int
    ) -> None:
        # Digits with one name but for its number are alike.
        kinds = {name: (re.sub(r"\d", "", name), len(bits)) for name, bits in groups.items()}
        shown = defaultdict(list)
        for name, kind in kinds.items():
            shown[kind].append(traces[f"digit {name}"].shares(end))
        codes = {name: segment_code(shown[kind], kind[1]) for name, kind in kinds.items()}
        for each in self._hookup.guessed("segments", "digit"):
            order, is_low = codes.get(each.bits_text) or next(iter(codes.values()), ("", True))
            self._hookup.amend(each, *(each.options or [order]), _polarity(is_low))
        anodes = self._hookup.guessed("anodes")
        for each in anodes:
            width = len(self._hookup.bits(*anodes))
            self._hookup.amend(each, _polarity(are_anodes_low(traces["anodes"].shares(end), width)))
