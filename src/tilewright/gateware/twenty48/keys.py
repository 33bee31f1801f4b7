"""A terminal's bytes as commands."""

import enum

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.lib.timer import timer_for
from tilewright.gateware.twenty48.payloads import COMMAND, Key, Placement
from tilewright.twenty48.rules import Move

_ESCAPE = 0x1B
_ARROWS = {"A": Move.UP, "B": Move.DOWN, "C": Move.RIGHT, "D": Move.LEFT}
_KEYS: dict[str, tuple[Key, int]] = {
    **{str(digit): (Key.DIGIT, digit) for digit in range(10)},
    "wW": (Key.MOVE, Move.UP),
    "dD": (Key.MOVE, Move.RIGHT),
    "sS": (Key.MOVE, Move.DOWN),
    "aA": (Key.MOVE, Move.LEFT),
    "rR": (Key.RESET, 0),
    "\f": (Key.REDRAW, 0),
    "\r\n": (Key.ENTER, 0),
    "#": (Key.DRAFT, 0),
    "\b\x7f": (Key.ERASE, 0),
    "iI": (Key.RULES, 0),
    "lL": (Key.RULES, 1),
    "nN": (Key.PLACEMENT, Placement.RANDOM),
    "cC": (Key.PLACEMENT, Placement.CLOSEST),
    "fF": (Key.PLACEMENT, Placement.FURTHEST),
}


class _State(enum.IntEnum):
    PLAIN = 0
    ESCAPE = 1
    CONTROL = 2
    TEXT = 3
    DOUBT = 4


class KeyDecoder(wiring.Component):
    """Offers on `o`, a cycle later, the command for each key on `i`. Other bytes vanish.

    An escape sequence is followed to its end, so that a letter in it is not taken for a key: F3
    sends ESC O R. One that pauses for `timeout` cycles is given up. `error` says that a byte was
    lost, which may have been part of one.
    """

    def __init__(self, *, timeout: int) -> None:
        self._timeout = timeout
        super().__init__(
            {"i": In(stream.Signature(8)), "error": In(1), "o": Out(stream.Signature(COMMAND))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        byte = self.i.payload
        state = Signal(_State)
        timer = timer_for(self._timeout)
        is_taken = self.i.valid & self.i.ready
        is_arrow = byte.matches(*map(ord, _ARROWS))

        def offer(key: Key, value: int) -> None:
            m.d.sync += self.o.payload.eq(COMMAND.const({"key": key, "value": value}))
            m.d.sync += self.o.valid.eq(1)

        m.d.comb += self.i.ready.eq(~self.o.valid)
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
                for letter, move in _ARROWS.items():
                    with m.Case(ord(letter)):
                        offer(Key.MOVE, move)
                with m.Case("001-----"):
                    m.d.sync += state.eq(_State.CONTROL)
                # The Linux console sends F1 as ESC [ [ A.
                with m.Case(ord("[")):
                    m.d.sync += state.eq(_State.ESCAPE)
            with m.Elif(state == _State.TEXT), m.If(byte[5:].any()):
                m.d.sync += state.eq(_State.TEXT)
            # What is left of an arrow that has lost a byte is not the key A or D.
            with m.Elif(~((state == _State.DOUBT) & is_arrow)), m.Switch(byte):
                for characters, command in _KEYS.items():
                    with m.Case(*characters.encode()):
                        offer(*command)
        with m.Elif(timer[-1]):
            m.d.sync += state.eq(_State.PLAIN)

        m.d.sync += timer.eq(timer + 1)
        with m.If(self.error):
            m.d.sync += state.eq(_State.DOUBT)
        with m.If(is_taken | self.error | (state == _State.PLAIN)):
            m.d.sync += timer.eq(timer.init)
        return m
