"""Times and rates, as whole clock cycles."""

from dataclasses import dataclass

from tilewright.core.errors import InputError, require_int, require_number

_HIGHEST_CLOCK_HZ = 1_000_000_000
NEXYS3_CLOCK_HZ = 100_000_000
# The standard's is 25.175 MHz, but monitors take this too.
PIXEL_CLOCK_HZ = 25_000_000
DEFAULT_BAUD = 115_200
DEFAULT_DEBOUNCE_MS = 10.0
DEFAULT_TICK_MS = 20.0
_LOWEST_BAUD, _HIGHEST_BAUD = 50, 50_000_000
_FEWEST_CYCLES_A_BIT = 4
# Each end of a line may be this far off before the tenth bit is sampled in the wrong place.
_BAUD_TOLERANCE = 0.025


def cycles_in(name: str, milliseconds: float, clock_hz: int) -> int:
    """At least one."""
    require_int("the clock's rate in Hz", clock_hz, 1, _HIGHEST_CLOCK_HZ)
    return max(1, round(require_number(name, milliseconds, 0, 1000) * clock_hz / 1000))


def require_baud(baud: object) -> int:
    return require_int("baud", baud, _LOWEST_BAUD, _HIGHEST_BAUD)


def cycles_a_bit(clock_hz: int, baud: int) -> int:
    require_int("the clock's rate in Hz", clock_hz, 1, _HIGHEST_CLOCK_HZ)
    exact = clock_hz / require_baud(baud)
    if exact < _FEWEST_CYCLES_A_BIT:
        raise InputError(
            f"for {baud:,} baud the clock must be at least {_FEWEST_CYCLES_A_BIT * baud:,} Hz, "
            f"not {clock_hz:,}"
        )
    if (error := abs(exact / round(exact) - 1)) > _BAUD_TOLERANCE:
        raise InputError(
            f"a clock of {clock_hz:,} Hz must divide to within {_BAUD_TOLERANCE:.1%} of "
            f"{baud:,} baud, not {error:.1%}; {round(exact) * baud:,} Hz would do"
        )
    return round(exact)


@dataclass(frozen=True, kw_only=True)
class Timing:
    """The parameters that a whole design is built with."""

    clock_hz: int
    baud: int = DEFAULT_BAUD
    debounce_ms: float = DEFAULT_DEBOUNCE_MS
    tick_ms: float = DEFAULT_TICK_MS

    def __post_init__(self) -> None:
        cycles_a_bit(self.clock_hz, self.baud)
        cycles_in("the debounce time in ms", self.debounce_ms, self.clock_hz)
        cycles_in("the tick in ms", self.tick_ms, self.clock_hz)
