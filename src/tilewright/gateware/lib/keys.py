"""A terminal's bytes as commands."""

import enum
from collections.abc import Mapping, Sequence

from amaranth import Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.lib.timer import timer_for
from tilewright.gateware.lib.uart import UartReceiver
from tilewright.gateware.timing import Timing

_ESCAPE = 0x1B
# Up, right, down and left.
_ARROWS = b"ACBD"


class _State(enum.IntEnum):
    PLAIN = 0
    ESCAPE = 1
    CONTROL = 2
    TEXT = 3
    DOUBT = 4


class Keyboard(wiring.Component):
    """Offers on `o` the command for each key that a terminal sends on `rx`. Other bytes vanish.

    `keys` maps strings of like characters to commands, and `arrows` are those for up, right, down
    and left. An escape sequence is followed to its end, so that a letter in it is not taken for a
    key: F3 sends ESC O R. One that pauses is given up.
    """

    def __init__(
        self, timing: Timing, shape: object, keys: Mapping[str, Value], arrows: Sequence[Value]
    ) -> None:
        self._timing, self._keys, self._arrows = timing, keys, arrows
        super().__init__({"rx": In(1, init=1), "o": Out(stream.Signature(shape))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        clock_hz, baud = self._timing.clock_hz, self._timing.baud
        m.submodules.receiver = receiver = UartReceiver(clock_hz=clock_hz, baud=baud)
        byte = receiver.o.payload
        state = Signal(_State)
        # 50 ms, or at a very low baud four bytes.
        timer = timer_for(max(clock_hz // 20, 40 * clock_hz // baud))
        is_taken = receiver.o.valid & receiver.o.ready
        is_arrow = byte.matches(*_ARROWS)

        def offer(command: Value) -> None:
            m.d.sync += [self.o.payload.eq(command), self.o.valid.eq(1)]

        m.d.comb += [receiver.rx.eq(self.rx), receiver.o.ready.eq(~self.o.valid)]
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)

        with m.If(is_taken):
            m.d.sync += state.eq(_State.PLAIN)
            with m.If(byte == _ESCAPE):
                m.d.sync += state.eq(_State.ESCAPE)
            with m.Elif(state.matches(_State.ESCAPE, _State.DOUBT) & byte.matches(*b"[O")):
                m.d.sync += state.eq(_State.CONTROL)
            with m.Elif(state == _State.ESCAPE), m.Switch(byte):
                with m.Case("0010----"):
                    m.d.sync += state.eq(_State.ESCAPE)
                with m.Case(*b"]PX^_"):
                    m.d.sync += state.eq(_State.TEXT)
            with m.Elif(state == _State.CONTROL), m.Switch(byte):
                for letter, command in zip(_ARROWS, self._arrows, strict=True):
                    with m.Case(letter):
                        offer(command)
                with m.Case("001-----"):
                    m.d.sync += state.eq(_State.CONTROL)
                # The Linux console sends F1 as ESC [ [ A.
                with m.Case(ord("[")):
                    m.d.sync += state.eq(_State.ESCAPE)
            with m.Elif(state == _State.TEXT), m.If(byte[5:].any()):
                m.d.sync += state.eq(_State.TEXT)
            # What is left of an arrow that has lost a byte is not the key A or D.
            with m.Elif(~((state == _State.DOUBT) & is_arrow)), m.Switch(byte):
                for characters, command in self._keys.items():
                    with m.Case(*characters.encode()):
                        offer(command)
        with m.Elif(timer[-1]):
            m.d.sync += state.eq(_State.PLAIN)

        m.d.sync += timer.eq(timer + 1)
        # A byte that was lost may have been part of a sequence.
        with m.If(receiver.error):
            m.d.sync += state.eq(_State.DOUBT)
        with m.If(is_taken | receiver.error | (state == _State.PLAIN)):
            m.d.sync += timer.eq(timer.init)
        return m
