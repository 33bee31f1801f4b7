"""Full rows vanish, and the rest fall."""

import enum

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.blocks.payloads import CELL, FIELD_BUS, RULES


class Job(enum.IntEnum):
    IDLE = 0
    READ = 1
    WRITE = 2
    NEXT_ROW = 3


class RowClearer(wiring.Component):
    """Copies each row down, from the bottom up, and takes its order on `i` when it has finished.

    The copy of a full row is overwritten by the next, so full rows need not be neighbours. Rows
    left over at the top are emptied. If the order's payload is set, all are. `lines` then says
    how many were full. It takes about 2,000 cycles.
    """

    def __init__(self) -> None:
        super().__init__({"i": In(stream.Signature(1)), "lines": Out(3), "field": Out(FIELD_BUS)})
        self.job = Signal(Job)
        self.target = Signal(CELL)

    def is_last_column(self) -> Value:
        return self.target.x == RULES.width - 1

    def elaborate(self, platform: object) -> Module:
        m = Module()
        field, job, target = self.field, self.job, self.target
        source_y = Signal.like(target.y)
        is_emptying = Signal()
        has_gap = Signal()
        m.d.comb += [
            field.valid.eq(job.matches(Job.READ, Job.WRITE)),
            field.is_write.eq(job == Job.WRITE),
            field.address.x.eq(target.x),
            field.address.y.eq(Mux(field.is_write, target.y, source_y)),
        ]

        with m.Switch(job):
            with m.Case(Job.IDLE), m.If(self.i.valid):
                m.d.sync += [
                    source_y.eq(RULES.height - 1),
                    target.y.eq(RULES.height - 1),
                    is_emptying.eq(self.i.payload),
                    self.lines.eq(0),
                    job.eq(Job.READ),
                ]

            with m.Case(Job.READ), m.If(field.ready):
                colour = Mux(is_emptying, 0, field.read_data)
                m.d.sync += [field.write_data.eq(colour), job.eq(Job.WRITE)]

            with m.Case(Job.WRITE), m.If(field.ready):
                m.d.sync += has_gap.eq(has_gap | (field.write_data == 0))
                with m.If(self.is_last_column()):
                    m.d.sync += [target.x.eq(0), job.eq(Job.NEXT_ROW)]
                with m.Else():
                    m.d.sync += [target.x.eq(target.x + 1), job.eq(Job.READ)]

            with m.Case(Job.NEXT_ROW):
                m.d.sync += [source_y.eq(source_y - 1), has_gap.eq(0), job.eq(Job.READ)]
                with m.If(source_y == 0):
                    m.d.sync += is_emptying.eq(1)
                with m.If(~has_gap):
                    m.d.sync += self.lines.eq(self.lines + 1)
                with m.Elif(target.y == 0):
                    m.d.comb += self.i.ready.eq(1)
                    m.d.sync += job.eq(Job.IDLE)
                with m.Else():
                    m.d.sync += target.y.eq(target.y - 1)
        return m
