"""Verilog for a DE2 that mixes every operator with every kind of clock, reset and storage.

Verilog leaves open the order of what happens at one instant. So each derived clock and reset has a
delay of one step, which synthesis ignores, and which lets the data settle first as on a chip.
"""

import random

WIDTHS = (1, 1, 2, 3, 4, 7, 8, 16, 31, 32, 33, 63, 64, 65, 130, 300)
OPERATORS = ("+", "-", "*", "&", "|", "^", "~^", "==", "!=", "<", "<=", ">", ">=", "&&", "||")
UNARY = ("~", "-", "!", "&", "|", "^", "~&", "~|", "~^", "$signed", "$unsigned")
PINS = {"clock": "N2", "other_clock": "D13", "key": "G26"}
PINS |= {f"sw[{n}]": pin for n, pin in enumerate(["N25", "N26", "P25", "AE14", "AF14", "AD13"])}
# In Icarus a wire starts as x, and its first 0 would count as a falling edge.
PREAMBLE = """`ifdef __ICARUS__
`define ON if ($time > 9)
`else
`define ON
`endif"""


def pin_file(pins):
    lines = [f"set_location_assignment PIN_{pin} -to {port}" for port, pin in pins.items()]
    return "\n".join(["set_global_assignment -name DEVICE EP2C35F672C6", *lines])


class RandomVerilog:
    def __init__(self, seed):
        self._chance, self._lines, self._started = random.Random(seed), [], []
        self._widths = {"sw": 6, "key": 1, "count": 16, "noise": 31}
        self._readable = list(self._widths)
        self._clocks = ["clock", "clock", "other_clock"]
        registers = [self._declare("reg", f"r{n}") for n in range(16)]
        self._add_clocks(registers)
        wires = [self._add_wire(f"w{n}") for n in range(6)]
        wires += [self._add_memory(f"m{n}") for n in range(2)]
        wires += [self._add_latch("latch"), self._add_bus("bus")]
        for start in range(0, len(registers), 2):
            self._add_block(registers[start : start + 2])
        # Only some, so that others are seen through what they feed, or are dead.
        shown = self._chance.sample(registers + wires, 16)
        ports = "".join(f", output [{self._widths[name] - 1}:0] see_{name}" for name in shown)
        self.text = "\n".join(
            [
                PREAMBLE,
                f"module top(input clock, other_clock, key, input [5:0] sw{ports});",
                "reg [15:0] count;",
                "reg [30:0] noise = 12345;",
                "always @(posedge clock) count <= count + 1;",
                "always @(posedge other_clock)",
                "  if (sw[1:0]) noise <= {noise, noise[30] ^ noise[27]};",
                *self._lines,
                *(f"assign see_{name} = {name};" for name in shown),
                "endmodule",
            ]
        )

    def _declare(self, kind, name, *, has_start=True):
        chance = self._chance
        width, sign = chance.choice(WIDTHS), chance.choice(("", "", " signed"))
        has_start = has_start and kind == "reg" and chance.random() < 0.5
        start = f" = {self._number(width)}" * has_start
        self._started += [name] * has_start
        self._lines.append(f"{kind}{sign} [{width - 1}:0] {name}{start};")
        self._widths[name] = width
        self._readable.append(name)
        return name

    def _number(self, width):
        return f"{width}'h{self._chance.getrandbits(width):x}"

    def _part(self, most, name=None):
        if name is None:
            # Without the braces, Icarus takes all the bits of a signed value as signed.
            return f"{{{self._part(most, self._chance.choice(self._readable))}}}"
        if name == "key":
            return name
        low = self._chance.randrange(self._widths[name])
        high = self._chance.randrange(low, min(self._widths[name], low + most))
        return f"{name}[{high}:{low}]"

    def _index(self, bits):
        return f"(({self._part(bits)} ^ {self._part(bits)}) & {bits}'d{(1 << bits) - 1})"

    def _indexed_part(self, name):
        """It stays in range, where Verilog has an x."""
        width = self._chance.randint(1, max(1, self._widths[name] // 2))
        bits = (self._widths[name] - width + 1).bit_length() - 1
        return f"{name}[{self._index(bits)} +: {width}]" if bits else name

    def _value(self, depth):
        chance = self._chance
        name = chance.choice([each for each in self._readable if each != "key"])
        if depth == 0:
            return chance.choice([name] * 6 + [self._part(70), self._number(9), "7", "(-3)"])
        a, b = self._value(depth - 1), self._value(chance.randrange(depth))
        sign, division = chance.choice(("$signed", "")), chance.choice("/%")
        choices = [
            *[lambda: f"{a} {chance.choice(OPERATORS)} {b}"] * 8,
            lambda: f"{chance.choice(UNARY)}({a})",
            lambda: f"{a} {chance.choice(('<<', '>>', '<<<', '>>>'))} {self._part(9)}",
            lambda: f"{{{sign}({self._part(40)}) {division} {sign}({self._part(9)} | 1'b1)}}",
            lambda: f"{{{self._part(80)}, {{{chance.randint(1, 3)}{{{self._part(9)}}}}}}}",
            *[lambda: f"{self._part(2)} ? {a} : {b}"] * 2,
            lambda: self._indexed_part(name),
        ]
        return f"({chance.choice(choices)()})"

    def _statement(self, targets, arrow, depth):
        chance = self._chance
        kind = (
            chance.choice(("assign", "if", "if", "case", "casez", "table")) if depth else "assign"
        )
        name = chance.choice(targets)

        def inner():
            statements = (
                self._statement(targets, arrow, depth - 1) for _ in range(chance.randint(1, 2))
            )
            return f"begin {' '.join(statements)} end"

        if kind == "assign":
            target = chance.choice((name, name, self._part(70, name), self._indexed_part(name)))
            # A block's registers often take each other's old values.
            is_copy = arrow == "<=" and chance.random() < 0.3
            value = self._part(70, chance.choice(targets)) if is_copy else None
            return f"{target} {arrow} {value or self._value(chance.randint(0, 2))};"
        if kind == "if":
            test = chance.choice((self._part(2), f"{self._part(4)} == {chance.randrange(2)}"))
            return f"if ({test}) {inner()}" + (f" else {inner()}" if chance.random() < 0.6 else "")
        if kind == "table":
            arms = [
                f"{key}: {name} {arrow} {self._number(12)};" for key in chance.sample(range(16), 9)
            ]
        elif kind == "case":
            arms = [f"{key}, {key + 8}: {inner()}" for key in chance.sample(range(8), 3)]
        else:
            arms = [f"4'b{''.join(chance.choices('01??', k=4))}: {inner()}" for _ in range(2)]
        default = f"default: {inner()}" if chance.random() < 0.5 else ""
        selector = f"{{{self._index(4)}}}"
        return f"{kind.replace('table', 'case')} ({selector}) {' '.join(arms)} {default} endcase"

    def _edge(self):
        return (
            f"{self._chance.choice(('pos', 'pos', 'neg'))}edge {self._chance.choice(self._clocks)}"
        )

    def _add_clocks(self, registers):
        chance, lines = self._chance, self._lines
        sources = [f"count[{chance.randrange(9)}]", "noise[3]", "key", self._part(1, registers[0])]
        for n in range(3):
            lines += [f"reg ripple{n};", f"always @({self._edge()}) `ON ripple{n} <= ~ripple{n};"]
            lines.append(f"wire #1 divided{n} = ripple{n};")
            self._clocks.append(f"divided{n}")
        for n, source in enumerate(sources):
            lines.append(f"wire #1 derived{n} = {source};")
            self._clocks.append(f"derived{n}")
        if chance.random() < 0.5:
            edge = chance.choice(("posedge", "negedge"))
            lines += ["reg gate;", f"always @({edge} clock) `ON gate <= {self._part(1)};"]
            gated = chance.choice(("clock & late", "!clock | late", "late ? clock : other_clock"))
            lines += ["wire #1 late = gate;", f"wire gated = {gated};"]
            self._clocks.append("gated")
        lines += ["reg seldom;", "always @(posedge clock) seldom <= &noise[4:0];"]
        lines += ["wire #1 reset0 = seldom;", "wire #1 reset1 = &sw[5:3];"]

    def _add_wire(self, name):
        if self._chance.random() < 0.5:
            value = self._value(2)
            self._lines.append(f"assign {self._declare('wire', name)} = {value};")
            return name
        self._readable.remove(self._declare("reg", name, has_start=False))
        body = self._statement([name], "=", 2)
        self._lines.append(f"always @* begin {name} = sw ^ count[15:9]; {body} end")
        self._readable.append(name)
        return name

    def _add_memory(self, name):
        write = f"if ({self._part(1)}) {name}_rows[{self._index(3)}] <= {self._value(1)};"
        other = f"if ({self._part(1)}) {name}_rows[{self._index(3)}][0] <= {self._part(1)};"
        read, width = self._index(3), self._widths[self._declare("wire", name)]
        self._lines += [
            f"reg [{width - 1}:0] {name}_rows [0:7];",
            f"initial {name}_rows[2] = {self._number(width)};",
            f"always @({self._edge()}) `ON begin {write} {other} end",
            f"assign {name} = {name}_rows[{read}];",
        ]
        return name

    def _add_latch(self, name):
        body = f"if (count[{self._chance.randrange(8)}]) {name} = {self._value(1)};"
        self._declare("reg", name, has_start=False)
        self._lines.append(f"always @* {body}")
        return name

    def _add_bus(self, name):
        turn, values = self._index(2), [self._value(1) for _ in range(4)]
        width = self._widths[self._declare("wire", name)]
        for n, value in enumerate(values):
            self._lines.append(f"wire [{width - 1}:0] {name}{n} = {value};")
            self._lines.append(f"assign {name} = {turn} == {n} ? {name}{n} : {width}'bz;")
        return name

    def _add_block(self, targets):
        body = " ".join(self._statement(targets, "<=", 2) for _ in range(3))
        if self._chance.random() < 0.4:
            reset = f"reset{self._chance.randrange(2)}"
            start = " ".join(f"{name} <= {self._number(self._widths[name])};" for name in targets)
            # Icarus would not start them at their reset values.
            zeros = (f"initial {name} = 0;" for name in targets if name not in self._started)
            self._lines += [*zeros, f"always @({self._edge()}, posedge {reset})"]
            self._lines.append(f"if ({reset}) begin {start} end else `ON begin {body} end")
        else:
            self._lines.append(f"always @({self._edge()}) `ON begin {body} end")
