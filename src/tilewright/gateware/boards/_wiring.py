"""Wiring that several boards share."""

import functools
import operator
from collections.abc import Iterable

from amaranth import Module, Signal
from amaranth.build import Platform
from amaranth.lib import data, io, wiring

from tilewright.gateware.boards._base import FpgaBoard
from tilewright.gateware.lib.seven_segment import SEGMENTS
from tilewright.gateware.twenty48.ports import DIGITS


def joined(ports: Iterable[io.PortLike]) -> io.PortLike:
    return functools.reduce(operator.add, ports)


def numbered(platform: Platform, name: str, numbers: Iterable[int]) -> io.PortLike:
    """Several resources of one name as one port, the first lowest."""
    return joined(platform.request(name, number, dir="-") for number in numbers)


def wire_uart(m: Module, platform: Platform, design: wiring.Component) -> None:
    uart = platform.request("uart", dir="-")
    m.d.comb += design.rx.eq(FpgaBoard.read(m, uart.rx))
    FpgaBoard.drive(m, uart.tx, design.tx)


def latched_digits(m: Module, design: wiring.Component) -> data.View:
    """What a multiplexed display would show, held steady and active high."""
    patterns = Signal(data.ArrayLayout(SEGMENTS, DIGITS))
    for pattern, anode_n in zip(patterns, design.an_n, strict=True):
        with m.If(~anode_n):
            m.d.sync += pattern.eq(~design.seg_n)
    return patterns
