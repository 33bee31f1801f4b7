"""Connects a design to a board: by its pin files, then by guesses, then as its user says."""

from collections.abc import Sequence

from tilewright.fpga.boards.guessing import guess_wires
from tilewright.fpga.boards.pin_files import Assignment, PinFile
from tilewright.fpga.boards.rewiring import MOST_IN_A_ROW, PLAIN, Rewired, bits_of, latest, rewire
from tilewright.fpga.boards.wires import Wire
from tilewright.fpga.boards.wiring import wire
from tilewright.fpga.pinout import Board, PortBit, Wiring
from tilewright.fpga.verilog.netlist import OUT_OF_ORDER, Netlist
from tilewright.fpga.verilog.port_uses import port_uses

_HEADERS = ("Pmod", "GPIO header", "Arduino header")
_COLOURS = ("red", "green", "blue", "rgb", "bgr")
# What a header may be taken to carry, beside buttons. Lights would only crowd the board's own.
_ON_HEADERS = {
    "speaker",
    "uart_rx",
    "uart_tx",
    "ps2_clock",
    "ps2_data",
    "hsync",
    "vsync",
    *_COLOURS,
}
# A user's wire to any other part takes the place of the guesses for that part.
_PLURAL = {"clock", "button", "switch", "led", "segments", "none"}


def _family_of(each: Wire) -> str:
    return "colours" if each.part.lower() in _COLOURS else each.part.lower()


class Hookup:
    """A design's wiring, whose guesses may still be amended."""

    def __init__(
        self, netlist: Netlist, board: Board, files: Sequence[PinFile], given: Sequence[Wire]
    ) -> None:
        self.board, self._ports, self._uses = board, netlist.ports, port_uses(netlist.module)
        on_chip = (Wire(port, "clock", (f"{hz}Hz",)) for port, hz in netlist.oscillators.items())
        self._given = latest([*on_chip, *given], self._ports)
        said = set(map(_family_of, given)) - _PLURAL
        guesses = guess_wires(self._ports, self._uses, is_altera=board.vendor == "altera")
        self._guesses = [each for each in guesses if _family_of(each) not in said]
        assignments = [each for file in files for each in file.assignments]
        pulls = [pull for file in files for pull in file.pulls]
        pinned = {each.port.lower() for each in assignments}
        self._is_by_name = board.name == PLAIN.name or pinned.isdisjoint(
            map(str.lower, self._ports)
        )
        if self._is_by_name:
            self._wiring = Wiring({}, (), wire(board, self._ports, (), pulls).pulled)
        else:
            self._guesses = self._guesses_for_headers(assignments)
            elsewhere = set(self.bits(*self._guesses, *self._given))
            self._wiring = wire(board, self._ports, assignments, pulls, elsewhere)
            # Ports that are out of order may be why nothing moves, which a dark monitor says.
            if not any(OUT_OF_ORDER in each for each in netlist.warnings):
                self._unplug_if_idle(*(name for name in board.signals if name.startswith("vga_")))
            self._unplug_if_idle("uart_tx")

    def bits(self, *wires: Wire) -> list[PortBit]:
        return [bit for each in wires for bit in bits_of(each, self._ports)]

    def _guesses_for_headers(self, assignments: Sequence[Assignment]) -> list[Wire]:
        """Keeps the guesses for what is plugged into the board, such as a buzzer or buttons."""
        headers = {pin for name in _HEADERS for pin in self.board.other_parts.get(name, ())}
        served = set(wire(self.board, self._ports, assignments).pins.values())
        plugged = {(each.port.lower(), each.index) for each in assignments if each.pin in headers}

        def is_plugged(bit: PortBit) -> bool:
            name, indices = bit.port.lower(), self._ports[bit.port].indices
            return bit not in served and not plugged.isdisjoint(
                {(name, indices[bit.bit]), (name, None)}
            )

        taken = {each.part for each in self._guesses if not served.isdisjoint(self.bits(each))}
        others = [each for each in self._guesses if each.part in _ON_HEADERS - taken]
        buttons = []
        for each in (each for each in self._guesses if each.part == "button"):
            bits = list(filter(is_plugged, self.bits(each)))
            indices = (self._ports[bit.port].indices[bit.bit] for bit in bits)
            singles = [Wire(each.port, "button", each.options[-1:], (n, n)) for n in indices]
            buttons += [each] if bits == self.bits(each) else singles
        has_room = (
            len(self.bits(*buttons)) + len(self.board.button_places) <= MOST_IN_A_ROW["buttons"]
        )
        return [
            *(each for each in others if all(map(is_plugged, self.bits(each)))),
            *buttons * has_room,
        ]

    def _unplug_if_idle(self, *signals: str) -> None:
        """Takes a part off outputs that never move, as those do that are kept from a template."""
        used = self._wiring.pins
        pins = {pin for name in signals for pin in self.board.pins_of(name)} & used.keys()
        if not any(self._uses[used[pin].port].varies for pin in pins):
            self._wiring = self._wiring._replace(pins={p: used[p] for p in used if p not in pins})

    @property
    def wires(self) -> list[Wire]:
        return latest([*self._guesses, *self._given], self._ports)

    def guessed(self, *parts: str) -> list[Wire]:
        """Lists the guesses that the user has left alone, for parts whose names begin so."""
        own = (each for each in self.wires if each not in self._given)
        return [each for each in own if each.part.startswith(parts or "")]

    def amend(self, old: Wire, *options: str) -> None:
        whole = next(each for each in self._guesses if self.bits(old)[0] in self.bits(each))
        self._guesses[self._guesses.index(whole)] = whole._replace(options=options)

    def unwired(self) -> list[str]:
        """Lists the used ports that have no part, unless the pin file's warnings name them."""
        wired = {bit.port for bit in self.bits(*self.wires)}
        used = (name for name, use in self._uses.items() if use.direction and self._is_by_name)
        return [name for name in used if name not in wired]

    def rewired(self) -> Rewired:
        return rewire(self.board, self._ports, self._wiring, self.wires)
