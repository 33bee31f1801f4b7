"""Random Verilog as people write it: functions, tasks, loops, macros, strings and generate blocks.

No design has a race or an x. A variable that a clocked block assigns with `=` is read only by that
block and by the output, every register has an initial value, and every index is in range.
Blocks share counters and static tasks, but Icarus runs a named block to its end before the next.
"""

import random
import re
from dataclasses import replace

from tests.fpga.sim.random_statements import MACROS, WORDS, Place, Routine, Variable, Writer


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
