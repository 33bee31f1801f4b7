"""Buttons, switches, keys and the clock's ticks, as one queue of commands."""

from amaranth import EnableInserter, Module, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.blocks.payloads import COMMAND, Action, Key
from tilewright.gateware.blocks.ports import SWITCH_NAMES
from tilewright.gateware.lib.arbiter import MergingQueue
from tilewright.gateware.lib.debouncer import Debouncer
from tilewright.gateware.lib.delay import previous
from tilewright.gateware.lib.keys import Keyboard
from tilewright.gateware.lib.repeater import Repeater
from tilewright.gateware.lib.timer import Ticker
from tilewright.gateware.timing import Timing, cycles_in

BUTTON_ACTIONS = (Action.ROTATE, Action.RIGHT, Action.DOWN, Action.LEFT, Action.DROP)
# In ticks: until the first repeat, and between the others.
_REPEATS = {
    Action.ROTATE: (16, 12),
    Action.RIGHT: (9, 2),
    Action.DOWN: (6, 2),
    Action.LEFT: (9, 2),
}
# The nine debouncers share one long counter, and count only its samples. Three go to synchronising.
_SAMPLES, _STEADY_SAMPLES = 16, 13


def _command(key: Key, value: int) -> Value:
    return COMMAND.const({"key": key, "value": value})


_KEYS = {
    **{str(digit): _command(Key.DIGIT, digit) for digit in range(10)},
    "\b\x7f": _command(Key.ERASE, 0),
    "wW": _command(Key.PRESS, Action.ROTATE),
    "dD": _command(Key.PRESS, Action.RIGHT),
    "sS": _command(Key.PRESS, Action.DOWN),
    "aA": _command(Key.PRESS, Action.LEFT),
    " ": _command(Key.PRESS, Action.DROP),
    "cC": _command(Key.PRESS, Action.HOLD),
    "pP": _command(Key.EVENT, Action.PAUSE),
    "rR#": _command(Key.EVENT, Action.RESET),
    "\r\n": _command(Key.PRESS, Action.START),
}


class Controls(wiring.Component):
    """Offers on `o` all that happens, in order. A press in the very cycle of a tick goes first."""

    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        super().__init__(
            {
                "buttons": In(len(BUTTON_ACTIONS)),
                "switches": In(len(SWITCH_NAMES)),
                "rx": In(1, init=1),
                "o": Out(stream.Signature(COMMAND)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        timing = self._timing
        m.submodules.ticker = ticker = Ticker(cycles_in("tick_ms", timing.tick_ms, timing.clock_hz))
        debounce_cycles = cycles_in("debounce_ms", timing.debounce_ms, timing.clock_hz)
        m.submodules.sampler = sampler = Ticker(max(1, debounce_cycles // _SAMPLES))
        arrows = [_command(Key.PRESS, action) for action in BUTTON_ACTIONS[:4]]
        m.submodules.keys = keys = Keyboard(timing, COMMAND, _KEYS, arrows)
        count = len(BUTTON_ACTIONS) + len(SWITCH_NAMES) + 2
        m.submodules.queue = queue = MergingQueue(COMMAND, count=count)
        sinks = iter(queue.i)

        def send(presses: stream.Interface, key: Key, action: Action) -> None:
            sink = next(sinks)
            m.d.comb += [sink.payload.eq(_command(key, action)), sink.valid.eq(presses.valid)]
            m.d.comb += presses.ready.eq(sink.ready)

        def send_on(pulse: Value, key: Key, action: Action) -> None:
            event = stream.Signature(0).create(path=(action.name.lower(),))
            m.d.sync += event.valid.eq(pulse | event.valid & ~event.ready)
            send(event, key, action)

        def debounced(name: str, contact: Value) -> Value:
            # It steps once a sample, so to it a sample is a millisecond.
            debouncer = Debouncer(clock_hz=1000, debounce_ms=_STEADY_SAMPLES)
            m.submodules[name] = EnableInserter(sampler.tick)(debouncer)
            m.d.comb += debouncer.i.eq(contact)
            return debouncer.level

        for action, contact in zip(BUTTON_ACTIONS, self.buttons, strict=True):
            level = debounced(f"{action.name.lower()}_button", contact)
            if action in _REPEATS:
                repeater = Repeater(delay=_REPEATS[action][0], period=_REPEATS[action][1])
                m.submodules[f"{action.name.lower()}_repeater"] = repeater
                m.d.comb += [repeater.level.eq(level), repeater.tick.eq(ticker.tick)]
                send(repeater.o, Key.PRESS, action)
            else:
                send_on(level & ~previous(m, level), Key.PRESS, action)

        for name, contact in zip(SWITCH_NAMES, self.switches, strict=True):
            level = debounced(f"{name}_switch", contact)
            send_on(level != previous(m, level), Key.EVENT, Action[name.upper()])

        m.d.comb += keys.rx.eq(self.rx)
        wiring.connect(m, keys.o, next(sinks))
        send_on(ticker.tick, Key.EVENT, Action.TICK)
        wiring.connect(m, queue.o, wiring.flipped(self.o))
        return m
