"""Turns a design's sources into Yosys's netlist of it."""

import json
import re
from collections.abc import Callable

from tilewright.core.errors import InputError
from tilewright.core.janitor import workspace
from tilewright.fpga.verilog.netlist import (
    SHARED,
    Netlist,
    Place,
    declare_ports_as,
    mark_uninitialised,
    netlist_of,
    undriven_warnings,
)
from tilewright.fpga.verilog.places import place_finder, with_place
from tilewright.fpga.verilog.sources import Sources
from tilewright.fpga.verilog.staging import stage
from tilewright.fpga.verilog.translated import NO_VHDL, Translated
from tilewright.fpga.verilog.yosys import ADVICE, run_yosys

MOST_LOOP_STEPS = 100_000

_BLACK_BOX = """
(* blackbox *)
module tilewright_pll #(parameter integer MULTIPLY = 1, DIVIDE = 1, PHASE = 0, DUTY = 50, HZ = 0)
    (input reference, input enable, output clock);
endmodule
"""
_READ = (
    "read_slang -j1 --allow-use-before-declare --relax-enum-conversions --ignore-assertions "
    f"--unroll-limit {MOST_LOOP_STEPS} --max-constexpr-steps 10000000 --max-parse-depth 10000 "
    "-Wno-index-oob -Wno-range-oob"
)
# With -noscopeinfo, a cell's place would be mixed up with its instance's.
_FLATTEN = "flatten; delete t:$scopeinfo; tribuf; memory_collect"
_KEEP_NAMED = "setattr -set keep 1 w:* w:$* %d t:$mem_v2"
# Registers stay apart: twins may differ in how they power up, or in what else drives them.
_WRITE = f"opt_merge -nomux a:{SHARED} %ci2 t:*dff* %u %n; opt_clean; write_json netlist.json"
_ERROR = re.compile(r"(?m)^(\S+:\d+)?[\d:. ]*ERROR: ?(.*?)(?: \[-.*\])?$")
_IN_PLAIN_WORDS = {
    "unroll limit": f"this loop does not end within {MOST_LOOP_STEPS:,} steps; "
    "its bounds must be constants, and its counter wide enough to pass them",
    "Feature unimplemented": "Yosys cannot turn this into hardware",
    "unsupported language feature": "Yosys cannot turn this into hardware",
    "timing control": "hardware can wait only at the start of an always block",
}


def _failure(log: str, place: Place) -> InputError:
    if (error := _ERROR.search(log)) is None:
        last_words = log.strip().rpartition("\n")[2].strip()[:200]
        advice = f"; {ADVICE}" if "wasm" in log.lower() else ""
        return InputError(f"Yosys failed ({last_words}){advice}")
    message = next((plain for key, plain in _IN_PLAIN_WORDS.items() if key in error[2]), error[2])
    # An error with no place of its own comes after a dump of what it is about.
    dump = re.sub(r"(?im)^.*warning:.*", "", log[: error.start()][-2000:])
    return InputError(with_place(place(error[1] or dump), message))


def elaborate(
    sources: Sources,
    report: Callable[[str], None],
    translated: Translated = NO_VHDL,
    *,
    keeps_unused: bool = False,
) -> Netlist:
    """Repairs the design, and has Yosys flatten it.

    `keeps_unused` keeps the signals that lead to no pin, which someone may want to probe.
    """
    with workspace() as space:
        staged = stage(sources, folder := space.folder, translated)
        (folder / "pll.sv").write_text(_BLACK_BOX)
        read = f"{_READ} --top {sources.top} {staged.source.name} pll.sv"
        script = "; ".join([read, _FLATTEN, *[_KEEP_NAMED] * keeps_unused, _WRITE])
        has_succeeded, log = run_yosys(script, space, report)
        place = place_finder(staged.source.name, staged.text, staged.file_names)
        if not has_succeeded:
            raise _failure(log, place)
        try:
            module = json.loads((folder / "netlist.json").read_bytes())["modules"][sources.top]
        except json.JSONDecodeError:
            raise InputError(f"Yosys's netlist was cut short; is {folder.parent} full?") from None
    mark_uninitialised(module, staged.uninitialised, place)
    declare_ports_as(module, translated.ports)
    warnings = (
        *translated.warnings,
        *undriven_warnings(module, staged.suspects, place),
        *staged.warnings,
    )
    return netlist_of(module, warnings, place, staged.arrays)
