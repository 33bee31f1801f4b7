"""The picture, a pixel a cycle, with no frame buffer."""

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.blocks import picture
from tilewright.gateware.blocks.payloads import FIELD_BUS, VIEW
from tilewright.gateware.blocks.text import WRITING, TextLayer
from tilewright.gateware.blocks.tiles import TileLayer
from tilewright.gateware.lib.table import look_up
from tilewright.gateware.lib.vga import BEAM

_PALETTE = [
    picture.colour_of(style, colour, part)
    for style in picture.Style
    for colour in range(len(picture.FACES))
    for part in range(4)
]


class Renderer(wiring.Component):
    """Lays the text over the tiles. `rgb` and the syncs are four cycles behind the beam's `x`."""

    def __init__(self) -> None:
        super().__init__(
            {
                "beam": In(BEAM),
                "view": In(VIEW),
                "writing": In(WRITING),
                "field": Out(FIELD_BUS),
                "rgb": Out(12),
                "is_visible": Out(1),
                "hs_n": Out(1, init=1),
                "vs_n": Out(1, init=1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.tiles = tiles = TileLayer()
        m.submodules.text = text = TextLayer()
        wiring.connect(m, tiles.field, wiring.flipped(self.field))
        wiring.connect(m, wiring.flipped(self.writing), text.writing)
        m.d.comb += [tiles.view.eq(self.view), text.status.eq(self.view.status)]
        for layer in (tiles, text):
            m.d.comb += [layer.x.eq(self.beam.x), layer.y.eq(self.beam.y)]

        first, second = (Signal(3, init=0b110, name=name) for name in ("first", "second"))
        m.d.sync += [
            first.eq(Cat(self.beam.is_visible, self.beam.hs_n, self.beam.vs_n)),
            second.eq(first),
            Cat(self.is_visible, self.hs_n, self.vs_n).eq(second),
            self.rgb.eq(look_up(m, "palette", _PALETTE, Cat(tiles.part, tiles.look))),
        ]
        for ink, colour in picture.INKS.items():
            with m.If(text.ink == ink):
                m.d.sync += self.rgb.eq(colour)
        with m.If(~second[0]):
            m.d.sync += self.rgb.eq(0)
        return m
