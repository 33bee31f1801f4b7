"""The monitor alone, given whole rasters that are made here pixel by pixel."""

import re

import numpy as np
import pytest

from tests.fpga.parts.benches import bare_bench, pin_log
from tilewright.fpga.parts.monitor import Monitor

# Visible, front porch, sync and back porch, of a line and of a frame.
VGA = (640, 16, 96, 48), (480, 10, 2, 33)


def pattern(width, height):
    y, x = np.mgrid[:height, :width]
    return (x // 3 & 15) << 20 | (y & 15) << 12 | 0xF0


def shown(line, frame, pixel_hz, *, ticks=4, high=(0, 0), picture=None, depths=(4, 4, 4)):
    """After three frames, in batches that begin anywhere."""
    picture = pattern(line[0], frame[0]) if picture is None else picture
    raster = np.zeros((sum(frame), sum(line)), np.int64)
    raster[: picture.shape[0], : picture.shape[1]] = picture
    raster[:, sum(line[:2]) : sum(line[:3])] |= 1 << 24
    raster[sum(frame[:2]) : sum(frame[:3])] |= 1 << 25
    raster = raster.ravel() ^ ((not high[0]) << 24 | (not high[1]) << 25)
    changed = np.flatnonzero(np.diff(raster, prepend=-1))
    widths = dict(zip(("vga_red", "vga_green", "vga_blue"), depths, strict=True))
    monitor = Monitor(bare_bench(round(pixel_hz * ticks), **widths))
    for number in range(3):
        for batch in np.array_split(changed, 3):
            times = (batch + number * len(raster)) * ticks
            monitor.watch(pin_log(times, vga=raster[batch]))
            monitor.bench.now = int(times[-1])
            monitor.poll()
    return monitor


def at_full_scale(picture):
    return picture | picture >> 4


@pytest.mark.parametrize(
    ("line", "frame", "pixel_hz", "options"),
    [
        (*VGA, 25e6, {}),
        (*VGA, 25.175e6, {"high": (1, 1), "ticks": 397_220}),
        (*VGA, 25.2e6, {"high": (1, 0), "ticks": 1}),
        (*VGA, 20e6, {}),
        ((640, 16, 96, 48), (480, 10, 2, 29), 25e6, {}),
        ((640, 16, 96, 49), (480, 10, 2, 34), 25e6, {"ticks": 800}),
        ((640, 19, 95, 46), (480, 33, 2, 10), 25e6, {}),
        ((640, 24, 40, 128), (480, 9, 3, 28), 31.5e6, {}),
        ((640, 16, 64, 120), (480, 1, 3, 16), 31.5e6, {}),
        ((800, 40, 128, 88), (600, 1, 4, 23), 40e6, {"high": (1, 1)}),
        ((800, 56, 120, 64), (600, 37, 6, 23), 50e6, {"high": (1, 1), "ticks": 2}),
        ((1024, 24, 136, 160), (768, 3, 6, 29), 65e6, {}),
        ((1280, 110, 40, 220), (720, 5, 5, 20), 74.25e6, {"high": (1, 1)}),
        ((1280, 48, 112, 248), (1024, 1, 3, 38), 108e6, {"high": (1, 1)}),
    ],
)
def test_it_locks_and_shows_every_pixel(line, frame, pixel_hz, options):
    monitor = shown(line, frame, pixel_hz, **options)
    assert (monitor.frames, monitor.trouble, monitor.frame.has_stray_colour) == (2, "", False)
    assert np.array_equal(monitor.frame.pixels(), at_full_scale(pattern(line[0], frame[0])))


@pytest.mark.parametrize(
    ("line", "frame", "pixel_hz", "place"),
    [
        (*VGA, 25e6, (100, 200)),
        ((640, 16, 96, 48), (480, 10, 2, 29), 25e6, (100, 200)),
        ((800, 56, 120, 64), (600, 37, 6, 23), 50e6, (100, 200)),
        ((640, 13, 96, 51), (480, 10, 2, 33), 25e6, (100, 203)),
    ],
)
def test_a_lone_dot_is_placed_by_the_porches(line, frame, pixel_hz, place):
    picture = np.zeros((101, 201), np.int64)
    picture[100, 200] = 0xF00000
    pixels = shown(line, frame, pixel_hz, picture=picture).frame.pixels()
    assert np.argwhere(pixels).tolist() == [list(place)]


@pytest.mark.parametrize(
    ("depths", "given", "seen"),
    [
        ((3, 3, 2), 0xE0E0C0, 0xFFFFFF),
        ((3, 3, 2), 0x802040, 0x922455),
        ((1, 1, 1), 0x800080, 0xFF00FF),
        ((8, 8, 8), 0x123456, 0x123456),
    ],
)
def test_a_dacs_highest_value_is_full_brightness(depths, given, seen):
    monitor = shown(*VGA, 25e6, picture=np.full((480, 640), given), depths=depths)
    assert np.unique(monitor.frame.pixels()).tolist() == [seen]


def test_colour_in_the_porches_is_noticed():
    monitor = shown(*VGA, 25e6, picture=np.full((525, 800), 0xF0))
    assert (monitor.frame.has_stray_colour, monitor.frame.size) == (True, (640, 480))


@pytest.mark.parametrize(
    ("line", "frame", "pixel_hz", "cause"),
    [
        (*VGA, 100e6, "vsync 238.1 Hz; 640x480 at 60 Hz needs a pixel clock near 25 MHz"),
        (*VGA, 12.5e6, "vsync 29.76 Hz; 640x480 at 60 Hz needs a pixel clock near 25 MHz"),
        (VGA[0], (240, 10, 2, 10), 12.5e6, "no mode has 262 lines"),
        ((640, 16, 0, 144), VGA[1], 25e6, "hsync has no lines"),
        (VGA[0], (480, 10, 0, 35), 25e6, "hsync is 31.2.* kHz, but vsync has not moved"),
        ((640, 16, 0, 144), (480, 10, 0, 35), 25e6, "stand still"),
    ],
)
def test_it_says_why_it_cannot_lock(line, frame, pixel_hz, cause):
    monitor = shown(line, frame, pixel_hz)
    assert (monitor.frame, monitor.frames) == (None, 0)
    assert re.search(cause, monitor.trouble)


def test_it_goes_dark_when_the_syncs_stop():
    monitor = shown(*VGA, 25e6)
    for now in (60_000_000, 120_000_000):
        monitor.bench.now = now
        monitor.poll()
    assert (monitor.frame, "stand still" in monitor.trouble) == (None, True)
