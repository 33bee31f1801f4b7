"""Designs and boards such as students write, the wrong ones too."""

from amaranth import Cat, ClockDomain, Elaboratable, Module, Mux, ResetSignal, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from tilewright.fpga.boards.catalogue import load_board
from tilewright.gateware import blocks
from tilewright.gateware.boards._described import DescribedBoard
from tilewright.gateware.lib import UartReceiver, UartTransmitter, segments_of
from tilewright.gateware.twenty48 import PORTS, Twenty48


class Echo(wiring.Component):
    def __init__(self, *, clock_hz, baud):
        super().__init__(PORTS)
        self._line = {"clock_hz": clock_hz, "baud": baud}

    def elaborate(self, platform):
        m = Module()
        m.submodules.receiver = receiver = UartReceiver(**self._line)
        m.submodules.transmitter = transmitter = UartTransmitter(**self._line)
        wiring.connect(m, receiver.o, transmitter.i)
        m.d.comb += [receiver.rx.eq(self.rx), self.tx.eq(transmitter.tx)]
        m.d.comb += self.led.eq(Cat(self.btn_left, self.sw))
        return m


class FixedClock(Echo):
    def __init__(self):
        super().__init__(clock_hz=100_000_000, baud=115_200)


class TooSlow(Twenty48):
    def __init__(self, clock_hz):
        super().__init__(clock_hz=clock_hz, baud=57_600)


class Undebounced(Elaboratable):
    """It has few of the ports, no signature and no debouncer."""

    def __init__(self, clock_hz):
        self.btn_up, self.led = Signal(), Signal(8)
        self.seg_n, self.an_n = Signal(8, init=~segments_of("7") & 255), Signal(4, init=0b1110)

    def elaborate(self, platform):
        m = Module()
        m.d.sync += (before := Signal()).eq(self.btn_up)
        m.d.sync += self.led.eq(self.led + (self.btn_up & ~before))
        return m


class Misspelt(wiring.Component):
    leds: Out(8)


class Backwards(wiring.Component):
    tx: In(1)


class Narrow(wiring.Component):
    led: Out(4)


class Loop(wiring.Component):
    led: Out(8)

    def elaborate(self, platform):
        m = Module()
        m.d.comb += self.led.eq(self.led + 1)
        return m


class Slip(wiring.Component):
    led: Out(8)

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self.led == 1
        return m


class Wires(wiring.Component):
    sw: In(8)
    led: Out(8)

    def elaborate(self, platform):
        m = Module()
        m.d.comb += self.led.eq(self.sw)
        return m


class OwnClock(Wires):
    def elaborate(self, platform):
        m = super().elaborate(platform)
        m.domains.sync = ClockDomain()
        return m


class DrivesReset(Wires):
    def elaborate(self, platform):
        m = super().elaborate(platform)
        m.d.comb += ResetSignal().eq(self.sw[0])
        return m


class AsksPlatform(Wires):
    def elaborate(self, platform):
        return platform.request("led")


class MyBoard(DescribedBoard):
    def __init__(self):
        super().__init__(load_board("nexys3"))
        self.programmer_options = ("--board", "mine")


class Bars(wiring.Component):
    """A test picture for the board of Blocks, with the timing that it is told."""

    def __init__(
        self,
        cycles_a_pixel=1,
        front_porch=16,
        lines=525,
        is_inverted=False,
        fights=False,
        blanks=False,
        reset_cycles=0,
    ):
        super().__init__(blocks.PORTS)
        self.settings = cycles_a_pixel, 640 + front_porch, lines, is_inverted, fights
        self.blanks, self.reset_cycles = blanks, reset_cycles

    def elaborate(self, platform):
        m = Module()
        cycles_a_pixel, sync, lines, is_inverted, fights = self.settings
        phase, x, y = Signal(2), Signal(10), Signal(10)
        m.d.sync += phase.eq(phase + 1)
        with m.If(phase == cycles_a_pixel - 1):
            m.d.sync += [phase.eq(0), x.eq(x + 1)]
            with m.If(x == 799):
                m.d.sync += [x.eq(0), y.eq(Mux(y == lines - 1, 0, y + 1))]
        with m.If((waited := Signal(32)) < self.reset_cycles):
            m.d.sync += [waited.eq(waited + 1), x.eq(0)]
        with m.If((x < 640) & (y < 480)):
            m.d.comb += [self.vga_r.eq(8), self.vga_g.eq(y), self.vga_b.eq(x)]
        m.d.comb += [
            self.vga_hs_n.eq(((x < sync) | (x >= sync + 96)) ^ is_inverted),
            self.vga_vs_n.eq(~y.matches(490, 491)),
        ]
        if self.blanks:
            m.d.comb += self.vga_blank_n.eq(x >= 100)
        if fights:
            m.d.comb += [self.sram_ce_n.eq(0), self.sram_lb_n.eq(0), self.sram_oe_n.eq(0)]
            m.d.comb += self.sram_dq_oe.eq((x == 5) & (y == 0))
        return m


def slow_to_start():
    return Bars(reset_cycles=1 << 22)


def never_starts():
    return Bars(reset_cycles=1 << 31)
