"""Perfect clears, found exactly: the solutions for one queue, and the chance over many."""

from tilewright.blocks.perfect.chances import Chance, chance_of_perfect_clear
from tilewright.blocks.perfect.solutions import perfect_clears

__all__ = ["Chance", "chance_of_perfect_clear", "perfect_clears"]
