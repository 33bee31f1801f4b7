"""Puts a design's ports on a board's pins, and says what will not work as its author meant."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from tilewright.core.errors import first_of, most_like, one_of
from tilewright.fpga.boards.pin_files import Assignment
from tilewright.fpga.boards.pin_uses import uses_of_pins
from tilewright.fpga.boards.pulls import Pull, pulled_levels
from tilewright.fpga.pinout import Board, Fatal, Port, PortBit, Wiring

_MOST_LISTED = 6
# A file with this many names that the design lacks is taken for the whole board's.
_NAMES_IN_A_MASTER_FILE = 3
_WITHOUT_A_PIN = {"input": "reads 0", "output": "goes nowhere", "inout": "is not connected"}


def _listed(names: Iterable[str]) -> str:
    return first_of(names, _MOST_LISTED)


def _slices(name: str, indices: Iterable[int]) -> str:
    """Writes some bits of a port as Verilog's selects, such as `led[7:4], led[0]`."""
    runs: list[list[int]] = []
    for index in sorted(indices, reverse=True):
        if runs and runs[-1][-1] == index + 1:
            runs[-1][1:] = [index]
        else:
            runs.append([index])
    return _listed(f"{name}[{':'.join(map(str, run))}]" for run in runs)


class _Wirer:
    def __init__(
        self,
        board: Board,
        ports: Mapping[str, Port],
        assignments: Sequence[Assignment],
        elsewhere: Container[PortBit],
    ) -> None:
        self._elsewhere = elsewhere
        self._board, self._ports, self._uses = board, ports, uses_of_pins(board)
        self._other_parts = {pin: part for part, pins in board.other_parts.items() for pin in pins}
        self._placed: dict[PortBit, Assignment] = {}
        self._out_of_range: dict[str, list[Assignment]] = defaultdict(list)
        self._unused: dict[str, Assignment] = {}
        self.pins: dict[str, PortBit] = {}
        self._place(assignments)

    def _place(self, assignments: Sequence[Assignment]) -> None:
        in_any_case = {name.lower(): name for name in self._ports}
        for each in assignments:
            is_exact = each.minds_case or each.port in self._ports
            name = each.port if is_exact else in_any_case.get(each.port.lower(), each.port)
            if name not in self._ports:
                self._unused.setdefault(name, each)
                continue
            indices = self._ports[name].indices
            if each.index in indices or (each.index is None and len(indices) == 1):
                bit = PortBit(name, 0 if each.index is None else indices.index(each.index))
                self._placed.pop(bit, None)
                self._placed |= {} if bit in self._elsewhere else {bit: each}
            else:
                self._out_of_range[name].append(each)

    def _named(self, port: str, bits: Iterable[int]) -> str:
        indices = self._ports[port].indices
        chosen = [indices[bit] for bit in bits]
        return port if len(chosen) == len(indices) else _slices(port, chosen)

    def _hint(self, name: str) -> str:
        near = most_like(name, self._unused)
        if not near and re.search("clk|clock", name.lower()):
            clocks = (n for n, each in self._unused.items() if each.pin in self._board.oscillators)
            near = next(clocks, "")
        if not near:
            return "add it to the pin file, or uncomment its line"
        meant = self._unused[near]
        why = ", and Vivado minds the case" if near.lower() == name.lower() else ""
        return f"{meant.place} has {meant.port}, which is not a port{why}"

    def _range_fault(self, name: str) -> str:
        indices, strays = self._ports[name].indices, self._out_of_range[name]
        declared = f"[{indices[-1]}:{indices[0]}]" if len(indices) > 1 else "as one bit"
        numbers = {each.index for each in strays if each.index is not None}
        given = _slices(name, numbers) if numbers else f"{name} with no index"
        return f"{strays[0].place} has {given}, but {name} is declared {declared}"

    def missing_pins(self, pulled: Mapping[PortBit, int]) -> Iterator[str]:
        is_master_file = len(self._unused) >= _NAMES_IN_A_MASTER_FILE
        for name, (direction, indices) in self._ports.items():
            bits = (PortBit(name, bit) for bit in range(len(indices)))
            unplaced = [n.bit for n in bits if n not in self._placed and n not in self._elsewhere]
            fault = self._range_fault(name) if name in self._out_of_range else None
            if unplaced:
                is_pulled = direction == "input" and any(
                    pulled.get(PortBit(name, n)) for n in unplaced
                )
                fate = "reads its pull-up" if is_pulled else _WITHOUT_A_PIN[direction]
                # Vivado makes no bitstream then. ISE and Quartus choose a pin themselves.
                yield (Fatal if self._board.device.startswith("xc7") else str)(
                    f"{direction} {self._named(name, unplaced)} has no pin, so it "
                    f"{fate}: {fault or self._hint(name)}"
                )
            elif fault and not is_master_file:
                yield f"{fault}, so that is ignored"

    def _faces_the_right_way(self, bit: PortBit, pin: str) -> bool:
        port, part = self._ports[bit.port], self._uses[pin]
        # A header's pin serves an adapter only if the port looks meant for that.
        if pin in self._other_parts:
            return port.direction == part.direction and len(port.indices) == 1
        return port.direction == part.direction or "inout" in (port.direction, part.direction)

    def connect(self) -> Iterator[str]:
        backwards: dict[str, list[PortBit]] = defaultdict(list)
        clashes: dict[tuple[str, str], list[tuple[PortBit, PortBit]]] = defaultdict(list)
        holders: dict[str, PortBit] = {}
        for bit, (_, _, pin, *_) in self._placed.items():
            if pin in self._uses and self._faces_the_right_way(bit, pin):
                self.pins[pin] = bit
            elif pin in self._uses and pin not in self._other_parts:
                backwards[bit.port].append(bit)
                continue
            if pin in holders:
                clashes[holders[pin].port, bit.port].append((holders[pin], bit))
            holders[pin] = bit
        yield from map(self._backwards, backwards.values())
        yield from map(self._clash, clashes.values())

    def _backwards(self, bits: list[PortBit]) -> str:
        first, direction = self._placed[bits[0]], self._ports[bits[0].port].direction
        named = self._named(bits[0].port, (each.bit for each in bits))
        use = self._uses[first.pin]
        others = f", and so on for {len(bits) - 1} more" if len(bits) > 1 else ""
        return (
            f"{first.place}: {direction} {named} is not connected, since {first.pin} is "
            f"{use.meaning}, which needs an {use.direction}{others}"
        )

    def _clash(self, pairs: list[tuple[PortBit, PortBit]]) -> str:
        earlier, later = (
            self._named(side[0].port, {each.bit for each in side})
            for side in zip(*pairs, strict=True)
        )
        first, second = (self._placed[bit] for bit in pairs[0])
        pins = _listed(self._placed[bit].pin for bit, _ in pairs)
        return Fatal(
            f"{second.place}: {later} takes {pins} from {earlier} ({first.place}); "
            "a pin can have only one port"
        )

    def absent_parts(self) -> Iterator[str]:
        lacking, unknown = [], []
        for bit, each in self._placed.items():
            is_served = each.pin in self._uses and self._faces_the_right_way(bit, each.pin)
            if each.pin in self._other_parts and not is_served:
                lacking.append((self._other_parts[each.pin], bit.port))
            elif each.pin not in self._uses:
                unknown.append((f"{self._named(bit.port, [bit.bit])} on {each.pin}", each.place))
        if lacking:
            parts, ports = zip(*lacking, strict=True)
            yield (
                f"the virtual board has no {one_of(dict.fromkeys(parts))}, "
                f"so nothing is connected to {_listed(ports)}"
            )
        if unknown:
            yield (
                f"{unknown[0][1]}: the {self._board.title} has no part for "
                f"{_listed(name for name, _ in unknown)}; check the pin, and the board"
            )


def wire(
    board: Board,
    ports: Mapping[str, Port],
    assignments: Sequence[Assignment],
    pulls: Iterable[Pull] = (),
    elsewhere: Container[PortBit] = (),
) -> Wiring:
    """Connects the ports to the board's pins, with a warning for each doubtful one.

    A later assignment overrides an earlier one. Those for ports that the design lacks are ignored.
    The bits that are wired `elsewhere` get no warning.
    """
    wirer, pulled = _Wirer(board, ports, assignments, elsewhere), pulled_levels(pulls, ports)
    warnings = (*wirer.missing_pins(pulled), *wirer.connect(), *wirer.absent_parts())
    return Wiring(wirer.pins, warnings, pulled)
