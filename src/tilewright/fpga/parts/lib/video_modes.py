"""The modes that a monitor knows, and how it tells from two sync signals which one it is given."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ticks = NDArray[np.int64]

FRAME_RATES_HZ = (45, 88)
_LINES_TOLERANCE = 0.04
_MOST_ODD_PIXELS = 32
_JITTER = 1 / 400
_LEAST_REGULAR_SHARE = 0.9


class Sweep(NamedTuple):
    visible: int
    front_porch: int
    sync: int
    back_porch: int

    @property
    def total(self) -> int:
        return sum(self)

    @property
    def start(self) -> int:
        """Where the visible part begins, counted from the start of the sync pulse."""
        return self.sync + self.back_porch


class Mode(NamedTuple):
    line: Sweep
    frame: Sweep
    rate_hz: int


# VESA's and CEA-861's timings.
MODES = tuple(
    Mode(Sweep(*line), Sweep(*frame), rate_hz)
    for line, frame, rate_hz in (
        ((640, 16, 96, 48), (480, 10, 2, 33), 60),
        # As Digilent's manuals give it.
        ((640, 16, 96, 48), (480, 10, 2, 29), 60),
        ((640, 24, 40, 128), (480, 9, 3, 28), 72),
        ((640, 16, 64, 120), (480, 1, 3, 16), 75),
        ((640, 56, 56, 80), (480, 1, 3, 25), 85),
        ((640, 16, 96, 48), (400, 12, 2, 35), 70),
        ((800, 24, 72, 128), (600, 1, 2, 22), 56),
        ((800, 40, 128, 88), (600, 1, 4, 23), 60),
        ((800, 56, 120, 64), (600, 37, 6, 23), 72),
        ((800, 16, 80, 160), (600, 1, 3, 21), 75),
        ((800, 32, 64, 152), (600, 1, 3, 27), 85),
        ((1024, 24, 136, 160), (768, 3, 6, 29), 60),
        ((1024, 24, 136, 144), (768, 3, 6, 29), 70),
        ((1024, 16, 96, 176), (768, 1, 3, 28), 75),
        ((1280, 110, 40, 220), (720, 5, 5, 20), 60),
        ((1280, 72, 128, 200), (800, 3, 6, 22), 60),
        ((1280, 96, 112, 312), (960, 1, 3, 36), 60),
        ((1280, 48, 112, 248), (1024, 1, 3, 38), 60),
        ((1280, 16, 144, 248), (1024, 1, 3, 38), 75),
        ((1366, 70, 143, 213), (768, 3, 3, 24), 60),
        ((1440, 80, 152, 232), (900, 3, 6, 25), 60),
        ((1600, 64, 192, 304), (1200, 1, 3, 46), 60),
        ((1680, 104, 176, 280), (1050, 3, 6, 30), 60),
        ((1920, 88, 44, 148), (1080, 4, 5, 36), 60),
    )
)


class NoLockError(Exception):
    """Syncs that a monitor cannot follow. The message says what is wrong with them."""


class Raster(NamedTuple):
    """One frame's timing, in ticks from the start of its vsync pulse."""

    mode: Mode
    origin: int
    """The start of the hsync pulse of line 0."""
    line_ticks: float
    pixels_a_line: int
    lines: int
    hsync_ticks: int
    vsync_ticks: int


def rate_text(hz: float) -> str:
    unit, size = ("MHz", 1e6) if hz >= 1e6 else ("kHz", 1e3) if hz >= 1e3 else ("Hz", 1)
    return f"{hz / size:.4g} {unit}"


def _pulses(edges: Ticks) -> tuple[Ticks, int]:
    """Returns the starts and the width of the pulses, which are the shorter level of the two."""
    spans = np.diff(edges)
    widths = [int(np.sort(each)[len(each) // 2]) for each in (spans[::2], spans[1::2])]
    first = int(widths[1] < widths[0])
    return edges[first::2], widths[first]


def _nearest_mode(lines: int, hsync_share: float, rate_hz: float) -> Mode | None:
    """Finds the mode that fits best, if any does. A rate of 0 is left out of account."""

    def distance(mode: Mode) -> float:
        return (
            abs(lines / mode.frame.total - 1)
            + abs(hsync_share - mode.line.sync / mode.line.total)
            + (abs(rate_hz / mode.rate_hz - 1) / 2 if rate_hz else 0)
        )

    fitting = (
        mode
        for mode in MODES
        if abs(lines / mode.frame.total - 1) <= _LINES_TOLERANCE
        and lines > mode.frame.visible + mode.frame.sync
    )
    return min(fitting, key=distance, default=None)


def _pixels_a_line(mode: Mode, line_ticks: int, hsync_ticks: int) -> int:
    """Finds a count of pixels that fits both line and pulse. A counter that ends late makes 801."""
    for odd in sorted(range(-_MOST_ODD_PIXELS, _MOST_ODD_PIXELS + 1), key=abs):
        pixel_ticks, rest = divmod(line_ticks, mode.line.total + odd)
        if pixel_ticks and not rest and hsync_ticks % pixel_ticks == 0:
            return mode.line.total + odd
    return mode.line.total


def lock(
    hsync_edges: Ticks, vsync_ticks: int, frame_ticks: int, tick_hz: int, *, checks_rate: bool
) -> Raster:
    rate_hz, pulses = tick_hz / frame_ticks, len(hsync_edges) / 2
    rates = f"hsync is {rate_text(pulses * rate_hz)} and vsync {rate_text(rate_hz)}"
    if pulses < 2:
        raise NoLockError(f"no signal: vsync is {rate_text(rate_hz)}, but hsync has no lines in it")
    starts, hsync_ticks = _pulses(hsync_edges)
    periods = np.diff(starts)
    period = int(np.sort(periods)[len(periods) // 2])
    is_regular = np.abs(periods - period) <= max(1, _JITTER * period)
    lines = round(frame_ticks / period)
    if is_regular.sum() < _LEAST_REGULAR_SHARE * (lines - 1):
        raise NoLockError(f"out of range: the lines are not all of one length; {rates}")
    is_in_range = FRAME_RATES_HZ[0] <= rate_hz <= FRAME_RATES_HZ[1]
    mode = _nearest_mode(lines, hsync_ticks / period, rate_hz * (checks_rate and is_in_range))
    if mode is None:
        raise NoLockError(
            f"out of range: no mode has {lines:,} lines a frame (640x480 has 525); {rates}"
        )
    if checks_rate and not is_in_range:
        pixel_hz = mode.line.total * mode.frame.total * mode.rate_hz
        raise NoLockError(
            f"out of range: {rates}; {mode.line.visible}x{mode.frame.visible} at {mode.rate_hz} Hz "
            f"needs a pixel clock near {pixel_hz / 1e6:.0f} MHz"
        )
    line_ticks, middle = float(periods[is_regular].mean()), int(starts[len(starts) // 2])
    # Line 0 is the one in which vsync begins, or which begins just after it.
    origin = round(middle - line_ticks * int(middle / line_ticks + 15 / 16))
    pixels = _pixels_a_line(mode, period, hsync_ticks)
    return Raster(mode, origin, line_ticks, pixels, lines, hsync_ticks, vsync_ticks)
