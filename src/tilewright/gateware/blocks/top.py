"""The whole game, from pins to pins."""

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import stream, wiring

from tilewright.core.errors import require_bool
from tilewright.gateware.blocks.controls import Controls
from tilewright.gateware.blocks.dispatcher import Dispatcher
from tilewright.gateware.blocks.engine import Engine
from tilewright.gateware.blocks.memory_port import MemoryPort
from tilewright.gateware.blocks.payloads import FIELD_BUS, Status
from tilewright.gateware.blocks.pieces import PieceGenerator
from tilewright.gateware.blocks.ports import BUTTONS, PORTS
from tilewright.gateware.blocks.renderer import Renderer
from tilewright.gateware.blocks.text import Scribe
from tilewright.gateware.lib.memories import SRAM_PINS, BlockRam, SramController
from tilewright.gateware.lib.vga import FRAME, VgaTiming
from tilewright.gateware.timing import (
    DEFAULT_BAUD,
    DEFAULT_DEBOUNCE_MS,
    DEFAULT_TICK_MS,
    PIXEL_CLOCK_HZ,
    Timing,
)

# All that changes the picture happens in the lines below it, so a frame is never torn.
PLAYING_LINES = range(FRAME.visible, 516)
WRITING_LINES = range(520, sum(FRAME))


def _join_while(
    m: Module, is_open: Value, source: stream.Interface, sink: stream.Interface
) -> None:
    m.d.comb += [
        sink.payload.eq(source.payload),
        sink.valid.eq(source.valid & is_open),
        source.ready.eq(sink.ready & is_open),
    ]


class Blocks(wiring.Component):
    """The `lab` game on a VGA monitor, with its field in an SRAM, or else in block RAM.

    Its ports are `PORTS`. It draws a pixel a cycle. Buttons, switches and `rx` may be asynchronous.
    """

    def __init__(
        self,
        *,
        clock_hz: int = PIXEL_CLOCK_HZ,
        baud: int = DEFAULT_BAUD,
        debounce_ms: float = DEFAULT_DEBOUNCE_MS,
        tick_ms: float = DEFAULT_TICK_MS,
        has_sram: bool = True,
    ) -> None:
        super().__init__(PORTS)
        self._timing = Timing(
            clock_hz=clock_hz, baud=baud, debounce_ms=debounce_ms, tick_ms=tick_ms
        )
        self._has_sram = require_bool("has_sram", has_sram)

    def _memory(self) -> wiring.Component:
        return SramController(FIELD_BUS) if self._has_sram else BlockRam(FIELD_BUS)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.controls = controls = Controls(self._timing)
        m.submodules.dispatcher = dispatcher = Dispatcher()
        m.submodules.generator = generator = PieceGenerator()
        m.submodules.engine = engine = Engine()
        m.submodules.port = port = MemoryPort()
        m.submodules.memory = memory = self._memory()
        m.submodules.beam = beam = VgaTiming()
        m.submodules.renderer = renderer = Renderer()
        m.submodules.scribe = scribe = Scribe()

        may_play, is_writing = Signal(), Signal()
        for flag, lines in ((may_play, PLAYING_LINES), (is_writing, WRITING_LINES)):
            m.d.sync += flag.eq((beam.y >= lines.start) & (beam.y < lines.stop))
        _join_while(m, ~is_writing, controls.o, dispatcher.i)
        _join_while(m, may_play, dispatcher.o, engine.i)
        wiring.connect(m, dispatcher.seed, generator.seed)
        wiring.connect(m, generator.o, engine.pieces)
        wiring.connect(m, engine.field, port.game)
        wiring.connect(m, renderer.field, port.display)
        wiring.connect(m, port.memory, memory.bus)
        wiring.connect(m, beam, renderer.beam)
        wiring.connect(m, scribe.writing, renderer.writing)

        status = engine.view.status
        m.d.sync += [
            scribe.start.eq(beam.y == WRITING_LINES.start + 1),
            self.led.eq(Cat(status == each for each in Status if each)),
        ]
        m.d.comb += [
            controls.buttons.eq(Cat(getattr(self, name) for name in BUTTONS)),
            controls.switches.eq(self.sw),
            controls.rx.eq(self.rx),
            renderer.view.eq(engine.view),
            scribe.figures.eq(engine.figures),
            scribe.seed.eq(dispatcher.seed.payload),
            Cat(self.vga_b, self.vga_g, self.vga_r).eq(renderer.rgb),
            self.vga_hs_n.eq(renderer.hs_n),
            self.vga_vs_n.eq(renderer.vs_n),
            self.vga_blank_n.eq(renderer.is_visible),
            self.hex_n.eq(scribe.hex_n),
        ]
        for name, member in SRAM_PINS.members.items() if self._has_sram else ():
            outer, inner = getattr(self, f"sram_{name}"), getattr(memory.pins, name)
            m.d.comb += inner.eq(outer) if member.flow == wiring.In else outer.eq(inner)
        return m
