"""Buttons and keys, as one queue of commands."""

from amaranth import Module
from amaranth.lib import fifo, stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.lib.arbiter import Arbiter
from tilewright.gateware.lib.debouncer import Debouncer
from tilewright.gateware.lib.uart import UartReceiver
from tilewright.gateware.timing import Timing
from tilewright.gateware.twenty48.keys import KeyDecoder
from tilewright.gateware.twenty48.payloads import COMMAND, Key
from tilewright.gateware.twenty48.ports import BUTTONS
from tilewright.twenty48.rules import Move

QUEUE_DEPTH = 256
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
        m.submodules.receiver = receiver = UartReceiver(clock_hz=timing.clock_hz, baud=timing.baud)
        # 50 ms, or at a very low baud four bytes.
        pause = max(timing.clock_hz // 20, 40 * timing.clock_hz // timing.baud)
        m.submodules.keys = keys = KeyDecoder(timeout=pause)
        m.submodules.arbiter = arbiter = Arbiter(COMMAND, count=len(BUTTONS) + 1)
        # Its output register holds one command more than its memory.
        m.submodules.queue = queue = fifo.SyncFIFOBuffered(
            width=COMMAND.size, depth=QUEUE_DEPTH + 1
        )

        *from_buttons, from_keys = arbiter.i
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

        m.d.comb += [receiver.rx.eq(self.rx), keys.error.eq(receiver.error)]
        wiring.connect(m, receiver.o, keys.i)
        wiring.connect(m, keys.o, from_keys)
        wiring.connect(m, arbiter.o, queue.w_stream)
        wiring.connect(m, queue.r_stream, wiring.flipped(self.o))
        return m
