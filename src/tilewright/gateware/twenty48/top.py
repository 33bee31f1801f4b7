"""The whole game, from pins to pins."""

from amaranth import Array, Cat, Module, Signal
from amaranth.lib import wiring

from tilewright.gateware.lib.seven_segment import SevenSegmentDriver, segments_of
from tilewright.gateware.lib.uart import UartTransmitter
from tilewright.gateware.timing import DEFAULT_BAUD, DEFAULT_DEBOUNCE_MS, Timing
from tilewright.gateware.twenty48.controls import Controls
from tilewright.gateware.twenty48.dispatcher import Dispatcher
from tilewright.gateware.twenty48.engine import Engine
from tilewright.gateware.twenty48.payloads import CELL_BITS, WINNING_EXPONENT, Status
from tilewright.gateware.twenty48.ports import BUTTONS, DIGITS, PORTS
from tilewright.gateware.twenty48.screen import ScreenWriter

WORDS = {Status.WAITING: "PLAY", Status.WON: "Good", Status.LOST: "LoSt"}
# What the display can show. A tile's text is at its exponent.
_TEXTS = [*(str(1 << exponent) for exponent in range(WINNING_EXPONENT)), *WORDS.values()]


class Twenty48(wiring.Component):
    """2048 on five buttons, three switches, a serial terminal and a 7-segment display.

    Its ports are `PORTS`. Every input may be asynchronous, and every output comes from a register.
    """

    def __init__(
        self, *, clock_hz: int, baud: int = DEFAULT_BAUD, debounce_ms: float = DEFAULT_DEBOUNCE_MS
    ) -> None:
        super().__init__(PORTS)
        self._timing = Timing(clock_hz=clock_hz, baud=baud, debounce_ms=debounce_ms)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        clock_hz, baud = self._timing.clock_hz, self._timing.baud
        m.submodules.controls = controls = Controls(self._timing)
        m.submodules.dispatcher = dispatcher = Dispatcher()
        m.submodules.engine = engine = Engine()
        m.submodules.screen = screen = ScreenWriter()
        m.submodules.transmitter = transmitter = UartTransmitter(clock_hz=clock_hz, baud=baud)
        m.submodules.display = display = SevenSegmentDriver(
            clock_hz=clock_hz, digits=DIGITS, active_low=True
        )

        wiring.connect(m, controls.o, dispatcher.i)
        wiring.connect(m, dispatcher.o, engine.i)
        wiring.connect(m, engine.o, screen.i)
        wiring.connect(m, screen.o, transmitter.i)

        view = engine.o.payload
        settings = view.setup.settings
        text_number = Signal(CELL_BITS, init=_TEXTS.index(WORDS[Status.WAITING]))
        with m.If(engine.o.valid):
            m.d.sync += text_number.eq(view.tally.highest)
            for status, word in WORDS.items():
                with m.If(view.status == status):
                    m.d.sync += text_number.eq(_TEXTS.index(word))
            m.d.sync += self.led.eq(
                Cat(settings, view.status == Status.WON, view.status == Status.LOST)
            )

        m.d.comb += [
            controls.buttons.eq(Cat(getattr(self, name) for name in BUTTONS)),
            controls.rx.eq(self.rx),
            dispatcher.switches.eq(self.sw),
            screen.draft.eq(dispatcher.draft),
            self.tx.eq(transmitter.tx),
            display.patterns.eq(Array(map(segments_of, _TEXTS))[text_number]),
            self.seg_n.eq(display.segments),
            self.an_n.eq(display.select),
        ]
        return m
