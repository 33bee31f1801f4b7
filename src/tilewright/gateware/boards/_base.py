"""What a board's file has to say."""

import abc
from collections.abc import Sequence

from amaranth import Module, Value
from amaranth.build import Platform
from amaranth.lib import io, wiring


class FpgaBoard(abc.ABC):
    bitstream_suffix: str = ".bit"
    programmer_options: Sequence[str] = ()
    """What openFPGALoader needs to find the board."""

    @abc.abstractmethod
    def platform(self) -> Platform:
        """A new Amaranth platform. The design runs on its default clock."""

    @abc.abstractmethod
    def wire(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        """Connects the design's ports to the board's pins."""

    @staticmethod
    def read(m: Module, port: io.PortLike) -> Value:
        """The level on a port from `platform.request(..., dir="-")`."""
        m.submodules += (buffer := io.Buffer("i", port))
        return buffer.i

    @staticmethod
    def drive(m: Module, port: io.PortLike, value: Value) -> None:
        m.submodules += (buffer := io.Buffer("o", port))
        m.d.comb += buffer.o.eq(value)
