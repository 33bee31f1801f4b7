"""Buttons and keys, as one queue of commands."""

from amaranth import Module
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.lib.arbiter import MergingQueue
from tilewright.gateware.lib.debouncer import Debouncer
from tilewright.gateware.lib.keys import Keyboard
from tilewright.gateware.timing import Timing
from tilewright.gateware.twenty48.payloads import COMMAND, Key, Placement
from tilewright.gateware.twenty48.ports import BUTTONS
from tilewright.twenty48.rules import Move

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
_BUTTON_COMMANDS = [*({"key": Key.MOVE, "value": move} for move in Move), {"key": Key.RESET}]


class Controls(wiring.Component):
    """Offers on `o` a command for each press of `buttons` and each key on `rx`, in order.

    They wait in a queue, so that none is lost while the game is sending a screen.
    """

    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        super().__init__(
            {"buttons": In(len(BUTTONS)), "rx": In(1, init=1), "o": Out(stream.Signature(COMMAND))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        timing = self._timing
        commands = {
            characters: COMMAND.const({"key": key, "value": value})
            for characters, (key, value) in _KEYS.items()
        }
        arrows = [COMMAND.const(command) for command in _BUTTON_COMMANDS[: len(Move)]]
        m.submodules.keys = keys = Keyboard(timing, COMMAND, commands, arrows)
        m.submodules.queue = queue = MergingQueue(COMMAND, count=len(BUTTONS) + 1)

        *from_buttons, from_keys = queue.i
        for name, contact, command, sink in zip(
            BUTTONS, self.buttons, _BUTTON_COMMANDS, from_buttons, strict=True
        ):
            button = Debouncer(clock_hz=timing.clock_hz, debounce_ms=timing.debounce_ms)
            m.submodules[name] = button
            m.d.comb += [
                button.i.eq(contact),
                sink.payload.eq(COMMAND.const(command)),
                sink.valid.eq(button.presses.valid),
                button.presses.ready.eq(sink.ready),
            ]

        m.d.comb += keys.rx.eq(self.rx)
        wiring.connect(m, keys.o, from_keys)
        wiring.connect(m, queue.o, wiring.flipped(self.o))
        return m
