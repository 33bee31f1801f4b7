"""Random Verilog as people write it: functions, tasks, loops, macros, strings and generate blocks.

No design has a race or an x. A variable that a clocked block assigns with `=` is read only by that
block and by the output, every register has an initial value, and every index is in range.
Blocks share counters and static tasks, but Icarus runs a named block to its end before the next.
"""

import itertools
import random
import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from tests.fpga.sim.random_verilog import OPERATORS, UNARY

WIDTHS = (1, 2, 3, 4, 4, 5, 8, 8, 8, 12, 16, 24, 32, 33, 40)
WORDS = ("A", "Hi", "A  B", " x ", "1,,2", "0'b1", "a)b;", "/*c*/", "//", r"\n\t", "end")
ROWS = 4
MACROS = """`define MIX(a, b) ((a) ^ ((b) << 1))
`define LARGER(a, b) ((a) > (b) ? \\
                      (a) : (b))
`define GLUE(a, b) a + b
`define SET(target, value) target = value;
`define FAST
`ifdef FAST
`ifndef SLOW
`define STEP 4'sd13
`endif
`elsif SLOW
`define STEP 1
`else
`define STEP 2
`endif"""


class Variable(NamedTuple):
    name: str
    left: int
    right: int
    is_signed: bool = False
    rows: tuple[int, int] | None = None

    @property
    def width(self):
        return abs(self.left - self.right) + 1

    @property
    def type(self):
        return f"{'signed ' * self.is_signed}[{self.left}:{self.right}]"

    @property
    def words(self):
        if self.rows is None:
            return [self.name]
        return [f"{self.name}[{min(self.rows) + row}]" for row in range(ROWS)]


class Routine(NamedTuple):
    name: str
    directions: tuple[str, ...]


@dataclass(frozen=True)
class Place:
    """What a statement may use."""

    readable: tuple[Variable, ...]
    functions: tuple[Routine, ...] = ()
    targets: tuple[tuple[Variable, str], ...] = ()
    """Each with `=` or `<=`. A variable that is listed with both is mixed."""
    tasks: tuple[Routine, ...] = ()
    labels: tuple[str, ...] = ()
    counters: tuple[str, ...] = ()
    """Those that are free for a loop."""
    indices: tuple[str, ...] = ()
    """Counters and genvars that now hold 0 to 3."""

    def plus(self, **more):
        return replace(self, **{key: (*getattr(self, key), *each) for key, each in more.items()})


class Writer:
    """Writes declarations, expressions and statements."""

    def __init__(self, chance):
        self.chance, self._numbers = chance, itertools.count()

    def name(self, stem):
        return f"{stem}{next(self._numbers)}"

    def variable(self, name, *, is_array=False):
        chance = self.chance
        width, low = chance.choice(WIDTHS), chance.choice((0, 0, 0, 1, 5))
        ends = (low + width - 1, low)[:: chance.choice((1, 1, 1, -1))]
        rows = (
            chance.choice(((0, 3), (0, 3), (3, 0), (1, 4), (9, 6), (-2, 1))) if is_array else None
        )
        return Variable(name, *ends, chance.random() < 0.4, rows)

    def number(self):
        chance = self.chance
        width = chance.choice(WIDTHS)
        sized = f"{width}'{chance.choice(('', 's'))}h{chance.getrandbits(width):x}"
        plain = (str(chance.randrange(20)), f"(-{chance.randrange(9)})", "'hf", "`STEP")
        return chance.choice((sized, sized, f"(-{sized})", *plain))

    def _few_bits(self, bits):
        """A value of exactly that many bits, and one that changes."""
        low = self.chance.randrange(32 - bits)
        return f"a[{low + bits - 1}:{low}]"

    def _index(self, place, lowest, count):
        """One of `count` numbers from `lowest` up."""
        chance, bits = self.chance, min(count.bit_length() - 1, 4)
        if not bits or chance.random() < 0.25:
            return str(lowest + chance.randrange(count))
        index = self._few_bits(bits)
        if place.indices and count >= ROWS and chance.random() < 0.7:
            index = chance.choice(place.indices)
        elif lowest < 0:
            return f"$signed({index})"
        return f"{index} + {lowest}" if lowest else index

    def _word(self, place, variable):
        if variable.rows is None:
            return variable.name
        return f"{variable.name}[{self._index(place, min(variable.rows), ROWS)}]"

    def _part(self, place, variable):
        chance, lowest = self.chance, min(variable.left, variable.right)
        width = chance.randint(1, variable.width)
        places = variable.width - width + 1
        low = lowest + chance.randrange(places)
        ends = sorted((low, low + width - 1), reverse=variable.left > variable.right)
        selects = (
            f"{ends[0]}:{ends[1]}",
            self._index(place, lowest, variable.width),
            f"{self._index(place, lowest, places)} +: {width}",
            f"{self._index(place, lowest + width - 1, places)} -: {width}",
        )
        return f"{self._word(place, variable)}[{chance.choice(selects)}]"

    def _sized(self, place):
        variable = self.chance.choice(place.readable)
        # Without the braces, Icarus takes all the bits of a signed value as signed.
        return self.chance.choice(
            (self._word(place, variable), f"{{{self._part(place, variable)}}}")
        )

    def value(self, place, depth=2):
        chance = self.chance
        if depth == 0:
            # Icarus gets `~` wrong on a constant that is nothing but a string.
            others = (self.number(), f'{{1\'b0, "{chance.choice(WORDS)}"}}', *place.indices[:1])
            return self._sized(place) if chance.random() < 0.8 else chance.choice(others)
        a, b = self.value(place, depth - 1), self.value(place, chance.randrange(depth))
        choices = [
            *[lambda: f"{a} {chance.choice(OPERATORS[:7] * 2 + OPERATORS)} {b}"] * 7,
            lambda: f"{chance.choice(UNARY)}({a})",
            lambda: f"{a} {chance.choice(('<<', '>>', '<<<', '>>>'))} {self._few_bits(3)}",
            lambda: f"{a} >>> {chance.randrange(5)}",
            lambda: f"{a} {chance.choice('/%')} ({self._sized(place)} | 2'sd1)",
            lambda: f"{self._few_bits(3)} ** {self._few_bits(2)}",
            lambda: f"{{{self._sized(place)}, {{2{{{self._few_bits(2)}}}}}}}",
            lambda: f"{self._test(place)} ? {a} : {b}",
            lambda: f"`{chance.choice(('MIX', 'LARGER', 'GLUE'))}({a}, {b})",
            *[lambda: self._call(chance.choice(place.functions), place)]
            * 3
            * bool(place.functions),
        ]
        return f"({chance.choice(choices)()})"

    def _call(self, routine, place):
        blocking = [variable for variable, arrow in place.targets if arrow == "="]
        arguments = [
            self.value(place, self.chance.randrange(2))
            if direction == "input"
            else self._word(place, self.chance.choice(blocking))
            for direction in routine.directions
        ]
        return f"{routine.name}({', '.join(arguments)})" if arguments else routine.name

    def _test(self, place):
        bit, pair = self._few_bits(1), self._few_bits(2)
        compared = f"{self._sized(place)} {self.chance.choice(('<', '>='))} {self._sized(place)}"
        return self.chance.choice((bit, f"{bit} == 1'b0", f"!{pair}", pair, compared))

    def _assignment(self, place):
        chance = self.chance
        variable, arrow = chance.choice(place.targets)
        left = chance.choice([self._word(place, variable)] * 2 + [self._part(place, variable)])
        others = [each for each, own in place.targets if own == arrow and each != variable]
        if others and chance.random() < 0.1:
            left = f"{{{left}, {self._word(place, chance.choice(others))}}}"
        value = self.value(place, chance.randint(0, 2))
        is_a_macro = arrow == "=" and chance.random() < 0.1
        return f"`SET({left}, {value})" if is_a_macro else f"{left} {arrow} {value};"

    def _if(self, place, depth):
        rest = f"\nelse {self.statement(place, depth)}" * (self.chance.random() < 0.5)
        return f"if ({self._test(place)}) {self.statement(place, depth)}{rest}"

    def _case(self, place, depth):
        chance, selector = self.chance, self._few_bits(3)
        keyword = chance.choice(("case", "case", "casez", "casex"))
        digits = {"case": "01", "casez": "01?z", "casex": "01?x"}[keyword]
        labels = [f"3'b{''.join(chance.choices(digits, k=3))}" for _ in range(3)]
        if (style := chance.randrange(5)) == 0:
            selector, labels = "1'b1", [self._few_bits(1) for _ in range(3)]
        elif style == 1:
            selector, labels = (
                f"$signed({selector})",
                ["-1, 2", "-3'sd3", chance.choice(("1", "'d6"))],
            )
        labels += ["default"] * chance.randrange(2)
        chance.shuffle(labels)
        arms = "\n".join(f"{label}: {self.statement(place, depth)}" for label in labels)
        return f"{keyword} ({selector})\n{arms}\nendcase"

    def _loop(self, place, depth):
        chance = self.chance
        if not place.counters or chance.random() < 0.15:
            # Icarus never ends a `repeat` whose count is x, as an input is at first.
            count = chance.choice(("2", "3", f"{{{self._few_bits(1)} === 1'b1, 1'b1}}"))
            return f"repeat ({count}) {self.statement(place, depth)}"
        i, *free = place.counters
        body = self.statement(replace(place, counters=tuple(free)).plus(indices=[i]), depth)
        bound = chance.choice(("3", "4", "4", self._few_bits(2)))
        loop = chance.choice(
            (
                f"for ({i} = 0; {i} < {bound}; {i} = {i} + 1) {body}",
                f"for ({i} = 0; {i} < 4 && a[{i}]; {i} = {i} + 1) {body}",
                f"for ({i} = 3; {i} >= 0; {i} = {i} - 2) {body}",
                f"{i} = 0; while ({i} < {bound}) begin {body} {i} = {i} + 1; end",
            )
        )
        variable, arrow = chance.choice(place.targets)
        ending = f"{self._word(place, variable)} {arrow} {i};" * (chance.random() < 0.3)
        return f"begin {loop} {ending} end"

    def _named_block(self, place, depth):
        label, local = self.name("b"), self.variable(self.name("t"))
        start = f"reg {local.type} {local.name}; {local.name} = {self.value(place, 1)};"
        inside = place.plus(labels=[label], readable=[local], targets=[(local, "=")])
        return f"begin : {label}\n{start}\n{self.statements(inside, depth)}\nend"

    def statement(self, place, depth):
        chance = self.chance
        if place.labels and chance.random() < 0.2:
            return f"begin if ({self._test(place)}) disable {chance.choice(place.labels)}; end"
        if place.tasks and chance.random() < 0.25:
            return f"{self._call(chance.choice(place.tasks), place)};"
        if depth == 0 or chance.random() < 0.3:
            return self._assignment(place)
        kinds = (self._if, self._if, self._case, self._loop, self._loop, self._named_block)
        return chance.choice(kinds)(place, depth - 1)

    def statements(self, place, depth):
        return "\n".join(self.statement(place, depth) for _ in range(self.chance.randint(2, 3)))


class RandomModule:
    """A module with the ports `clock`, `reset`, `a` and `y`, and a parameter `TEXT`."""

    def __init__(self, name, chance):
        self._chance, self._writer = chance, Writer(chance)
        self._declarations, self._lines, self._shown = (
            ["integer i, j, k; reg [7:0] scratch;"],
            [],
            [],
        )
        self._place = Place((Variable("a", 31, 0), Variable("TEXT", 31, 0)))
        self._add_constant()
        for _ in range(2):
            self._place = self._place.plus(functions=[self._function(self._place)])
        self._place = self._place.plus(tasks=[self._task_with_outputs()])
        self._add_initial()
        kinds = (self._add_clocked, self._add_combinational, self._add_wire, self._add_generated)
        for add in (self._add_clocked, *chance.choices(kinds, (2, 2, 1, 1), k=3)):
            add()
        self.width = sum(width for _, width in self._shown)
        self.text = "\n".join(
            [
                f'module {name} #(parameter [31:0] TEXT = "none")',
                f"(input clock, reset, input [31:0] a, output [{self.width - 1}:0] y);",
                *self._declarations,
                *self._lines,
                f"assign y = {{{', '.join(word for word, _ in self._shown)}}};",
                "endmodule",
            ]
        )

    def _add_constant(self):
        constant = self._writer.variable("K")
        value = self._writer.value(Place((Variable("TEXT", 31, 0),)), 0).replace("a[", "TEXT[")
        self._declarations.append(f"localparam {constant.type} K = {value};")
        self._place = self._place.plus(readable=[constant])

    def _register(self, *, is_array=False, kind="reg"):
        writer = self._writer
        variable = writer.variable(writer.name("r"), is_array=is_array)
        start = self._chance.choice((writer.number(), f'"{self._chance.choice(WORDS)}"'))
        declaration = f"{kind} {variable.type} {variable.name}"
        if is_array:
            starts = " ".join(f"{word} = {writer.number()};" for word in variable.words)
            declaration += f" [{variable.rows[0]}:{variable.rows[1]}]; initial begin {starts} end"
        else:
            declaration += f" = {start}, {writer.name('spare')};" if kind == "reg" else ";"
        self._declarations.append(declaration)
        self._shown += [(word, variable.width) for word in variable.words]
        return variable

    def _routine(self, keyword, name, arguments, results, place):
        """`arguments` has each with its direction. It first assigns all of `results`."""
        chance, writer = self._chance, self._writer
        ports = [f"{direction} {each.type} {each.name}" for direction, each in arguments]
        is_listed = ports and chance.random() < 0.5
        head = f"({', '.join(ports)});" if is_listed else "".join(f"; {p}" for p in ports) + ";"
        local = writer.variable(chance.choice(("t", "scratch")))
        given = [each for direction, each in arguments if direction != "output"]
        place = place.plus(readable=given)
        starts = [f"{each.name} = {writer.value(place, 1)};" for each in (local, *results)]
        own = (local, *results, *given[1:])
        place = place.plus(readable=(local, *results), targets=[(each, "=") for each in own])
        # A routine that calls no other may count with the module's `k`.
        if chance.random() < 0.3 and not self._place.functions:
            counters, place = "", replace(place, counters=("k",))
        else:
            counters, place = "integer i, j;", replace(place, counters=("i", "j"))
        # Calls within the loops of what is itself called in loops would take Yosys minutes.
        place = replace(place, functions=()).plus(
            labels=["body", *[name] * keyword.startswith("task")]
        )
        self._lines += [
            f"{keyword} {name}{head} reg {local.type} {local.name}; {counters}",
            f"begin : body {' '.join(starts)}\n{writer.statements(place, 2)}",
            f"end end{keyword.split()[0]}",
        ]
        return Routine(name, tuple(direction for direction, _ in arguments))

    def _lifetime(self):
        return self._chance.choice(("", "", "", "automatic"))

    def _arguments(self, *directions):
        """The first hides the module's `a`, so that the routine reads nothing but its arguments."""
        others = (self._writer.variable(name) for name in "uvw")
        return [("input", Variable("a", 31, 0)), *zip(directions, others, strict=False)]

    def _function(self, place):
        result = self._writer.variable(self._writer.name("f"))
        arguments = self._arguments(*["input"] * self._chance.randrange(3))
        keyword = f"function {self._lifetime()} {result.type}"
        return self._routine(keyword, result.name, arguments, [result], replace(place, tasks=()))

    def _task_with_outputs(self):
        arguments = self._arguments("output", self._chance.choice(("input", "inout", "output")))
        results = [each for direction, each in arguments if direction == "output"]
        keyword, name = f"task {self._lifetime()}", self._writer.name("task")
        return self._routine(keyword, name, arguments, results, self._place)

    def _body(self, place, start=""):
        """It may use the scratch variable and the counters that all the module's blocks share."""
        writer, label = self._writer, self._writer.name("block")
        if self._chance.random() < 0.4:
            start += f" scratch = {writer.value(place, 1)};"
            place = place.plus(readable=[Variable("scratch", 7, 0)])
        place = place.plus(labels=[label] * (self._chance.random() < 0.3), counters="ij")
        depth = self._chance.choice((2, 2, 3))
        return f"begin : {label} {start}\n{writer.statements(place, depth)}\nend"

    def _add_initial(self):
        """It fills a ROM and a register before power-up, with an `a` of its own."""
        writer, made = self._writer, (self._register(is_array=True), self._register())
        late = self._register()
        targets = [(each, "=") for each in made] + [(late, "<="), (late, "=")]
        place = self._place.plus(readable=(*made, late), targets=targets)
        self._lines += [
            f"initial begin : fill reg [31:0] a; a = {self._chance.getrandbits(31)};",
            f"repeat (3) begin a = a * 1664525 + 1013904223 ^ a >> 13; {self._body(place)} end end",
        ]
        if self._chance.random() < 0.5:
            value = re.sub(r"\ba\b", "TEXT", writer.value(self._place))
            made = [writer.variable(writer.name("r"))]
            self._lines.append(f"reg {made[0].type} {made[0].name} = {value};")
            self._shown.append((made[0].name, made[0].width))
        self._place = self._place.plus(readable=made)

    def _add_clocked(self):
        chance, writer = self._chance, self._writer
        plain, private, mixed = (self._register(is_array=chance.random() < 0.25) for _ in range(3))
        targets = [(plain, "<="), (private, "="), (mixed, "<=")]
        targets += [(mixed, "=")] * (chance.random() < 0.6)
        place = self._place.plus(readable=(plain, private, mixed), targets=targets)
        if chance.random() < 0.5:
            arguments = [("input", writer.variable("u"))] * chance.randrange(2)
            task = self._routine("task", writer.name("task"), arguments, [], place)
            place = place.plus(tasks=[task])
        body, edges = self._body(place), "posedge clock"
        if chance.random() < 0.4:
            edges += " or posedge reset"
            test = chance.choice(("reset", "reset", "reset == 1", "reset != 0", "reset == 1'b1"))
            starts = " ".join(
                f"{word} {arrow} {writer.number()};"
                for variable, arrow in chance.sample(targets, 2)
                for word in variable.words
            )
            body = f"if ({test}) begin {starts} end else {body}"
        self._lines.append(f"always @({edges}) {body}")
        self._place = self._place.plus(readable=[plain])

    def _combinational(self, place, result):
        """Its list is written out: with `@*`, blocks that share a variable wake each other."""
        words = (word for each in place.readable for word in each.words)
        listed = " or ".join(word for word in words if word not in ("TEXT", "K"))
        targets = [(result, "=")] + [(result, "<=")] * (self._chance.random() < 0.15)
        start = f"{result.name} = {self._writer.value(place, 1)};"
        body = self._body(place.plus(readable=[result], targets=targets), start)
        return f"always @({listed}) {body}"

    def _add_combinational(self):
        result = self._register()
        self._lines.append(self._combinational(self._place, result))
        self._place = self._place.plus(readable=[result])

    def _add_wire(self):
        result = self._register(kind="wire")
        self._lines.append(f"assign {result.name} = {self._writer.value(self._place, 3)};")
        self._place = self._place.plus(readable=[result])

    def _add_generated(self):
        """Both arms of its `if` declare `own`, the one as a wire and the other as a reg."""
        writer, name = self._writer, self._writer.name("g")
        wire, register = writer.variable("own"), writer.variable("own")
        place = self._place.plus(indices=[name])
        clocked = place.plus(readable=[register], targets=[(register, "="), (register, "<=")])
        procedure = self._chance.choice(
            (self._combinational(place, register), f"always @(posedge clock) {self._body(clocked)}")
        )
        self._shown.append((f"{name}_bytes", 24))
        self._lines += [
            f"wire [23:0] {name}_bytes; genvar {name};",
            f"generate for ({name} = 0; {name} < 3; {name} = {name} + 1) begin : {name}_each",
            f"if ({name} == 1) begin : wired wire {wire.type} own = {writer.value(place)};",
            f"assign {name}_bytes[8 * {name} +: 8] = own; end",
            f"else begin : held reg {register.type} own = {name};\n{procedure}",
            f"assign {name}_bytes[8 * {name} +: 8] = own; end",
            "end endgenerate",
        ]


def random_modules(seed, count):
    return {f"m{n}": RandomModule(f"m{n}", random.Random(f"{seed} {n}")) for n in range(count)}


def design_of(modules):
    """A top for a DE2 that shows each module's output. The first has a second instance."""
    instances = {f"see_{name}": name for name in modules} | {"see_again": next(iter(modules))}
    ports = "".join(f", output [{modules[m].width - 1}:0] {port}" for port, m in instances.items())
    return "\n".join(
        [
            MACROS,
            *(module.text for module in modules.values()),
            f"module top(input clock, other_clock, key, input [5:0] sw{ports});",
            "reg [31:0] noise = 1; reg reset = 0;",
            "always @(posedge clock) noise <= noise * 1664525 + 1013904223 ^ noise >> 13;",
            # In Icarus a block runs only once something in its list has changed.
            "wire [31:0] #1 a = noise;",
            "always @(negedge clock) reset <= &noise[20:17];",
            *(
                f'{name} #(.TEXT("{WORDS[n % len(WORDS)]}")) u{n}(clock, reset, a, {port});'
                for n, (port, name) in enumerate(instances.items())
            ),
            "endmodule",
        ]
    )
