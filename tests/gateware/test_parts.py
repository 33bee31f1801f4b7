"""The game's components, each against the plain reference."""

import itertools
import random

import pytest
from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import Out

from tests import reference
from tests.fpga.sim.simulations import simulation_of
from tests.gateware.streams import receiver, sender, simulate, transform
from tilewright.fpga.parts.uart import edges_of
from tilewright.gateware.lib import Xoshiro128
from tilewright.gateware.timing import Timing
from tilewright.gateware.twenty48.controls import Controls
from tilewright.gateware.twenty48.mover import LineMover
from tilewright.gateware.twenty48.payloads import Key, Placement
from tilewright.gateware.twenty48.spawner import Spawner
from tilewright.gateware.twenty48.tallier import Tallier
from tilewright.twenty48 import Move


def tiles_of(exponents):
    return [1 << exponent & ~1 for exponent in exponents]


def rows_of(cells):
    return [tiles_of(cells[start : start + 4]) for start in range(0, 16, 4)]


def boards(count):
    chance = random.Random(4)
    for _ in range(count):
        emptiness = chance.choice((0, 0.2, 0.8))
        yield [0 if chance.random() < emptiness else chance.randint(1, 11) for _ in range(16)]


class Sweep(wiring.Component):
    """Sends every request to a mover in turn."""

    request: Out(18)
    result: Out(17)

    def elaborate(self, platform):
        m = Module()
        m.submodules.mover = mover = LineMover()
        count = Signal(18)
        m.d.comb += [mover.i.payload.eq(count), mover.i.valid.eq(1), mover.o.ready.eq(1)]
        with m.If(mover.o.valid):
            m.d.sync += [
                self.request.eq(count),
                self.result.eq(mover.o.payload),
                count.eq(count + 1),
            ]
        return m


def test_the_row_logic_on_every_row_under_both_movements():
    results = {0: 0}
    for changes in simulation_of(Sweep()).changes_until(7 << 17):
        results.update(
            zip(changes.of("request").tolist(), changes.of("result").tolist(), strict=True)
        )
    # Two 32768s, which no game holds, would not fit four bits.
    rows = [row for row in itertools.product(range(16), repeat=4) if row.count(15) < 2]
    for slides, movement in enumerate(("step", "slide")):
        for row in rows:
            result = results[sum(cell << 4 * at for at, cell in enumerate(row)) | slides << 16]
            wanted, _ = reference.move_row_left(tiles_of(row), movement)
            assert tiles_of(result >> 4 * at & 15 for at in range(4)) == wanted
            assert result >> 16 == (wanted != tiles_of(row))


def test_the_mover_under_back_pressure():
    rows = [cells[:4] for cells in boards(60)]
    results = transform(LineMover(), [{"line": row, "slides": 1} for row in rows])
    wanted = [reference.move_row_left(tiles_of(row), "slide")[0] for row in rows]
    assert [tiles_of(result.line) for result in results] == wanted


@pytest.mark.parametrize("placement", Placement)
def test_the_spawner_under_back_pressure(placement):
    positions = [cells for cells in boards(8) if 0 in cells] + [[0] + [11] * 15, [0] * 16]
    m, tiles, twin = Module(), [], reference.Xoshiro(0)
    m.submodules.generator = generator = Xoshiro128()
    m.submodules.spawner = spawner = Spawner()
    wiring.connect(m, generator.o, spawner.words)
    requests = [{"cells": cells, "placement": placement} for cells in positions]
    simulate(m, sender(spawner.i, requests), receiver(spawner.o, len(requests), tiles))
    for cells, tile in zip(positions, tiles, strict=True):
        placed = reference.placed(rows_of(cells), divmod(tile.cell, 4), 2 << tile.is_four)
        assert placed == reference.spawned(rows_of(cells), placement.name.lower(), twin)


def test_the_tally():
    chequered = [1 + (at + at // 4) % 2 for at in range(16)]
    positions = [*boards(40), chequered, [11] * 16]
    for cells, tally in zip(positions, transform(Tallier(), positions), strict=True):
        lines = [*rows_of(cells), *zip(*rows_of(cells), strict=True)]
        has_pair = any(a == b for line in lines for a, b in itertools.pairwise(line))
        assert (tally.tile_sum, tally.highest) == (sum(tiles_of(cells)), max(cells))
        assert tally.has_gap == (0 in cells)
        assert tally.has_gap or tally.has_pair == has_pair


@pytest.mark.parametrize(
    ("typed", "moves"),
    [
        (b"wDsA", "UP RIGHT DOWN LEFT"),
        (b"\x1b[A\x1bOB\x1b[1;5C\x1b\x1b[D", "UP DOWN RIGHT LEFT"),
        (b"\x1bOR\x1bOS\x1b[[A\x1b[15~\x1b[24;80R", ""),
        (b"\x00\xff\xe1xq\x1brw", "UP"),
        (b"\x1b]11;rgb:00/aa/00\x07s\x1bP>|XTerm(379)\x1b\\\x1b(A\x1b#8", "DOWN"),
        (b"\x1b[\x18d", "RIGHT"),
    ],
)
def test_keys(typed, moves):
    wanted = [(Key.MOVE, Move[name]) for name in moves.split()] + [(Key.DIGIT, 7)]
    controls, commands = Controls(Timing(clock_hz=4000, baud=1000)), []

    async def send(context):
        now = 0
        for cycle, level in edges_of(typed + b"7", 4):
            await context.tick().repeat(max(1, cycle - now))
            context.set(controls.rx, level)
            now = cycle

    simulate(controls, receiver(controls.o, len(wanted), commands), background=[send])
    assert [(command.key, command.value) for command in commands] == wanted
