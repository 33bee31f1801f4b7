"""VGA at 640x480 and 60 Hz."""

from typing import NamedTuple

from amaranth import Module, Mux
from amaranth.lib import wiring
from amaranth.lib.wiring import Out


class Sweep(NamedTuple):
    visible: int
    front_porch: int
    sync: int
    back_porch: int


LINE = Sweep(640, 16, 96, 48)
FRAME = Sweep(480, 10, 2, 33)
BEAM = wiring.Signature(
    {
        "x": Out(range(sum(LINE))),
        "y": Out(range(sum(FRAME)), init=FRAME.visible),
        "is_visible": Out(1),
        "hs_n": Out(1, init=1),
        "vs_n": Out(1, init=1),
    }
)


class VgaTiming(wiring.Component):
    """Counts a pixel a cycle, so its clock must be about 25 MHz. It starts just below the picture.

    `x` and `y` are 0 at the picture's top left. `is_visible`, `hs_n` and `vs_n` follow them by one
    cycle. Delay those further to match your colours, which must be 0 outside the picture.
    """

    def __init__(self) -> None:
        super().__init__(BEAM)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.d.sync += self.x.eq(self.x + 1)
        with m.If(self.x == sum(LINE) - 1):
            m.d.sync += [self.x.eq(0), self.y.eq(Mux(self.y == sum(FRAME) - 1, 0, self.y + 1))]
        for place, sweep, sync_n in ((self.x, LINE, self.hs_n), (self.y, FRAME, self.vs_n)):
            start = sweep.visible + sweep.front_porch
            with m.If(place == start):
                m.d.sync += sync_n.eq(0)
            with m.If(place == start + sweep.sync):
                m.d.sync += sync_n.eq(1)
        m.d.sync += self.is_visible.eq((self.x < LINE.visible) & (self.y < FRAME.visible))
        return m
