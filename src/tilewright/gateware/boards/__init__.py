"""Real boards: any that has a description, the iCEBreaker, and the base for a user's own class."""

import abc
from collections.abc import Mapping, Sequence

from amaranth import Module, Value
from amaranth.build import Platform
from amaranth.lib import io, wiring

from tilewright.core.errors import InputError

__all__ = ["FpgaBoard"]


class FpgaBoard(abc.ABC):
    """What the class of a board has to say."""

    bitstream_suffix: str = ".bit"
    programmer_options: Sequence[str] = ()
    """What openFPGALoader needs to find the board."""
    has_sram: bool = False

    @abc.abstractmethod
    def platform(self) -> Platform:
        """Makes a new Amaranth platform."""

    @abc.abstractmethod
    def wire(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        """Connects the ports of 2048 to the board's pins. The default clock drives it."""

    def make_pixel_clock(self, m: Module, platform: Platform) -> int:
        """For Blocks: gives `m` a `sync` domain of about 25 MHz, and returns its rate in Hz."""
        raise InputError(f"for Blocks, {type(self).__name__} needs a make_pixel_clock method")

    def wire_blocks(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        """Connects the ports of Blocks to the board's pins."""
        raise InputError(f"for Blocks, {type(self).__name__} needs a wire_blocks method")

    def pin_notes(self, buttons: Sequence[str]) -> Mapping[str, str]:
        """Gives comments for the pin file, by pin. `buttons` are the design's ports for buttons."""
        return {}

    def remarks(self, buttons: Sequence[str]) -> Sequence[str]:
        """Lists what to tell someone who builds for this board."""
        return ()

    @staticmethod
    def read(m: Module, port: io.PortLike) -> Value:
        """Gives the level on a port from `platform.request(..., dir="-")`."""
        m.submodules += (buffer := io.Buffer("i", port))
        return buffer.i

    @staticmethod
    def drive(m: Module, port: io.PortLike, value: Value) -> None:
        m.submodules += (buffer := io.Buffer("o", port))
        m.d.comb += buffer.o.eq(value)
