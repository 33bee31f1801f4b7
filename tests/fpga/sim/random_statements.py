"""Random Verilog expressions and statements, in which no index is ever out of range."""

import itertools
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
