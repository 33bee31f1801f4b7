"""Score, lines, level and speed."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.blocks.scoring import PLAIN_POINTS
from tilewright.gateware.blocks.payloads import FIGURES, RULES
from tilewright.gateware.lib.table import look_up

_UNIT = 100
_UNITS_FOR_LINES = [points // _UNIT for points in PLAIN_POINTS]
_SLOWEST, _FASTEST = 15, 2


class Scorer(wiring.Component):
    """Counts the lines on `i`, and then takes them. It multiplies by repeated adding."""

    def __init__(self) -> None:
        super().__init__(
            {
                "i": In(stream.Signature(3)),
                "figures": Out(FIGURES, init={"level": 1}),
                "ticks_a_row": Out(range(_SLOWEST + 1), init=_SLOWEST),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        figures = self.figures
        unit = Signal(len(figures.level) + _UNIT.bit_length(), init=_UNIT)
        lines_in_level = Signal(range(RULES.lines_a_level))
        done = Signal(range(max(_UNITS_FOR_LINES) + 1))
        is_counting = Signal()
        units = look_up(m, "units", _UNITS_FOR_LINES, self.i.payload)

        with m.If(self.i.valid):
            m.d.sync += done.eq(done + 1)
            with m.If(~is_counting):
                with m.If(done == units):
                    m.d.sync += [done.eq(0), is_counting.eq(1)]
                with m.Else():
                    m.d.sync += figures.score.eq(figures.score + unit)
            with m.Elif(done == self.i.payload):
                m.d.comb += self.i.ready.eq(1)
                m.d.sync += [done.eq(0), is_counting.eq(0)]
            with m.Else():
                m.d.sync += [
                    figures.lines.eq(figures.lines + 1),
                    lines_in_level.eq(lines_in_level + 1),
                ]
                with m.If(lines_in_level == RULES.lines_a_level - 1):
                    m.d.sync += [
                        lines_in_level.eq(0),
                        figures.level.eq(figures.level + 1),
                        unit.eq(unit + _UNIT),
                        self.ticks_a_row.eq(self.ticks_a_row - (self.ticks_a_row != _FASTEST)),
                    ]
        return m
