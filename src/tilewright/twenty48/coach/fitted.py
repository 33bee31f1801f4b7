"""What was measured of each shipped network. Two scripts in `benchmarks/` write the file."""

import functools
import math
from dataclasses import dataclass
from pathlib import Path

from tilewright.core.files import JsonFormat
from tilewright.core.shapes import shaped
from tilewright.twenty48.levels.ladder import Level
from tilewright.twenty48.stretches import Risks

FITTED_PATH = Path(__file__).with_name("fitted.json")
FITTED_FORMAT = JsonFormat("tilewright-2048-fitted", version=1, most_bytes=1 << 16)
# The sources of chances that are not rolled out. Those that are go by the name of their `Effort`.
BY_SEARCH, IN_FORMATION = "search", "in formation"
# Errors shrink more slowly than a small chance or a small risk does.
_POWER_OF_CHANCE, _POWER_OF_RISK = 0.65, 0.85


def spread_of(chance: float) -> float:
    return math.pow(chance, _POWER_OF_CHANCE) * math.pow(1 - chance, _POWER_OF_RISK)


@dataclass(frozen=True)
class Calibration:
    """How one source's chances compare with the games of the player that they are for."""

    slope: float
    shift: float
    """These take what bias there is out of the log-odds."""
    error: float
    """Times `spread_of` a chance, this covers 95% of its errors."""
    gap_error: float
    """The same for the gap between two moves that leave the larger tiles in the same cells."""

    def chance_from(self, searched: float) -> float:
        odds = math.exp(self.shift) * math.pow(searched, self.slope)
        return odds / (odds + math.pow(1 - searched, self.slope))


@dataclass(frozen=True)
class Fitted:
    checksum: str
    """That of the network's file."""
    risks: Risks
    calibrations: dict[str, Calibration]
    """By the source of a chance."""


@functools.cache
def fitted_for(width: int, height: int) -> Fitted:
    with FITTED_FORMAT.open(FITTED_PATH) as document:
        return shaped(document[f"{max(width, height)}x{min(width, height)}"], Fitted)


@dataclass(frozen=True)
class FittedLevel:
    checksum: str
    calibration: Calibration


@functools.cache
def fitted_level(level: Level) -> FittedLevel:
    with FITTED_FORMAT.open(FITTED_PATH) as document:
        return shaped(document[f"level {level}"], FittedLevel)
