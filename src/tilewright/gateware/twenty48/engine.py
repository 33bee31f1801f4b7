"""The game itself: the board, and the state machine that changes it."""

import enum

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.lib.generator import Xoshiro128
from tilewright.gateware.twenty48.mover import LineMover
from tilewright.gateware.twenty48.payloads import (
    CELLS,
    LINE,
    ORDER,
    SETUP,
    SIDE,
    VIEW,
    WINNING_EXPONENT,
    Action,
    Placement,
    Status,
    lines_of,
)
from tilewright.gateware.twenty48.spawner import Spawner
from tilewright.gateware.twenty48.tallier import Tallier
from tilewright.twenty48.rules import Move


class Step(enum.IntEnum):
    IDLE = 0
    START = 1
    SEND_LINE = 2
    TAKE_LINE = 3
    JUDGE = 4
    SPAWN = 5
    TALLY = 6
    SHOW = 7


def _reversed_if(condition: Value, line: data.View) -> data.View:
    return LINE(Mux(condition, Cat(reversed(list(line))), line))


class Engine(wiring.Component):
    """Carries out each order on `i`, and then offers the game on `o`.

    It takes the order when that view is taken, so nothing changes while a screen is drawn.
    A move takes under 3,000 cycles. Before the first game, a move starts one.
    """

    def __init__(self, *, mover: LineMover | None = None, spawner: Spawner | None = None) -> None:
        super().__init__({"i": In(stream.Signature(ORDER)), "o": Out(stream.Signature(VIEW))})
        self.mover = mover or LineMover()
        self.spawner = spawner or Spawner()
        self.tallier = Tallier()
        self.step = Signal(Step)
        self.cells = Signal(CELLS)
        self.status = Signal(Status)
        self.move = Signal(2)
        self.tile_follows = Signal()
        self.line_number = Signal(range(SIDE))

    def takes_moves(self) -> Value:
        return self.status == Status.PLAYING

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.generator = generator = Xoshiro128()
        m.submodules.mover = mover = self.mover
        m.submodules.spawner = spawner = self.spawner
        m.submodules.tallier = tallier = self.tallier
        order, tally = self.i.payload, tallier.o.payload
        step, cells, status, line_number = self.step, self.cells, self.status, self.line_number

        setup = Signal(SETUP)
        is_lab = setup.settings.is_lab
        is_opening = Signal()
        tile_follows = self.tile_follows
        has_changed = Signal()

        is_vertical = self.move.matches(Move.UP, Move.DOWN)
        is_backward = self.move.matches(Move.RIGHT, Move.DOWN)
        tile = spawner.o.payload
        moved = _reversed_if(is_backward, mover.o.payload.line)

        # The board rolls: its first line goes through the mover and comes back as its last. So a
        # cell loads only from a neighbour, or a new tile.
        for index, cell in enumerate(cells):
            y, x = divmod(index, SIDE)
            from_right = cells[index + 1] if x < SIDE - 1 else moved[y]
            from_below = cells[index + SIDE] if y < SIDE - 1 else moved[x]
            rolled = Mux(is_vertical, from_right, from_below)
            with m.If(mover.o.ready | (spawner.o.ready & (tile.cell == index))):
                m.d.sync += cell.eq(
                    Mux(step == Step.SPAWN, Cat(~tile.is_four, tile.is_four), rolled)
                )

        wiring.connect(m, generator.o, spawner.words)
        m.d.comb += [
            generator.seed.payload.eq(order.setup.seed),
            mover.i.payload.line.eq(_reversed_if(is_backward, lines_of(cells, is_vertical)[0])),
            mover.i.payload.slides.eq(~is_lab),
            spawner.i.payload.cells.eq(cells),
            spawner.i.payload.placement.eq(
                Mux(is_opening, Placement.RANDOM, setup.settings.placement)
            ),
            tallier.i.payload.eq(cells),
            self.o.payload.cells.eq(cells),
            self.o.payload.tally.eq(tally),
            self.o.payload.status.eq(status),
            self.o.payload.setup.eq(setup),
        ]

        with m.Switch(step):
            with m.Case(Step.IDLE), m.If(self.i.valid):
                m.d.sync += [self.move.eq(order.move), line_number.eq(0), has_changed.eq(0)]
                is_move = order.action == Action.MOVE
                with m.If((order.action == Action.START) | (is_move & (status == Status.WAITING))):
                    m.d.sync += step.eq(Step.START)
                with m.Elif(is_move & self.takes_moves()):
                    m.d.sync += step.eq(Step.SEND_LINE)
                with m.Else():
                    m.d.sync += step.eq(Step.SHOW)

            with m.Case(Step.START):
                m.d.comb += generator.seed.valid.eq(1)
                m.d.sync += [
                    cells.eq(0),
                    status.eq(Status.PLAYING),
                    setup.eq(order.setup),
                    is_opening.eq(1),
                    tile_follows.eq(~order.setup.settings.is_lab),
                    step.eq(Step.SPAWN),
                ]

            with m.Case(Step.SEND_LINE):
                m.d.comb += mover.i.valid.eq(1)
                with m.If(mover.i.ready):
                    m.d.sync += step.eq(Step.TAKE_LINE)

            with m.Case(Step.TAKE_LINE), m.If(mover.o.valid):
                m.d.comb += mover.o.ready.eq(1)
                m.d.sync += [
                    has_changed.eq(has_changed | mover.o.payload.has_changed),
                    line_number.eq(line_number + 1),
                    step.eq(Mux(line_number == SIDE - 1, Step.JUDGE, Step.SEND_LINE)),
                ]

            with m.Case(Step.JUDGE):
                counts = has_changed | (is_lab & tally.has_gap)
                m.d.sync += [is_opening.eq(0), step.eq(Mux(counts, Step.SPAWN, Step.TALLY))]

            with m.Case(Step.SPAWN):
                m.d.comb += spawner.i.valid.eq(1)
                with m.If(spawner.o.valid):
                    m.d.comb += spawner.o.ready.eq(1)
                    m.d.sync += tile_follows.eq(0)
                    with m.If(~tile_follows):
                        m.d.sync += step.eq(Step.TALLY)

            with m.Case(Step.TALLY):
                m.d.comb += [tallier.i.valid.eq(1), tallier.o.ready.eq(1)]
                with m.If(tallier.o.valid):
                    with m.If(tally.highest >= WINNING_EXPONENT):
                        m.d.sync += status.eq(Status.WON)
                    with m.Elif(~tally.has_gap & ~tally.has_pair):
                        m.d.sync += status.eq(Status.LOST)
                    m.d.sync += step.eq(Step.SHOW)

            with m.Case(Step.SHOW):
                m.d.comb += [self.o.valid.eq(1), self.i.ready.eq(self.o.ready)]
                with m.If(self.o.ready):
                    m.d.sync += step.eq(Step.IDLE)
        return m
