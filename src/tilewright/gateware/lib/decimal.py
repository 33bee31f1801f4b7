"""Binary numbers to and from decimal digits."""

from amaranth import Array, Cat, Const, Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

DIGIT = data.StructLayout({"value": 4, "is_last": 1})

# Doubling a decimal digit: bits 0 to 2 are half of the new digit, and bit 3 is the carry.
_DOUBLED = Array(Const(digit if digit < 5 else digit + 3, 4) for digit in range(10))


def with_digit(number: Value, digit: Value) -> Value:
    """10 * number + digit, on one adder.

    That is twice (4 * number + number + half the digit), plus the digit's odd bit. The half goes
    in the two free bits of 4 * number, and a half of 4 as 3 and a carry in.
    """
    carry = digit[3]
    half = digit[1:3] | carry.replicate(2)
    return Cat(digit[0], (Cat(carry, half, number) + Cat(carry, number))[1:])


class DecimalWriter(wiring.Component):
    """Offers on `o` the digits of each number on `i`, highest first, with no leading zeros.

    For each bit it doubles the digits so far, one a cycle, as they go round a ring (double
    dabble). It takes the number with its last digit.
    """

    def __init__(self, *, width: int) -> None:
        super().__init__({"i": In(stream.Signature(width)), "o": Out(stream.Signature(DIGIT))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        number = self.i.payload
        count = len(str(2 ** len(number) - 1))
        digits = Signal(data.ArrayLayout(4, count))
        bit = Signal(range(len(number)), init=len(number) - 1)
        carry = Signal()
        place = Signal(range(count))
        has_begun = Signal()

        with m.FSM() as fsm:
            with m.State("idle"), m.If(self.i.valid):
                m.next = "fetch_bit"

            with m.State("fetch_bit"):
                m.d.sync += [carry.eq(number.bit_select(bit, 1)), place.eq(0)]
                m.next = "double"

            with m.State("double"):
                m.d.sync += Cat(digits, carry).eq(Cat(digits[1:], carry, _DOUBLED[digits[0]]))
                with m.If(place != count - 1):
                    m.d.sync += place.eq(place + 1)
                with m.Elif(bit == 0):
                    m.next = "fetch_digit"
                with m.Else():
                    m.d.sync += bit.eq(bit - 1)
                    m.next = "fetch_bit"

            with m.State("fetch_digit"):
                m.d.sync += [
                    self.o.payload.value.eq(digits[place]),
                    self.o.payload.is_last.eq(place == 0),
                    place.eq(place - 1),
                ]
                m.next = "skip_zero"

            with m.State("skip_zero"):
                with m.If(has_begun | self.o.payload.as_value().any()):
                    m.next = "offer"
                with m.Else():
                    m.next = "fetch_digit"

            with m.State("offer"):
                m.d.comb += self.o.valid.eq(1)
                m.d.sync += has_begun.eq(1)
                with m.If(self.o.ready & self.o.payload.is_last):
                    m.d.comb += self.i.ready.eq(1)
                    m.next = "idle"
                with m.Elif(self.o.ready):
                    m.next = "fetch_digit"

        # Last, and outside the state machine, a clearing maps to the flip-flops' own reset.
        with m.If(fsm.ongoing("idle")):
            m.d.sync += [digits.eq(0), bit.eq(bit.init), has_begun.eq(0)]
        return m
