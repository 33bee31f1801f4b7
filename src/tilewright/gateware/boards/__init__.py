"""Real boards. A file here with a subclass of `FpgaBoard` is a board, by the name of the file."""

from tilewright.gateware.boards._base import FpgaBoard

__all__ = ["FpgaBoard"]
