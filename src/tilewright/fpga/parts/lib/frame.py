"""One frame on a monitor. It is kept as changes of colour, and drawn only if someone looks."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.fpga.parts.lib.video_modes import Raster, Ticks

Colours = NDArray[np.uint32]
Picture = NDArray[np.uint16]
"""Rows of pixels, each 0xRGB."""

# A colour that comes up to half a pixel late still belongs to that pixel.
_ROUNDING = 0.4


class Measurements(NamedTuple):
    """What the monitor measured in one frame, in ticks."""

    line_cycles: int
    hsync_cycles: int
    lines: int
    vsync_cycles: int
    stray_cycles: int
    """The ticks with colour outside the picture, from which a real monitor takes its black."""


def _nearest_start(start: int, size: int, lit: range) -> int:
    """Moves a window no further than it takes to hold all that is lit, or as much as it can."""
    lowest, highest = sorted((lit.start, lit.stop - size))
    return min(max(start, lowest), highest) if lit else start


def _at_full_scale(colours: Colours, depths: tuple[int, ...]) -> Colours:
    """Repeats each colour's bits to fill their byte, so that its highest value is full bright."""
    for shift in range(1, 8):
        mask = sum(
            (0xFF << shift & 0xFF) << place
            for depth, place in zip(depths, (16, 8, 0), strict=True)
            if shift in (depth, 2 * depth, 4 * depth)
        )
        if mask:
            colours = colours | (colours & np.uint32(mask)) >> np.uint32(shift)
    return colours


class Frame:
    """A frame, as the `colours` that begin at `times`. The last of those only ends the frame.

    A colour is 0xRRGGBB, with `depths` bits at the top of each byte.
    """

    def __init__(
        self, raster: Raster, times: Ticks, colours: Colours, depths: tuple[int, ...]
    ) -> None:
        self.raster, self._times, self._colours, self._depths = raster, times, colours, depths
        self.size = raster.mode.line.visible, raster.mode.frame.visible
        self.corner = raster.mode.line.start, raster.mode.frame.start
        """The pixel and the line at which the picture begins."""
        self._lit = self._lit_pixels_and_lines()

    def rate_hz(self, tick_hz: int) -> float:
        return tick_hz / int(self._times[-1])

    def has_colours(self, times: Ticks, colours: Colours) -> bool:
        return np.array_equal(colours, self._colours) and np.array_equal(times, self._times)

    def _places(self, ticks: Ticks, start: float = 0) -> NDArray[np.int64]:
        """Returns how many pixels after the tick `start` each tick comes."""
        scale = self.raster.pixels_a_line / self.raster.line_ticks
        places = ticks * scale
        places += _ROUNDING - start * scale
        return places.astype(np.int64)

    def _lit_pixels_and_lines(self) -> tuple[range, range]:
        raster, is_lit = self.raster, np.concatenate([[False], self._colours[:-1] != 0, [False]])
        edges = self._times[np.flatnonzero(is_lit[1:] != is_lit[:-1])]
        starts = (raster.origin + raster.line_ticks * np.arange(raster.lines + 2)).astype(np.int64)
        before = np.searchsorted(edges, starts, side="right")
        if (before & 1).any():
            return range(raster.pixels_a_line), range(raster.lines)
        if not len(lines := np.flatnonzero(np.diff(before))):
            return range(0), range(0)
        left = self._places(edges[before[lines]] - starts[lines]).min()
        right = self._places(edges[before[lines + 1] - 1] - starts[lines]).max()
        return range(left, right), range(lines[0], lines[-1] + 1)

    def adjust(self, corner: tuple[int, int]) -> None:
        """Moves the picture onto the screen from `corner`, as a monitor's Auto button does."""
        left, top = map(_nearest_start, corner, self.size, self._lit)
        self.corner = min(left, self.raster.pixels_a_line - self.size[0]), top

    @property
    def has_stray_colour(self) -> bool:
        sides = zip(self._lit, self.corner, self.size, strict=True)
        return any(lit and not at <= lit.start <= lit.stop <= at + size for lit, at, size in sides)

    def _drawn(self, colours: NDArray[np.generic]) -> NDArray[np.generic]:
        raster, (left, top), (width, height) = self.raster, self.corner, self.size
        places = self._places(self._times, raster.origin + top * raster.line_ticks)
        np.clip(places, 0, end := height * raster.pixels_a_line, out=places)
        places[0], places[-1] = 0, end
        return np.repeat(colours[:-1], np.diff(places)).reshape(height, -1)[:, left : left + width]

    def pixels(self) -> Colours:
        """Returns rows of pixels, each 0xRRGGBB as the eye gets it."""
        return self._drawn(_at_full_scale(self._colours, self._depths)).view(np.uint32)

    @functools.cached_property
    def picture(self) -> Picture:
        colours = self._colours
        short = colours >> 12 & 0xF00 | colours >> 8 & 0xF0 | colours >> 4 & 0xF
        return self._drawn(short.astype(np.uint16)).view(np.uint16)

    @functools.cached_property
    def signal(self) -> Measurements:
        raster, stray = self.raster, 0
        if self.has_stray_colour:
            lit = int(np.diff(self._times) @ (self._colours[:-1] != 0))
            pixel_ticks = raster.line_ticks / raster.pixels_a_line
            stray = lit - round(np.count_nonzero(self._drawn(self._colours)) * pixel_ticks)
        line_ticks = round(raster.line_ticks)
        return Measurements(line_ticks, raster.hsync_ticks, raster.lines, raster.vsync_ticks, stray)
