"""A board's signals as a value change dump, for GTKWave or Surfer."""

import contextlib
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from vcd import VCDWriter

from tilewright.core.files import explaining_os_errors, replacing
from tilewright.fpga.sim.program import number_of
from tilewright.fpga.sim.simulation import Changes
from tilewright.fpga.virtual.board import VirtualBoard

_UNITS = {10**9: "1 ns", 10**12: "1 ps"}


@contextlib.contextmanager
def recording(
    board: VirtualBoard, names: Sequence[str], path: Path, from_ms: float = 0
) -> Iterator[None]:
    """Records watched signals while the context lasts. A name has its scopes, as `top.vga.x`."""
    tick_hz = board.tick_hz
    # Nanoseconds do for a clock's rising edges, and for ticks that are whole numbers of them.
    units_hz = 10**9 if tick_hz == board.clock_hz or 10**9 % tick_hz == 0 else 10**12
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", write_through=True)
        comment = f"The clock is {board.clock_hz} Hz."
        first = board.ticks_in(from_ms) if from_ms else 0
        start = first * units_hz // tick_hz
        writer = VCDWriter(text, _UNITS[units_hz], comment=comment, init_timestamp=start)
        variables = {}
        for name in names:
            *scope, signal = re.sub(r"\s", "_", name).split(".")
            width = board.simulation.widths[name]
            variables[name] = writer.register_var(scope, signal, "wire", size=width)

        def write(changes: Changes) -> None:
            events: list[tuple[int, str, list[int]]] = []
            for name in variables:
                words = changes.words(name)
                rows = [0, *(1 + np.flatnonzero((words[1:] != words[:-1]).any(axis=1))).tolist()]
                events += zip(rows, [name] * len(rows), words[rows].tolist(), strict=True)
            ticks = changes.times.tolist()
            with explaining_os_errors(path, "write"):
                for row, name, value in sorted(events):
                    time = ticks[row] * units_hz // tick_hz
                    writer.change(variables[name], time, number_of(value))

        def begin() -> None:
            board.on_changes.append(write)
            board.simulation.report_all()

        board.at(first, begin)
        try:
            yield
        finally:
            if write in board.on_changes:
                board.on_changes.remove(write)
        writer.close(max(start, board.now * units_hz // tick_hz))
        text.detach()
