"""N-tuple networks: their shape, their training, and their files."""

from pathlib import Path

from tilewright.core.player import Analysis
from tilewright.twenty48.rules import Move

SHIPPED_WEIGHTS = Path(__file__).with_name("shipped.safetensors")


class ExpectedScores(Analysis[Move]):
    """A network's answer: each value is the points still to come, the move's own included."""
