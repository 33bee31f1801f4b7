"""What `fpga.vhdl` hands to this package."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Translated(NamedTuple):
    """The Verilog that a design's VHDL has become."""

    text: str = ""
    files: Sequence[Path] = ()
    """Those that the marks in the text refer to."""
    warnings: Sequence[str] = ()
    ports: Mapping[str, tuple[str, tuple[int, ...]]] = {}
    """For each port of a VHDL top, in lower case: its spelling, and any known indices."""


NO_VHDL = Translated()
