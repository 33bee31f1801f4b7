"""The endless supply of pieces."""

from amaranth import Module
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.blocks.payloads import COLOUR_BITS
from tilewright.gateware.lib.generator import WORD_BITS, Xoshiro128


class PieceGenerator(wiring.Component):
    """Offers on `o` the colours of the pieces that the software deals from the last `seed`.

    Three random bits have eight values. The eighth is thrown away, so the seven are equally likely.
    """

    def __init__(self) -> None:
        super().__init__(
            {"seed": In(stream.Signature(WORD_BITS)), "o": Out(stream.Signature(COLOUR_BITS))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.words = words = Xoshiro128()
        wiring.connect(m, wiring.flipped(self.seed), words.seed)
        bits = words.o.payload[:COLOUR_BITS]
        m.d.comb += [
            self.o.payload.eq(bits + 1),
            self.o.valid.eq(words.o.valid & ~bits.all()),
            words.o.ready.eq(self.o.ready | bits.all()),
        ]
        return m
