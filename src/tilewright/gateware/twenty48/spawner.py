"""Where the next tile goes, and what it is."""

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.lib.generator import WORD_BITS, Picker
from tilewright.gateware.twenty48.payloads import (
    CELL_BITS,
    CELL_COUNT,
    CELLS,
    SIDE,
    WINNING_EXPONENT,
    Placement,
    cell_at,
)
from tilewright.twenty48.rules import FOUR_ONE_IN

REQUEST = data.StructLayout({"cells": CELLS, "placement": Placement})
NEW_TILE = data.StructLayout({"cell": range(CELL_COUNT), "is_four": 1})

_LONGEST_WAY = 2 * (SIDE - 1)
_GAPS = Array(Const(abs(a - b), 2) for a in range(SIDE) for b in range(SIDE))


def _manhattan(here: Value, there: Value) -> Value:
    return _GAPS[Cat(here[:2], there[:2])] + _GAPS[Cat(here[2:], there[2:])]


class Spawner(wiring.Component):
    """Offers on `o` a new tile for the board on `i`, which it takes when the tile is taken.

    A first pass over the empty cells finds the best distance and counts the cells that have it.
    A number is drawn from `words`, and a second pass stops at that cell. A distance is added up
    with no multiplier, so all this takes up to some 2,500 cycles.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "i": In(stream.Signature(REQUEST)),
                "words": In(stream.Signature(WORD_BITS)),
                "o": Out(stream.Signature(NEW_TILE)),
            }
        )
        self.is_idle = Signal()
        self.is_at_gap = Signal()

    def is_free(self, exponent: Value) -> Value:
        return exponent == 0

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.picker = picker = Picker(width=CELL_BITS)
        wiring.connect(m, wiring.flipped(self.words), picker.words)
        placement, here = self.i.payload.placement, self.o.payload.cell

        there = Signal.like(here)
        exponent = Signal(CELL_BITS)
        m.d.sync += exponent.eq(cell_at(self.i.payload.cells, there))
        way = Signal(range(_LONGEST_WAY + 1))
        distance = Signal(range(CELL_COUNT * _LONGEST_WAY * WINNING_EXPONENT))
        best = Signal.like(distance)
        is_first = Signal()
        is_better = Signal()
        is_equal = Signal()
        is_drawn = Signal()
        # The candidates after the first; once one is drawn, those still to pass over.
        count = Signal.like(here)

        with m.FSM() as fsm:
            with m.State("idle"):
                m.d.sync += [here.eq(0), is_first.eq(1), is_drawn.eq(0)]
                with m.If(self.i.valid):
                    m.next = "visit"

            with m.State("visit"):
                m.d.sync += there.eq(here)
                m.next = "look"

            with m.State("look"):
                m.d.sync += there.eq(0)
                m.next = "check"

            with m.State("check"):
                with m.If(~self.is_free(exponent)):
                    m.next = "leave"
                with m.Elif(placement == Placement.RANDOM):
                    m.next = "compare"
                with m.Else():
                    m.next = "measure"

            with m.State("measure"):
                m.d.sync += way.eq(_manhattan(here, there))
                m.next = "add"

            with m.State("add"):
                with m.If(way.any()):
                    m.d.sync += [distance.eq(distance + exponent), way.eq(way - 1)]
                with m.Elif(there == CELL_COUNT - 1):
                    m.next = "compare"
                with m.Else():
                    m.d.sync += there.eq(there + 1)
                    m.next = "measure"

            with m.State("compare"):
                m.d.sync += [
                    is_equal.eq(distance == best),
                    is_better.eq((distance < best) == (placement == Placement.CLOSEST)),
                ]
                m.next = "rank"

            with m.State("rank"):
                m.next = "leave"
                with m.If(is_first | (is_better & ~is_equal)):
                    m.d.sync += [best.eq(distance), count.eq(0), is_first.eq(0)]
                with m.Elif(is_equal):
                    m.d.sync += count.eq(Mux(is_drawn, count - 1, count + 1))
                    with m.If(is_drawn & (count == 0)):
                        m.next = "draw_value"

            with m.State("leave"):
                m.d.sync += here.eq(here + 1)
                with m.If(here == CELL_COUNT - 1):
                    m.next = "draw_cell"
                with m.Else():
                    m.next = "visit"

            with m.State("draw_cell"):
                m.d.comb += [picker.highest.payload.eq(count), picker.highest.valid.eq(1)]
                with m.If(picker.o.valid):
                    m.d.sync += [count.eq(picker.o.payload), is_drawn.eq(1)]
                    m.next = "visit"

            with m.State("draw_value"):
                m.d.comb += [picker.highest.payload.eq(FOUR_ONE_IN - 1), picker.highest.valid.eq(1)]
                with m.If(picker.o.valid):
                    m.d.sync += self.o.payload.is_four.eq(picker.o.payload == 0)
                    m.next = "offer"

            with m.State("offer"):
                m.d.comb += [self.o.valid.eq(1), self.i.ready.eq(self.o.ready)]
                with m.If(self.o.ready):
                    m.next = "idle"

        with m.If(fsm.ongoing("visit")):
            m.d.sync += distance.eq(0)

        at_gap = ("measure", "add", "compare", "rank", "draw_value", "offer")
        m.d.comb += [
            picker.o.ready.eq(1),
            self.is_idle.eq(fsm.ongoing("idle")),
            self.is_at_gap.eq(Cat(map(fsm.ongoing, at_gap)).any()),
        ]
        return m
