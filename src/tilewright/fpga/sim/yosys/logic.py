"""Yosys's combinational cells. Wide values are worked on a word at a time wherever they can be."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

from tilewright.fpga.sim.blocks import WORD_BITS
from tilewright.fpga.sim.circuit import Circuit
from tilewright.fpga.sim.nets import Bus, Driver, Net, Nets, spans
from tilewright.fpga.sim.operations import MAX_DIVIDED_WIDTH
from tilewright.fpga.sim.yosys.cell import Cell
from tilewright.fpga.sim.yosys.scrambles import tabulated

_BITWISE = {"$and": "&", "$or": "|", "$xor": "^", "$xnor": "^"}
_ARITHMETIC = {"$add": "+", "$sub": "-", "$mul": "*"}
_ORDERS = {"$lt": "<", "$le": "<=", "$gt": ">", "$ge": ">="}
_REDUCTIONS = {
    **dict.fromkeys(("$reduce_or", "$reduce_bool", "$logic_not"), "|"),
    **dict.fromkeys(("$reduce_xor", "$reduce_xnor"), "^"),
    "$reduce_and": "&",
}
_INVERTED = ("$not", "$xnor", "$reduce_xnor", "$logic_not", "$ne", "$nex")
_RIGHT_SHIFTS = ("$shr", "$sshr", "$shift", "$shiftx")
_NARROW = 2 * WORD_BITS
_WIDEST_ARITHMETIC = 4096
_FEWEST_CASES = 3
_SLICES_A_WORD = 8

Arm = tuple[Net, Bus]
"""The net that chooses it, and what it passes on."""


def _resized(bus: Bus, width: int, is_signed: bool) -> Bus:
    return [*bus[:width], *[bus[-1] if is_signed and bus else "0"] * (width - len(bus))]


def _is_undefined(bus: Bus) -> bool:
    return all(net == "x" for net in bus)


def _differ_in_kind(a: Net, b: Net) -> bool:
    """Tells whether only one is x or z. A signal in hardware is neither."""
    return a != b and not {a, b}.isdisjoint("xz")


class Logic:
    def __init__(self, circuit: Circuit, nets: Nets) -> None:
        self._circuit, self._nets, self._value = circuit, nets, nets.value

    def add_choice(self, output: Bus, arms: Sequence[Arm], otherwise: Bus) -> None:
        """Adds a multiplexer, in which the first arm that is chosen wins."""
        for span in spans(len(output)):
            parts = [(net, bus[span]) for net, bus in arms]
            inputs = [*otherwise[span], *(n for net, bus in parts for n in (net, *bus))]
            build = functools.partial(self._choose, parts, otherwise[span])
            driver = Driver(inputs, list(output[span]), build)
            if len(parts) == 1:
                driver.choice = (*parts[0], otherwise[span])
            self._nets.add(driver)

    def _keys_of(self, condition: int) -> tuple[int, list[int]] | None:
        """Returns the value that a condition tests, and the constants that it accepts."""
        circuit = self._circuit
        op, _, operands, _ = circuit.nodes[condition]
        if op == "==" and (key := circuit.number(operands[1])) is not None:
            return (operands[0], [key]) if circuit.width(operands[0]) <= WORD_BITS else None
        if op == "~" and (test := circuit.nodes[operands[0]]).op == "r|":
            return (test.operands[0], [0]) if circuit.width(test.operands[0]) <= WORD_BITS else None
        if op == "r|" and (bits := circuit.nodes[operands[0]]).op == "cat":
            op, operands = "|", bits.operands
        if op == "|":
            found = [self._keys_of(each) for each in operands]
            selectors = {each and each[0] for each in found}
            if len(selectors) == 1 and None not in selectors:
                return selectors.pop() or 0, [key for each in found if each for key in each[1]]
        return None

    def _choose(self, arms: Sequence[Arm], otherwise: Bus) -> list[int]:
        circuit = self._circuit
        # Yosys leaves an x where a value cannot be used.
        arms = [arm for arm in arms if not _is_undefined(arm[1])]
        if arms and _is_undefined(otherwise):
            *arms, (_, otherwise) = arms
        result = self._value(otherwise)
        tests = [(self._value([n]), tabulated(circuit, self._value(bus))) for n, bus in arms[::-1]]
        keys = {condition: self._keys_of(condition) for condition, _ in tests}
        for selector, run in itertools.groupby(tests, lambda test: (keys[test[0]] or [None])[0]):
            # With a register's old value for the rest, it is most likely part of a longer case.
            chosen, is_held = list(run), circuit.nodes[result].op == "store"
            if (len(chosen) >= _FEWEST_CASES or is_held) and isinstance(selector, int):
                choices = {key: node for test, node in chosen for key in (keys[test] or (0, []))[1]}
                result = circuit.case(selector, choices, result)
            else:
                for condition, node in chosen:
                    result = circuit.mux(condition, node, result)
        return [result]

    def add(self, cell: Cell) -> None:
        output, is_signed = cell["Y"], bool(cell.number("A_SIGNED"))
        if cell.kind == "$tribuf":
            self.add_choice(output, [(cell["EN"][0], cell["A"])], ["z"] * len(output))
        elif cell.kind == "$pmux":
            buses = (cell["B"][span] for span in spans(len(cell["B"]), len(output)))
            self.add_choice(output, list(zip(cell["S"], buses, strict=True)), cell["A"])
        elif cell.kind in (*_BITWISE, "$not", "$pos", "$buf", "$bwmux"):
            a, b, s = (_resized(cell[port], len(output), is_signed) for port in "ABS")
            for span in spans(len(output)):
                build = functools.partial(self._bitwise, cell.kind, a[span], b[span], s[span])
                self._nets.add(Driver([*a[span], *b[span], *s[span]], output[span], build))
        else:
            inputs = [*cell["A"], *cell["B"], *cell["S"]]
            self._nets.add(Driver(inputs, list(output), functools.partial(self._whole, cell)))

    def _bitwise(self, kind: str, a: Bus, b: Bus, s: Bus) -> list[int]:
        circuit, result = self._circuit, self._value(a)
        if kind == "$bwmux":
            result = circuit.blend(self._value(s), self._value(b), result)
        elif kind in _BITWISE:
            result = circuit.apply(_BITWISE[kind], result, self._value(b))
        return [circuit.apply("~", result) if kind in _INVERTED else result]

    def _whole(self, cell: Cell) -> Iterable[int]:
        circuit, kind, width = self._circuit, cell.kind, len(cell["Y"])
        if kind == "$bmux":
            return self._pick([cell["A"][at] for at in spans(len(cell["A"]), width)], cell["S"])
        if kind == "$demux":
            return self._spread(cell["A"], self._value(cell["S"]), width // len(cell["A"]))
        if kind in (*_RIGHT_SHIFTS, "$shl", "$sshl"):
            return self._shift(cell)
        result = self._test(cell)
        if result is None:
            result = self._arithmetic(cell)
        return [circuit.extend(circuit.apply("~", result) if kind in _INVERTED else result, width)]

    def _reduce(self, op: str, bus: Bus) -> int:
        circuit = self._circuit
        words = (self._value(bus[span]) for span in spans(max(1, len(bus))))
        bits = (circuit.add(f"r{op}", 1, word) for word in words)
        return functools.reduce(functools.partial(circuit.apply, op), bits)

    def _operands(self, cell: Cell, width: int) -> tuple[Bus, Bus]:
        is_signed = bool(cell.number("A_SIGNED") and cell.number("B_SIGNED"))
        return _resized(cell["A"], width, is_signed), _resized(cell["B"], width, is_signed)

    def _test(self, cell: Cell) -> int | None:
        """Returns the one bit of a cell that says yes or no, before any inversion."""
        circuit, kind = self._circuit, cell.kind
        if kind in _REDUCTIONS:
            return self._reduce(_REDUCTIONS[kind], cell["A"])
        if kind in ("$logic_and", "$logic_or"):
            # As choices, so that the second is worked out only if it matters.
            first, second = (self._reduce("|", cell[port]) for port in "AB")
            if kind == "$logic_and":
                return circuit.mux(first, second, circuit.const(1, 0))
            return circuit.mux(first, circuit.const(1, 1), second)
        a, b = self._operands(cell, max(1, len(cell["A"]), len(cell["B"])))
        if kind in _ORDERS:
            sign = "s" if cell.number("A_SIGNED") and cell.number("B_SIGNED") else "u"
            return circuit.add(sign + _ORDERS[kind], 1, self._value(a), self._value(b))
        if kind not in ("$eq", "$eqx", "$ne", "$nex"):
            return None
        if kind in ("$eqx", "$nex") and any(map(_differ_in_kind, a, b)):
            return circuit.const(1, 0)
        words = (
            circuit.add("==", 1, self._value(a[at]), self._value(b[at])) for at in spans(len(a))
        )
        return functools.reduce(functools.partial(circuit.apply, "&"), words)

    def _arithmetic(self, cell: Cell) -> int:
        circuit, kind, width = self._circuit, cell.kind, len(cell["Y"])
        if width > _WIDEST_ARITHMETIC:
            cell.refuse(f"arithmetic on more than {_WIDEST_ARITHMETIC:,} bits")
        if kind in _ARITHMETIC:
            return circuit.apply(_ARITHMETIC[kind], *map(self._value, self._operands(cell, width)))
        if kind in ("$div", "$mod"):
            return self._divide(cell)
        a = self._value(_resized(cell["A"], width, bool(cell.number("A_SIGNED"))))
        if kind == "$neg":
            return circuit.apply("-", a)
        if kind != "$pow":
            cell.refuse(f"Yosys's cell {kind}")
        return self._power(cell, a)

    def _power(self, cell: Cell, base: int) -> int:
        circuit, width, exponent = self._circuit, len(cell["Y"]), cell["B"]
        result, square = circuit.const(width, 1), base
        for net in exponent:
            result = circuit.mux(self._value([net]), circuit.apply("*", result, square), result)
            square = circuit.apply("*", square, square)
        if not cell.number("B_SIGNED"):
            return result
        # A negative power is 0, except of 1 and -1.
        whole = circuit.const(width, 0)
        for unit in (1, -1) if cell.number("A_SIGNED") else (1,):
            is_unit = circuit.add("==", 1, base, circuit.const(width, unit))
            whole = circuit.mux(is_unit, result, whole)
        return circuit.mux(self._value(exponent[-1:]), whole, result)

    def _divide(self, cell: Cell) -> int:
        """Divides as Verilog does, which rounds towards 0."""
        circuit, op = self._circuit, "u//" if cell.kind == "$div" else "u%"
        if (width := max(len(cell[port]) for port in "ABY")) > MAX_DIVIDED_WIDTH:
            cell.refuse(f"a division of more than {MAX_DIVIDED_WIDTH} bits")
        a, b = self._operands(cell, width)
        if not (cell.number("A_SIGNED") and cell.number("B_SIGNED")):
            return circuit.apply(op, self._value(a), self._value(b))

        def negated_if(condition: int, node: int) -> int:
            return circuit.mux(condition, circuit.apply("-", node), node)

        signs = self._value(a[-1:]), self._value(b[-1:])
        result = circuit.apply(op, *map(negated_if, signs, map(self._value, (a, b))))
        return negated_if(circuit.apply("^", *signs) if op == "u//" else signs[0], result)

    def _are_slices_of_few_words(self, buses: Sequence[Bus]) -> bool:
        """Tells whether shifting would be quicker than a jump to one of them."""
        nodes = [self._circuit.nodes[self._value(bus)] for bus in buses if not _is_undefined(bus)]
        wholes = {each.operands[0] if each.op == "slice" else ~at for at, each in enumerate(nodes)}
        return _SLICES_A_WORD * len(wholes) <= len(nodes)

    def _pick(self, buses: Sequence[Bus], selector: Bus) -> Iterator[int]:
        circuit, index, width = self._circuit, self._value(selector), len(buses[0])
        is_narrow = width * len(buses) <= _NARROW
        if is_narrow or (width < WORD_BITS and self._are_slices_of_few_words(buses)):
            index = circuit.extend(index, len(selector) + width.bit_length())
            distance = circuit.apply("*", index, circuit.const(circuit.width(index), width))
            yield from self._right([net for bus in buses for net in bus], "0", distance, width)
        else:
            yield from self._pick_words(buses, index, "0")

    def _pick_words(self, buses: Sequence[Bus], index: int, fill: Net) -> Iterator[int]:
        for span in spans(len(buses[0])):
            choices = {key: self._value(bus[span]) for key, bus in enumerate(buses)}
            yield self._circuit.case(index, choices, self._value([fill] * (span.stop - span.start)))

    def _spread(self, bus: Bus, selector: int, count: int) -> Iterator[int]:
        circuit = self._circuit
        for key, span in itertools.product(range(count), spans(len(bus))):
            is_chosen = circuit.add("==", 1, selector, circuit.const(circuit.width(selector), key))
            word = self._value(bus[span])
            yield circuit.mux(is_chosen, word, circuit.const(circuit.width(word), 0))

    def _shift(self, cell: Cell) -> list[int]:
        circuit, kind, width = self._circuit, cell.kind, len(cell["Y"])
        is_signed = bool(cell.number("A_SIGNED")) and kind != "$shiftx"
        bus, distance = _resized(cell["A"], max(width, len(cell["A"])), is_signed), cell["B"]
        if len(distance) > WORD_BITS:
            cell.refuse(f"a shift by a number of more than {WORD_BITS} bits")
        if kind not in _RIGHT_SHIFTS:
            return list(self._left(bus[:width], self._value(distance)))
        fill = bus[-1] if is_signed and kind == "$sshr" else "0"
        right = list(self._right(bus, fill, self._value(distance), width))
        if kind in ("$shr", "$sshr") or not cell.number("B_SIGNED") or distance[-1] == "0":
            return right
        left = self._left(bus[:width], circuit.apply("-", self._value(distance)))
        is_negative = self._value(distance[-1:])
        return [circuit.mux(is_negative, *pair) for pair in zip(left, right, strict=True)]

    def _words_of(self, node: int) -> Iterator[int]:
        return (
            self._circuit.slice(node, at.start, at.stop) for at in spans(self._circuit.width(node))
        )

    def _in_words(self, distance: int) -> tuple[int, int]:
        """Splits a distance into whole words and the bits that are left."""
        circuit, low_bits = self._circuit, (WORD_BITS - 1).bit_length()
        distance = circuit.extend(distance, max(low_bits + 1, circuit.width(distance)))
        whole = circuit.slice(distance, low_bits, circuit.width(distance))
        return whole, circuit.slice(distance, 0, low_bits)

    def _moved(
        self, word_at: Callable[[int], Bus], count: int, total: int, by: int, fill: Net
    ) -> list[int]:
        """Returns `count` words, each `by` whole words further on in a row of `total`."""
        circuit = self._circuit
        if count <= 3:
            windows = [[n for w in range(count) for n in word_at(key + w)] for key in range(total)]
            return list(self._pick_words(windows, by, fill))
        # A barrel shifter, since a case for each word would grow with the square of the width.
        words = [self._value(word_at(at)) for at in range(total + count)]
        filler, stages = words[-1], min(circuit.width(by), total.bit_length())
        for stage in range(stages):
            moved = [*words[1 << stage :], *[filler] * (1 << stage)]
            is_set = circuit.slice(by, stage, stage + 1)
            words = [circuit.mux(is_set, *pair) for pair in zip(moved, words, strict=False)]
        is_near = circuit.add("u<=", 1, by, circuit.const(circuit.width(by), (1 << stages) - 1))
        return [circuit.mux(is_near, word, filler) for word in words[:count]]

    def _right(self, bus: Bus, fill: Net, distance: int, width: int) -> Iterator[int]:
        circuit = self._circuit
        if len(bus) <= _NARROW:
            shifted = circuit.apply("u>>" if fill == "0" else "s>>", self._value(bus), distance)
            yield from self._words_of(circuit.extend(shifted, width))
            return

        def word_at(at: int) -> Bus:
            part = bus[at * WORD_BITS : (at + 1) * WORD_BITS]
            return [*part, *[fill] * (WORD_BITS - len(part))]

        whole, bits = self._in_words(distance)
        words = self._moved(word_at, len(spans(width)) + 1, len(spans(len(bus))), whole, fill)
        for span, pair in zip(spans(width), itertools.pairwise(words), strict=True):
            yield circuit.extend(
                circuit.apply("u>>", circuit.cat(pair), bits), span.stop - span.start
            )

    def _left(self, bus: Bus, distance: int) -> Iterator[int]:
        circuit = self._circuit
        if len(bus) <= _NARROW:
            yield from self._words_of(circuit.apply("<<", self._value(bus), distance))
            return
        count = len(spans(len(bus)))

        def word_from_the_top(at: int) -> Bus:
            part = bus[(count - 1 - at) * WORD_BITS :][:WORD_BITS] if at < count else []
            return _resized(part, WORD_BITS, is_signed=False)

        whole, bits = self._in_words(distance)
        words = self._moved(word_from_the_top, count + 1, count, whole, "0")[::-1]
        for span, pair in zip(spans(len(bus)), itertools.pairwise(words), strict=True):
            shifted = circuit.apply("<<", circuit.cat(pair), bits)
            yield circuit.slice(shifted, WORD_BITS, WORD_BITS + span.stop - span.start)
