"""A VGA monitor. It knows no clock: it finds the picture by measuring the sync pulses."""

import collections
from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np

from tilewright.fpga.parts.lib.bench import Bench
from tilewright.fpga.parts.lib.frame import Colours, Frame, Picture
from tilewright.fpga.parts.lib.part import Part, SignalKind
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.parts.lib.video_modes import NoLockError, Ticks, lock, rate_text
from tilewright.fpga.sim.simulation import Changes

COLOUR_BITS = 24
"""The watched signal `vga` is 0xRRGGBB in so many bits, and then the hsync and vsync pins."""
_COLOURS, _CHANNEL_BITS = ("red", "green", "blue"), 8
_HSYNC, _VSYNC, _RGB = 1 << COLOUR_BITS, 2 << COLOUR_BITS, (1 << COLOUR_BITS) - 1
# It goes dark after half a second without vsync, or ten frames of a slowed clock.
_FEWEST_TICKS_TO_WAIT = 10 * 800 * 525
_MOST_CHANGES_A_FRAME = 6_000_000
# More than this in one batch is no video, and would take long to go through.
_MOST_VSYNC_EDGES = 8
_FEWEST_EDGES_FOR_A_RATE = 100
# A run that is shorter than this says nothing about a missing picture.
_MS_TO_LOCK = 100


class _Stretch(NamedTuple):
    times: Ticks
    colours: Colours
    hsync_edges: Ticks


class Monitor(Part):
    """The monitor. `frame` is the last whole one, and if there is none, `trouble` says why."""

    signals: ClassVar = {
        "vga_red": SignalKind("output", "VGA red", range(1, 13), has_polarity=False),
        "vga_green": SignalKind("output", "VGA green", range(1, 13), has_polarity=False),
        "vga_blue": SignalKind("output", "VGA blue", range(1, 13), has_polarity=False),
        "vga_hsync": SignalKind("output", "VGA's horizontal sync", has_polarity=False),
        "vga_vsync": SignalKind("output", "VGA's vertical sync", has_polarity=False),
    }

    @classmethod
    def read_pins(cls, pins: Pins) -> None:
        circuit, channels = pins.circuit, []
        for levels in reversed([pins.read(f"vga_{colour}") for colour in _COLOURS]):
            # Each colour is at the top of its byte.
            if (width := circuit.width(levels)) < _CHANNEL_BITS:
                channels.append(circuit.const(_CHANNEL_BITS - width, 0))
            channels.append(circuit.slice(levels, max(0, width - _CHANNEL_BITS), width))
        syncs = (pins.read("vga_hsync"), pins.read("vga_vsync"))
        pins.watch("vga", circuit.cat([circuit.cat(channels), *syncs]))

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.frame: Frame | None = None
        self.frames = 0
        self.on_frame: list[Callable[[Frame], None]] = []
        self.why_dark: Callable[[bool], str] | None = None
        """If set, this is told whether a frame has any colour, and may say why it stays dark."""
        self._tick_hz, self._is_ideal = bench.tick_hz, bench.settings.has_ideal_monitor
        widths = (len(bench.description.pins_of(f"vga_{colour}")) for colour in _COLOURS)
        self._depths = tuple(min(_CHANNEL_BITS, width) for width in widths)
        self._unannounced: collections.deque[Frame] = collections.deque()
        self._refusal = ""
        self._state: int | None = None
        self._vsync_edges: list[int] = []
        self._stretches: collections.deque[_Stretch] = collections.deque()
        # Since vsync last moved, or was given up on.
        self._quiet_from = self._now = self._changes = self._hsync_edges = 0

    @property
    def picture(self) -> Picture | None:
        return self.frame.picture if self.frame else None

    @property
    def trouble(self) -> str:
        return "" if self.frame else self._refusal or self._silence()

    def _silence(self) -> str:
        if not self._hsync_edges:
            return "no signal: hsync and vsync stand still; is the design held in reset?"
        if self._hsync_edges < _FEWEST_EDGES_FOR_A_RATE:
            return "no signal: hsync has hardly moved"
        seconds = max(1, self._now - self._quiet_from) / self._tick_hz
        rate = rate_text(self._hsync_edges / 2 / seconds)
        return f"no signal: hsync is {rate}, but vsync has not moved for {1000 * seconds:.3g} ms"

    def watch(self, changes: Changes) -> None:
        times, states = changes.times, changes.of("vga").astype(np.uint32)
        flips = np.empty_like(states)
        np.bitwise_xor(states[1:], states[:-1], out=flips[1:])
        flips[0] = 1 if self._state is None else int(states[0]) ^ self._state
        self._state = int(states[-1])
        at_syncs = np.flatnonzero(flips >= _HSYNC)
        hsync, vsync = (times[at_syncs[flips[at_syncs] & bit != 0]] for bit in (_HSYNC, _VSYNC))
        # The rows in which only other signals changed are dropped, if that is worth its time.
        if 2 * np.count_nonzero(flips) < len(flips):
            kept = np.flatnonzero(flips)
            times, states = times[kept], states[kept]
        if not len(times):
            return
        states &= _RGB
        self._stretches.append(_Stretch(times.copy(), states, hsync))
        self._changes += len(times)
        self._hsync_edges += len(hsync)
        if len(vsync) > _MOST_VSYNC_EDGES:
            self._vsync_edges, vsync = [], vsync[-_MOST_VSYNC_EDGES:]
        for edge in vsync.tolist():
            self._follow_vsync(edge)
            self._quiet_from, self._changes = edge, 0
            self._hsync_edges = int((hsync >= edge).sum())

    def _follow_vsync(self, edge: int) -> None:
        self._vsync_edges = edges = [*self._vsync_edges[-2:], edge]
        while self._stretches[0].times[-1] < edges[0]:
            self._stretches.popleft()
        if len(edges) == 3 and edges[1] - edges[0] <= edges[2] - edges[1]:
            try:
                self._show(*edges)
            except NoLockError as error:
                self.frame, self._refusal = None, str(error)

    def _show(self, start: int, end_of_pulse: int, end: int) -> None:
        times, colours, hsync = map(np.concatenate, zip(*self._stretches, strict=True))
        rows = slice(np.searchsorted(times, start), np.searchsorted(times, end, side="right"))
        times, colours = times[rows], colours[rows]
        times -= start
        hsync = hsync[(hsync >= start) & (hsync < end)] - start
        raster = lock(
            hsync, end_of_pulse - start, end - start, self._tick_hz, checks_rate=not self._is_ideal
        )
        if self.why_dark and (reason := self.why_dark(bool(colours.any()))):
            raise NoLockError(f"dark screen: {reason}")
        frame = last = self.frame
        if frame is None or frame.raster != raster or not frame.has_colours(times, colours):
            frame = Frame(raster, times, colours, self._depths)
            if not self._is_ideal:
                frame.adjust((last if last and last.raster.mode == raster.mode else frame).corner)
        self.frame, self._refusal = frame, ""
        self.frames += 1
        self._unannounced.append(frame)

    def poll(self) -> None:
        """Passes on the new frames, and goes dark if vertical sync has stopped."""
        self._now = now = self.bench.now
        while self._unannounced:
            frame = self._unannounced.popleft()
            for show in self.on_frame:
                show(frame)
        has_waited = now - self._quiet_from > max(self._tick_hz // 2, _FEWEST_TICKS_TO_WAIT)
        if has_waited or self._changes > _MOST_CHANGES_A_FRAME:
            self.frame, self._refusal = None, self._silence()
            self._quiet_from, self._changes, self._hsync_edges = now, 0, 0
            self._vsync_edges = []
            self._stretches.clear()

    def why_no_picture(self) -> str:
        """Explains a wait for frames that was in vain."""
        shown = f"only {self.frames:,} frames" if self.frames else "no picture"
        seconds = self.bench.now / self._tick_hz
        return f"the monitor showed {shown} in {seconds:.3g} s: {self.trouble}"

    def warnings(self) -> list[str]:
        if self.frame:
            stray = self.bench.cycle_at(self.frame.signal.stray_cycles)
            fault = f"Monitor: colour is not 0 in {stray:,} cycles outside the picture."
            return [fault] if stray else []
        has_had_time = self._is_ideal or self.bench.now >= self.bench.ticks_in(_MS_TO_LOCK)
        fault = f"Monitor: {self.trouble}.".replace("?.", "?")
        return [fault] if self.is_wired and has_had_time else []

    def readings(self) -> dict[str, object]:
        if self.frame is None:
            return {"frames": self.frames, "mode": None}
        (width, height), hz = self.frame.size, round(self.frame.rate_hz(self._tick_hz), 2)
        return {"frames": self.frames, "mode": {"width": width, "height": height, "hz": hz}}
