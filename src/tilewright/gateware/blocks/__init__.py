"""Blocks in gateware."""

from tilewright.gateware.blocks.ports import PORTS
from tilewright.gateware.blocks.top import Blocks

__all__ = ["PORTS", "Blocks"]
