"""A terminal's bytes as commands."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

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


class KeyDecoder(wiring.Component):
    """Offers on `o`, a cycle later, the command for each key on `i`. Other bytes vanish.

    Escape sequences are followed to their end, so that a letter in one is not taken for a key:
    F3 sends ESC O R. `error` says that a byte was lost, which may have been part of one.
    """

    def __init__(self) -> None:
        super().__init__(
            {"i": In(stream.Signature(8)), "error": In(1), "o": Out(stream.Signature(COMMAND))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        byte = self.i.payload
        after_escape = Signal()
        in_sequence = Signal()

        def offer(key: Key, value: int) -> None:
            m.d.sync += self.o.payload.eq(COMMAND.const({"key": key, "value": value}))
            m.d.sync += self.o.valid.eq(1)

        m.d.comb += self.i.ready.eq(~self.o.valid)
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)

        with m.If(self.i.valid & self.i.ready):
            m.d.sync += [after_escape.eq(byte == _ESCAPE), in_sequence.eq(0)]
            with m.If(in_sequence), m.Switch(byte):
                for letter, move in _ARROWS.items():
                    with m.Case(ord(letter)):
                        offer(Key.MOVE, move)
                with m.Case("001-----"):
                    m.d.sync += in_sequence.eq(1)
                # The Linux console sends F1 as ESC [ [ A.
                with m.Case(ord("[")):
                    m.d.sync += after_escape.eq(1)
            with m.Elif(after_escape & byte.matches(*b"[O")):
                m.d.sync += in_sequence.eq(1)
            # What is left of an arrow that has lost a byte is not the key A or D.
            with m.Elif(~(after_escape & byte.matches(*map(ord, _ARROWS)))), m.Switch(byte):
                for characters, command in _KEYS.items():
                    with m.Case(*characters.encode()):
                        offer(*command)

        with m.If(self.error):
            m.d.sync += [after_escape.eq(1), in_sequence.eq(0)]
        return m
