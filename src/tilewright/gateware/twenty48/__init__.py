"""2048 in gateware."""

from tilewright.gateware.twenty48.ports import PORTS
from tilewright.gateware.twenty48.top import Twenty48

__all__ = ["PORTS", "Twenty48"]
