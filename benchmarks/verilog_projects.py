"""Runs Verilog projects beside Verilator, for speed, and beside Icarus, for equality.

Run it as `python -m benchmarks.verilog_projects FOLDER...`.
FOLDER=5 sets the switches to that number, for one that has a reset on a switch.
Each project has its buttons pressed in turn. Both sides log every change on the VGA pins, and take
turns of a few frames, so that a noisy machine slows them alike.
"""

import argparse
import contextlib
import ctypes
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks.verilog_bench import Bench, Setting
from tilewright.core.errors import InputError
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.virtual.build import build
from tilewright.render.text import table_text

FRAMES_A_SECOND, FRAMES_A_TURN = 60, 4
LOG_WORDS = 1 << 24
DRIVER = """
#include "Vbench.h"
static Vbench bench;
static uint32_t last = -1;
static uint64_t now, {dues};
static uint16_t sram[1 << 20];
extern "C" short sram_read(int address, int) {{ return sram[address]; }}
extern "C" void sram_write(int address, int lanes, int word) {{
  sram[address] ^= (sram[address] ^ word) & ((lanes & 1) * 0xff | (lanes >> 1) * 0xff00);
}}
extern "C" long run(uint64_t until, uint32_t buttons, uint32_t switches, uint64_t *log) {{
  long count = 0;
  bench.buttons = buttons, bench.switches = switches;
  while (true) {{
    bench.eval();
    if (bench.vga != last) log[count++] = now, log[count++] = last = bench.vga;
    if ((now = std::min({{{names}}})) > until) break;
    {edges}
  }}
  now = until;
  return count;
}}
"""
VERILATOR = (
    "verilator --cc --exe --build -O3 --x-assign fast --x-initial fast --noassert --no-timing"
    " --unroll-count 4096 --unroll-stmts 1000000"
    " -Wno-fatal -Wno-lint -Wno-style --top-module bench -o bench.so -j 2"
)


def verilated(bench):
    """The function that runs it, or None if Verilator refuses it."""
    clocks = list(enumerate(bench.clocks))
    edge = "if (due{0} == now) due{0} += (bench.clock{0} ^= 1) ? {1} : {2};"
    text = DRIVER.format(
        dues=", ".join(f"due{n} = {clock.first_rise}" for n, clock in clocks),
        names=", ".join(f"due{n}" for n, _ in clocks),
        edges=" ".join(edge.format(n, each.high, each.period - each.high) for n, each in clocks),
    )
    (bench.folder / "driver.cpp").write_text(text)
    options = ["-CFLAGS", "-march=native -fPIC -fvisibility-inlines-hidden"]
    options += ["-CFLAGS", "-fno-semantic-interposition", "-LDFLAGS", "-shared -Wl,-Bsymbolic"]
    options += ["-MAKEFLAGS", "OPT_FAST=-O3 OPT_GLOBAL=-O3"]
    command = [*VERILATOR.split(), *options, *bench.files, "driver.cpp"]
    done = subprocess.run(command, cwd=bench.folder, capture_output=True, text=True, check=False)
    if done.returncode:
        print(next(line for line in done.stderr.splitlines() if "rror" in line), file=sys.stderr)
        return None
    run = ctypes.CDLL(str(bench.folder / "obj_dir" / "bench.so")).run
    run.argtypes = [ctypes.c_uint64, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p]
    return run


def presses(board):
    """A turn for each button, and a rest before each. A reset, if it has one, is first."""
    places = board.button_places
    order = sorted(range(len(places)), key=lambda button: places[button] not in ("reset", "centre"))
    return [buttons for button in order for buttons in (0, 1 << button)]


def distinct(times, values):
    """The last value at each time, where it differs from the one before."""
    is_last = np.append(np.diff(times) != 0, True)
    times, values = times[is_last], values[is_last]
    is_new = np.append(True, np.diff(values) != 0)
    return set(zip(times[is_new].tolist(), values[is_new].tolist(), strict=True))


def build_from_zero(project, folder, *, with_ports):
    """As the other simulators do, this starts each register that has no initial value at 0."""
    with (
        mock.patch("tilewright.fpga.verilog.staging.uninitialised_registers", return_value=()),
        mock.patch(
            "tilewright.fpga.virtual.build_cache.cache_folder", return_value=folder / "zero"
        ),
    ):
        return build(project, None, (), with_ports, lambda message: None)


def race(project, switches, folder):
    """Frames a second for us and for Verilator, and whether the pins did the same."""
    ours = build_from_zero(project, folder, with_ports=False)
    simulation, log = ours.simulation, np.zeros(LOG_WORDS, np.int64)
    peer = verilated(Bench(project, ours, folder))
    seconds, logs, turns = [0, 0], ([], []), [*presses(ours.board), 0]
    simulation.report_all()
    for turn, buttons in enumerate(turns, 1):
        until = turn * FRAMES_A_TURN * simulation.tick_hz // FRAMES_A_SECOND
        for name, value in (("buttons", buttons), ("switches", switches)):
            if name in simulation.inputs:
                simulation[name] = value
        start = time.process_time()
        logs[0].extend((each.times, each.of("vga")) for each in simulation.changes_until(until))
        seconds[0] += (middle := time.process_time()) - start
        if peer:
            count = peer(until, buttons, switches, log.ctypes.data)
            seconds[1] += time.process_time() - middle
            logs[1].append((log[0:count:2].copy(), log[1:count:2].copy()))
    rates = [len(turns) * FRAMES_A_TURN / each if each else None for each in seconds]
    if not peer:
        return *rates, None
    own, other = (distinct(*map(np.concatenate, zip(*each, strict=True))) for each in logs)
    if differing := own ^ other:
        return *rates, f"differs at {min(differing)[0] / simulation.tick_hz:.9f} s"
    return *rates, f"equal in {len(own):,} changes"


def beside_icarus(project, switches, folder, frames):
    ours = build_from_zero(project, folder, with_ports=True)
    until, inputs = frames * ours.simulation.tick_hz // FRAMES_A_SECOND, ours.simulation.inputs
    turns = [*presses(ours.board), 0]
    script = [Setting(1, "switches", switches)]
    script += [Setting(1 + until * n // len(turns), "buttons", b) for n, b in enumerate(turns)]
    try:
        found = Bench(project, ours, folder).compare([s for s in script if s.name in inputs], until)
    except subprocess.CalledProcessError as error:
        print(error.stderr.partition("\n")[0], file=sys.stderr)
        return "refused"
    with_x = f", {found.unknown:,} with an x" if found.unknown else ""
    return found.difference or f"equal in {found.changes:,} changes{with_x}"


def seconds_to_first_frame(path, switches, cache):
    command = [sys.executable, "-m", "tilewright", "fpga", "run", path, "--frames", "1"]
    environment, start = os.environ | {"NUMBA_CACHE_DIR": str(cache)}, time.perf_counter()
    command += ["--switch", f"sw={switches}"] if switches else []
    done = subprocess.run(command, env=environment, capture_output=True, check=False)
    return "no picture" if done.returncode else f"{time.perf_counter() - start:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--icarus-frames", type=int, default=2, help="0 leaves Icarus out")
    options = parser.parse_args()
    rows, ratios = [], []
    for name, _, number in (each.partition("=") for each in options.folders):
        path = Path(name).resolve()
        switches, row = int(number or "0", 0), [path.name]
        with tempfile.TemporaryDirectory() as name, contextlib.chdir(folder := Path(name)):
            try:
                project = find_project([path])
                ours, theirs, verdict = race(project, switches, folder)
            except InputError as error:
                print(f"{row[0]}: {error}")
                continue
            row += [seconds_to_first_frame(path, switches, folder) for _ in range(2)]
            ratios += [ours / theirs] if theirs else []
            row += [f"{ours:.0f}"]
            row += (
                [f"{theirs:.1f}", f"{ratios[-1]:.1f}", verdict] if theirs else ["refused", "", ""]
            )
            frames = options.icarus_frames
            row += [beside_icarus(project, switches, folder, frames) if frames else ""]
        print(*row, sep=" | ", file=sys.stderr)
        rows.append(row)
    heads = [
        "project",
        "first frame, s",
        "cached",
        "frames/s",
        "Verilator",
        "ratio",
        "its VGA pins",
    ]
    print(table_text([[*heads, "Icarus"], *rows]))
    if ratios:
        print(f"Geometric mean of the ratios: {statistics.geometric_mean(ratios):.1f}")


if __name__ == "__main__":
    main()
