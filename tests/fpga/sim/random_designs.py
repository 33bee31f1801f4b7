"""Small designs that mix every operator and statement of the language."""

import operator
import random

from amaranth import Array, Cat, Const, EnableInserter, Module, Mux, ResetInserter, Shape, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

WIDTHS = (1, 1, 2, 3, 4, 7, 8, 16, 31, 32, 33, 63, 64, 65, 130)
OPERATORS = ("add", "sub", "mul", "and_", "or_", "xor", "eq", "ne", "lt", "le", "gt", "ge")


class RandomDesign(wiring.Component):
    def __init__(self, seed):
        self._seed = seed
        self._chance = random.Random(seed)
        ports = {f"i{n}": In(self._shape()) for n in range(4)} | {"inner": Out(1400)}
        super().__init__(ports | {f"o{n}": Out(self._shape()) for n in range(10)})

    def _shape(self):
        return Shape(self._chance.choice(WIDTHS), self._chance.random() < 0.3)

    def _narrow(self, pool, bits):
        return self._value(pool, 1).as_unsigned()[: self._chance.randint(1, bits)]

    def _value(self, pool, depth):
        chance = self._chance
        if depth == 0:
            return chance.choice(pool) if chance.random() < 0.9 else Const(chance.randint(-9, 99))
        a, b = self._value(pool, depth - 1), self._value(pool, chance.randrange(depth))
        start = chance.randrange(len(a))
        small = [each[:32].as_signed() if each.shape().signed else each[:32] for each in (a, b)]
        choices = [
            *[lambda: getattr(operator, chance.choice(OPERATORS))(a, b)] * 8,
            lambda: chance.choice((operator.floordiv, operator.mod))(*small),
            lambda: chance.choice((operator.invert, operator.neg, abs))(a),
            lambda: chance.choice((a.any, a.all, a.xor, a.bool, a.as_signed, a.as_unsigned))(),
            lambda: a << self._narrow(pool, 4),
            lambda: a >> self._narrow(pool, 8),
            lambda: chance.choice((a.rotate_left, a.shift_left))(start),
            lambda: a[start : chance.randint(start + 1, len(a))],
            lambda: Cat(a, b, a[start].replicate(chance.randint(0, 3))),
            lambda: Mux(self._narrow(pool, 2), a, b),
            lambda: a.bit_select(self._narrow(pool, 7), chance.randint(1, 9)),
            lambda: a.word_select(self._narrow(pool, 4), chance.randint(1, 9)),
            lambda: Array([a, b, 5])[self._narrow(pool, 2)] + 0,
            lambda: a[:3].matches("".join(chance.choice("01-") for _ in a[:3])),
        ]
        result = chance.choice(choices)()
        return result if len(result) < 300 else result[:200]

    def _statements(self, m, domain, targets, pool, depth):
        chance = self._chance
        for _ in range(chance.randint(1, 3)):
            kind = chance.choice(("assign", "if", "switch")) if depth else "assign"
            if kind == "assign":
                whole = chance.choice(targets)
                part = whole[chance.randrange(len(whole)) :][: chance.choice(WIDTHS)]
                target = chance.choice(
                    (whole, whole, part, whole.bit_select(self._narrow(pool, 3), 2))
                )
                m.d[domain] += target.eq(self._value(pool, chance.randint(0, 3)))
            elif kind == "if":
                for branch in (m.If, m.Elif)[: chance.randint(1, 2)]:
                    with branch(self._narrow(pool, 1)):
                        self._statements(m, domain, targets, pool, depth - 1)
                with m.Else():
                    self._statements(m, domain, targets, pool, depth - 1)
            else:
                with m.Switch(Cat(self._narrow(pool, 1), self._narrow(pool, 1))):
                    for pattern in chance.sample(["00", "01", "1-", "-1", "11"], 3):
                        with m.Case(pattern):
                            self._statements(m, domain, targets, pool, depth - 1)

    def _memory(self, m, pool):
        chance, depth = self._chance, self._chance.choice((2, 4, 8))
        width = chance.choice((4, 8, 66))
        rows = [chance.getrandbits(width) for _ in range(depth)]
        m.submodules += (ram := memory.Memory(shape=width, depth=depth, init=rows))
        writer = ram.write_port(granularity=chance.choice((None, width // 2)))
        clocked = ram.read_port(transparent_for=[writer] * chance.randint(0, 1))
        direct = ram.read_port(domain="comb")
        for signal in (writer.addr, writer.data, writer.en, clocked.addr, clocked.en, direct.addr):
            m.d.comb += signal.eq(self._value(pool, 1))
        return [clocked.data, direct.data]

    def elaborate(self, platform):
        chance = self._chance = random.Random(self._seed)
        m = Module()
        registers = [Signal(self._shape(), init=chance.getrandbits(1) and -1) for _ in range(6)]
        pool = [getattr(self, f"i{n}") for n in range(4)] + registers
        for _ in range(3):
            wire = Signal(self._shape())
            self._statements(m, "comb", [wire], pool, 1)
            pool.append(wire)
        pool += self._memory(m, pool)
        for start in range(0, len(registers), 2):
            part = Module()
            self._statements(part, "sync", registers[start : start + 2], pool, 2)
            inserter = chance.choice((ResetInserter, EnableInserter))
            m.submodules += inserter(self._narrow(pool, 1))(part) if start else part
        for number in range(10):
            m.d.comb += getattr(self, f"o{number}").eq(self._value(pool, 2))
        m.d.comb += self.inner.eq(Cat(pool[4:]))
        return m
