"""Commands as actions for the engine. This is where a game gets its seed."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.blocks.payloads import COMMAND, Action, Key
from tilewright.gateware.lib.decimal import with_digit
from tilewright.gateware.lib.generator import WORD_BITS


class Dispatcher(wiring.Component):
    """Offers on `o` the action of each command on `i`.

    After a reset it waits for a press, and turns that into a start. The `seed` is the digits that
    were typed meanwhile, or else the cycle of the press. It goes out just as the start does.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "i": In(stream.Signature(COMMAND)),
                "o": Out(stream.Signature(Action)),
                "seed": Out(stream.Signature(WORD_BITS)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        seed, key, value = self.seed.payload, Signal(Key), self.o.payload
        is_waiting, is_typed = Signal(init=1), Signal()
        m.submodules.stopwatch = stopwatch = Module()
        cycle, moment = Signal(WORD_BITS), Signal(WORD_BITS)
        stopwatch.d.sync += cycle.eq(cycle + 1)
        with stopwatch.If(self.i.valid):
            stopwatch.d.sync += moment.eq(cycle)
        longer_seed = Signal(WORD_BITS + 4)
        m.d.sync += longer_seed.eq(with_digit(seed, value))

        with m.FSM() as fsm:
            with m.State("take"):
                m.d.comb += self.i.ready.eq(1)
                with m.If(self.i.valid):
                    m.d.sync += [key.eq(self.i.payload.key), value.eq(self.i.payload.value)]
                    m.next = "interpret"

            with m.State("interpret"):
                m.next = "take"
                with m.If((key == Key.EVENT) & (value == Action.RESET)):
                    m.d.sync += is_waiting.eq(1)
                    m.next = "erase"
                with m.Elif(~is_waiting), m.If(key.matches(Key.PRESS, Key.EVENT)):
                    m.next = "offer"
                with m.Elif(key == Key.PRESS):
                    m.next = "start"
                with m.Elif(key == Key.DIGIT):
                    m.next = "append_digit"
                with m.Elif(key == Key.ERASE):
                    m.d.sync += value.eq(Action.RESET)
                    m.next = "erase"

            with m.State("append_digit"):
                with m.If(longer_seed[WORD_BITS:] == 0):
                    m.d.sync += [seed.eq(longer_seed), is_typed.eq(1)]
                m.next = "take"

            with m.State("erase"):
                m.d.sync += is_typed.eq(0)
                m.next = "offer"

            with m.State("start"):
                with m.If(~is_typed):
                    m.d.sync += seed.eq(moment)
                m.d.sync += [value.eq(Action.START), is_waiting.eq(0)]
                m.next = "seed"

            with m.State("seed"):
                m.d.comb += self.seed.valid.eq(1)
                m.next = "offer"

            with m.State("offer"):
                m.d.comb += self.o.valid.eq(1)
                with m.If(self.o.ready):
                    m.next = "take"

        # Last, and outside the state machine, a clearing maps to the flip-flops' own reset.
        with m.If(fsm.ongoing("erase")):
            m.d.sync += seed.eq(0)
        return m
