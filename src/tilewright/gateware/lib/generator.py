"""Random numbers with the same bits as the software's generator."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.core.errors import require_int
from tilewright.core.generator import OTHER_WORDS, WARM_UP_STEPS

WORD_BITS = 32


class Xoshiro128(wiring.Component):
    """Blackman and Vigna's xoshiro128++: an endless stream `o` of 32-bit words.

    A transfer on `seed`, which is always ready, starts the stream afresh and withdraws a word on
    offer. The first word follows 67 cycles later, and each other one 4 cycles after the last.
    Until it is given a seed, it runs on seed 0.
    """

    def __init__(self) -> None:
        super().__init__(
            {"seed": In(stream.Signature(WORD_BITS)), "o": Out(stream.Signature(WORD_BITS))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        a = Signal(WORD_BITS)
        b, c, d = (
            Signal(WORD_BITS, init=word, name=name)
            for name, word in zip("bcd", OTHER_WORDS, strict=True)
        )
        word = self.o.payload
        warm_up = Signal(range(WARM_UP_STEPS + 1))
        is_warm = warm_up[-1]
        # One adder makes a word in two cycles: (a + d), rotated, plus a. The phase is one-hot.
        phase = Signal(4, init=1)
        first_sum, second_sum, has_word, stepping = phase

        m.d.comb += [self.seed.ready.eq(1), self.o.valid.eq(has_word & is_warm)]
        with m.If(~self.o.valid | self.o.ready):
            m.d.sync += phase.eq(phase.rotate_left(1))
        with m.If(first_sum | second_sum):
            m.d.sync += word.eq(Mux(first_sum, d, word.rotate_left(7)) + a)
        # Only the warm-up's words are fed back. Clearing a register is free, and gating it is not.
        with m.If(self.o.valid & self.o.ready):
            m.d.sync += word.eq(0)
        with m.If(stepping):
            m.d.sync += [
                a.eq(a ^ b ^ d ^ word),
                b.eq(b ^ c ^ a),
                c.eq(c ^ a ^ b.shift_left(9)),
                d.eq((d ^ b).rotate_left(11)),
                warm_up.eq(warm_up + ~is_warm),
            ]
        with m.If(self.seed.valid):
            m.d.sync += a.eq(self.seed.payload)
            m.d.sync += [each.eq(each.init) for each in (b, c, d, warm_up, phase)]
        return m


class Picker(wiring.Component):
    """For each number on `highest`, offers on `o` one from 0 to that number, without bias.

    It takes as many low bits of one of `words` as `highest` needs, and draws again while they are
    too large. It draws only when asked, and always at least once.
    """

    def __init__(self, *, width: int) -> None:
        require_int("width", width, 1, WORD_BITS)
        super().__init__(
            {
                "words": In(stream.Signature(WORD_BITS)),
                "highest": In(stream.Signature(width)),
                "o": Out(stream.Signature(width)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        choice = self.o.payload
        highest = Signal.like(choice)
        mask = Cat(highest[bit:].any() for bit in range(len(highest)))

        with m.FSM():
            with m.State("idle"):
                m.d.comb += self.highest.ready.eq(1)
                m.d.sync += highest.eq(self.highest.payload)
                with m.If(self.highest.valid):
                    m.next = "draw"

            with m.State("draw"):
                m.d.comb += self.words.ready.eq(1)
                m.d.sync += choice.eq(self.words.payload & mask)
                with m.If(self.words.valid):
                    m.next = "check"

            with m.State("check"):
                with m.If(choice > highest):
                    m.next = "draw"
                with m.Else():
                    m.next = "offer"

            with m.State("offer"):
                m.d.comb += self.o.valid.eq(1)
                with m.If(self.o.ready):
                    m.next = "idle"
        return m
