"""The netlist compiler beside Amaranth's simulator, cycle by cycle."""

import random

import pytest
from amaranth import Cat, ClockDomain, ClockSignal, Instance, Module, Mux, Print, Signal, Value
from amaranth.hdl import Assert
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from benchmarks import gateware_blocks
from benchmarks.gateware_games import SCALED
from tests.fpga.sim.random_designs import RandomDesign
from tests.fpga.sim.simulations import simulation_of
from tests.gateware.streams import simulate
from tilewright.fpga.parts.uart import edges_of
from tilewright.fpga.sim.circuit import UnsupportedDesignError
from tilewright.gateware import lib
from tilewright.gateware.designs import GAMES
from tilewright.gateware.twenty48.engine import Engine

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


def compare(make, cycles, inputs_at=None):
    """Returns the number of different values that the outputs took."""
    design, ours, chance, seen = (
        make(),
        simulation_of(make()),
        random.Random(0),
        set(),
    )
    inputs, outputs = {}, {}
    for path, member, signal in design.signature.flatten(design):
        if len(signal := Value.cast(signal)):
            (inputs if member.flow == In else outputs)[".".join(map(str, path))] = signal

    def at_random(cycle):
        # Quiet spells let blocks fall asleep, which is where a mistake would hide.
        for name, signal in inputs.items() if cycle % 16 < 10 else ():
            if chance.random() < 0.4:
                top = 1 << len(signal) - 1
                yield (
                    name,
                    chance.choice((0, 1, top, 2 * top - 1, *[chance.randrange(2 * top)] * 4)),
                )

    async def bench(context):
        for cycle in range(cycles):
            for name, value in (inputs_at or at_random)(cycle):
                context.set(inputs[name].as_unsigned(), value)
                ours[name] = value
            ours.run(0)
            wanted = {
                name: context.get(signal) % (1 << len(signal)) for name, signal in outputs.items()
            }
            assert {name: ours[name] for name in outputs} == wanted, f"in cycle {cycle}"
            seen.add(tuple(wanted.values()))
            await context.tick()
            ours.run(1)

    simulate(design, bench)
    return len(seen)


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(6, 40))]
)
def test_random_designs(seed):
    assert compare(lambda: RandomDesign(seed), 100) > 5


@pytest.mark.parametrize(
    "make",
    [
        lambda: lib.UartReceiver(clock_hz=400, baud=100),
        lambda: lib.UartTransmitter(clock_hz=400, baud=100),
        lambda: lib.Debouncer(clock_hz=1000, debounce_ms=3),
        lambda: lib.SevenSegmentDriver(clock_hz=8000),
        lambda: lib.Picker(width=5),
        Engine,
    ],
)
def test_our_components_under_random_inputs(make):
    assert compare(make, 3000) > 1


class Maze(wiring.Component):
    """A long ROM and a sorting network, which a counter keeps awake."""

    def __init__(self):
        super().__init__({"word": Out(8), "median": Out(8)})

    def elaborate(self, platform):
        m = Module()
        count = Signal(9)
        m.d.sync += count.eq(count + 1)
        with m.Switch(count):
            for at in range(512):
                with m.Case(at):
                    m.d.sync += self.word.eq(at * at % 251)
        values = [(count * odd)[:8] for odd in range(1, 51, 2)]
        for turn in range(len(values)):
            for at in range(turn % 2, len(values) - 1, 2):
                a, b = values[at : at + 2]
                values[at : at + 2] = low, high = Signal(8), Signal(8)
                m.d.comb += [low.eq(Mux(a < b, a, b)), high.eq(Mux(a < b, b, a))]
        m.d.sync += self.median.eq(values[12])
        return m


@pytest.mark.slow
def test_long_mazes_of_choices():
    assert compare(Maze, 40) > 30


class BlocksWithMemory(wiring.Component):
    """A plain memory stands in for the SRAM, which Amaranth's simulator does not have."""

    def __init__(self):
        self._game = game = GAMES["blocks"].build(gateware_blocks.SCALED)
        super().__init__(dict(game.signature.members) | {"sram_dq_i": Out(16)})
        vars(self).update({name: getattr(game, name) for name in game.signature.members})

    def elaborate(self, platform):
        m = Module()
        m.submodules.game = self._game
        m.submodules.words = words = memory.Memory(shape=16, depth=512, init=[])
        reader, writer = words.read_port(domain="comb"), words.write_port()
        m.d.comb += [reader.addr.eq(self.sram_addr), self.sram_dq_i.eq(reader.data)]
        m.d.comb += [writer.addr.eq(self.sram_addr), writer.data.eq(self.sram_dq_o)]
        m.d.comb += writer.en.eq(~self.sram_we_n)
        return m


@pytest.mark.slow
def test_the_whole_of_blocks():
    script = {2200 + at: [("rx", level)] for at, level in edges_of(b"7\ra ", 4)}
    assert compare(BlocksWithMemory, 55_000, lambda cycle: script.get(cycle, ())) > 200


@pytest.mark.slow
def test_the_whole_game():
    script = {100: [("btn_reset", 1), ("sw", 0b101)]}
    script |= {200 + at: [("rx", level)] for at, level in edges_of(b"a", 4)}
    assert (
        compare(lambda: GAMES["2048"].build(SCALED), 45_000, lambda cycle: script.get(cycle, ()))
        > 20
    )


class Tiny(wiring.Component):
    i: In(4)
    o: Out(4)

    def __init__(self, body):
        super().__init__()
        self._body = body

    def elaborate(self, platform):
        m = Module()
        ticks = Signal(4)
        m.d.sync += ticks.eq(ticks + 1)
        self._body(m, self.i ^ ticks, self.o)
        return m


def ripple(m, i, o):
    m.d.comb += o.eq(i ^ Cat(1, o[:-1]))


def short_memory(m, i, o):
    m.submodules.ram = ram = memory.Memory(shape=4, depth=3, init=[1, 2, 3])
    writer, reader = ram.write_port(), ram.read_port(domain="comb")
    m.d.comb += [writer.addr.eq(i), writer.data.eq(i), writer.en.eq(1), reader.addr.eq(i[2:])]
    m.d.comb += o.eq(reader.data)


def test_a_word_whose_bits_feed_each_other():
    assert compare(lambda: Tiny(ripple), 50) > 8


def test_a_memory_is_not_overrun():
    assert compare(lambda: Tiny(short_memory), 200) > 8


def second_domain(m, i, o):
    m.d.video += o.eq(i)


def own_domain(**options):
    def body(m, i, o):
        m.domains.other = other = ClockDomain(**options)
        m.d.comb += [other.clk.eq(ClockSignal() if options else i[0]), other.rst.eq(i[1])]
        m.d.other += o.eq(i)

    return body


def adding(statement):
    def body(m, i, o):
        m.d.comb += statement(i, o)

    return body


def primitive(m, i, o):
    m.submodules.pll = Instance("SB_PLL40_CORE", o_LOCK=o)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (second_domain, "one clock domain, sync, and no 'video'"),
        (own_domain(), "any clock but the rising edge"),
        (own_domain(clk_edge="neg"), "any clock but the rising edge"),
        (own_domain(async_reset=True), "asynchronous reset"),
        (primitive, r"an Instance .*test_simulation.py, line"),
        (adding(lambda i, o: Print(i)), "Print"),
        (adding(lambda i, o: Assert(i)), "Assert"),
        (adding(lambda i, o: o.eq(ClockSignal())), "the clock as data"),
        (adding(lambda i, o: o.eq(i.replicate(20) // i)), "a division of more than 64"),
        (adding(lambda i, o: o.eq(~i.replicate(1025))), "more than 4096 bits"),
    ],
)
def test_what_it_cannot_run_it_refuses(body, cause):
    with pytest.raises(UnsupportedDesignError, match=cause):
        simulation_of(Tiny(body))


def test_no_change_is_lost_when_the_log_fills():
    def counting(m, i, o):
        m.d.comb += o.eq(i)

    simulation = simulation_of(Tiny(counting))
    batches = [changes.of("o").tolist() for changes in simulation.changes_until(300_000)]
    assert len(batches) > 1
    assert [o for batch in batches for o in batch] == [n % 16 for n in range(1, 300_001)]
