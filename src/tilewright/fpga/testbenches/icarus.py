"""Runs a Verilog testbench in Icarus, where it can open only the files in its scratch folder."""

import re
import shutil
import sys
from pathlib import Path

from pyslang.syntax import SyntaxKind as Kind

from tilewright.core.errors import InputError
from tilewright.core.janitor import Workspace
from tilewright.core.limited_run import Limits, run_within
from tilewright.fpga.project.testbenches import Testbench
from tilewright.fpga.sim.yosys.marks import PLL
from tilewright.fpga.testbenches.verdicts import (
    FINISHED,
    MOST_OUTPUT,
    WAVEFORM,
    Outcome,
    Verdict,
    judged,
)
from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.images.staging import stage_images
from tilewright.fpga.verilog.places import place_finder
from tilewright.fpga.verilog.preprocessing.directives import TIMESCALE
from tilewright.fpga.verilog.preprocessing.joining import join
from tilewright.fpga.verilog.repairs import simulation
from tilewright.fpga.verilog.repairs.instances import repair_instances_of
from tilewright.fpga.verilog.strings import decoded_from_source
from tilewright.fpga.verilog.text import parts_of
from tilewright.fpga.verilog.tree.syntax import elements, find, span, text_of, with_deep_stack
from tilewright.fpga.verilog.vendors.primitives import add_models

_SECONDS_TO_COMPILE = 120
_SOURCE = "tilewright.sv"
_INSTALLING = {
    "linux": "sudo apt install iverilog",
    "darwin": "brew install icarus-verilog",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-iverilog, in MSYS2",
}
_FILE_TASK = re.compile(r"\$(fopen[rwa]?|(read|write)mem[bh]|dumpfile)\b")
_DATA_FILE = re.compile(r"[^%\n]*\w\.[A-Za-z]\w{0,4}")
_ANY_FILE_TASK = re.compile(r"\$(fopen|readmem|writemem|dumpfile|sdf|table_model|ivlh|system)\w*")
_PRELUDE = f"""`timescale 1ns/1ps
function automatic [8*255-1:0] tilewright_own(input [8*255-1:0] path);
  integer i;
  begin
    tilewright_own = path;
    for (i = 254; i >= 0; i = i - 1)
      if (path[8*i +: 8] == "/" || path[8*i +: 8] == 8'h5c || path[8*i +: 8] == ":")
        tilewright_own = path & ~({{255{{8'hff}}}} << 8 * i);
  end
endfunction
module {PLL} #(parameter MULTIPLY = 1, DIVIDE = 1, PHASE = 0, DUTY = 50, HZ = 0)
    (input reference, input enable, output reg clock = 0);
  real last = -1, period = HZ ? 1e9 / HZ : 0, due = 0;
  always @(posedge reference) begin
    if (last >= 0 && period == 0) period = ($realtime - last) * DIVIDE / MULTIPLY;
    last = $realtime;
  end
  initial begin
    wait (period > 0) due = $realtime + period * (1 + PHASE / 360000.0);
    forever begin
      #(due - $realtime) clock = enable === 1;
      #(period * DUTY / 100) clock = 0;
      due = due + period;
    end
  end
endmodule
"""


def require_icarus() -> None:
    if not (shutil.which("iverilog") and shutil.which("vvp")):
        command = _INSTALLING.get(sys.platform, "your system's package manager")
        raise InputError(f"a Verilog testbench needs Icarus Verilog on the PATH: run {command}")


def _end_with_the_stimulus(design: Design) -> int:
    """Counts the initial blocks that can end, and has each say so, if there is no $finish."""
    top = design.modules[design.top]
    blocks = [each for each in find(top, Kind.InitialBlock) if each.parent == top]
    finite = [
        each for each in blocks if not re.search(r"\bforever\b|while \( ?1 ?\)", text_of(each))
    ]
    if re.search(r"\$(finish|stop)\b", design.text):
        return 0
    for block in finite:
        design.wrap(block.statement, "begin", "tilewright_run.left = tilewright_run.left - 1; end")
    return len(finite)


def _confine(design: Design) -> None:
    """Leaves only the last part of every file's name, and nothing else that could open a file."""
    for literal in design.find(Kind.StringLiteralExpression):
        if re.search("[$`]", text := design.text[slice(*span(literal))]):
            design.splice(
                *span(literal),
                re.sub(r"\\?([$`])|\\.", lambda m: f"\\{ord(m[1]):03o}" if m[1] else m[0], text),
            )
    design.commit()
    confined = set()
    for name in design.find(Kind.SystemName):
        arguments = getattr(name.parent, "arguments", None)
        if _FILE_TASK.fullmatch(text_of(name)) and arguments and elements(arguments.parameters):
            design.wrap(elements(arguments.parameters)[0], "tilewright_own(", ")")
            confined.add(span(name)[0])
    for found in re.finditer(rf"{_ANY_FILE_TASK.pattern}|`|tilewright_own", design.text):
        if found.start() not in confined:
            raise design.error(found.start(), f"{found[0]}, used in this way, is not allowed")
    design.commit()


def _stage_data(design: Design, bench: Testbench, folder: Path) -> None:
    """Copies each file that a string names. A vendor's image becomes one that $readmemh takes."""
    for literal in design.find(Kind.StringLiteralExpression):
        name = decoded_from_source(design.text[slice(*span(literal))].strip('"'))
        sources = list(filter(None, [design.file_at(span(literal)[0])]))
        if _DATA_FILE.fullmatch(name) and (
            found := bench.sources.references.find(name, sources).path
        ):
            shutil.copyfile(found, folder / parts_of(name)[-1])
    if re.search(r'\.(coe|mif|hex)"', design.text, re.I):
        stage_images(design, bench.sources.references, folder)
        design.commit()


def _staged(bench: Testbench, folder: Path, time_ms: float | None, *, records: bool) -> Design:
    design = Design(*join(bench.sources.code), bench.name)
    simulation.repair_syntax(design)
    design.commit()
    add_models(design)
    repair_instances_of(
        design, {n for n, module in design.modules.items() if design.is_model(module)}
    )
    design.commit()
    _stage_data(design, bench, folder)
    if records:
        for name in design.find(Kind.SystemName):
            if text_of(name).startswith("$dump"):
                design.replace(
                    name.parent if name.parent.kind == Kind.InvocationExpression else name, ""
                )
        design.commit()
    left = _end_with_the_stimulus(design)
    design.commit()
    _confine(design)
    end = f'begin $display("{FINISHED}"); $finish; end'
    lines = [
        f"integer left = {left};",
        f"initial wait (left == 0) #1000 {end}" * bool(left),
        f"initial #{1e6 * time_ms:f} {end}" if time_ms else "",
        f'initial begin $dumpfile("{WAVEFORM}"); $dumpvars(0, {bench.name}); end' * records,
    ]
    scaled = re.sub(rf"/\*{TIMESCALE} ([\w /]+)\*/", r"\n`timescale \1\n", design.text)
    runner = f"`timescale 1ns/1ps\nmodule tilewright_run; {' '.join(lines)} endmodule\n"
    (folder / _SOURCE).write_bytes(f"{scaled}\n{runner}".encode("latin-1", "replace"))
    (folder / "prelude.sv").write_text(_PRELUDE)
    return design


def run_in_icarus(
    bench: Testbench, space: Workspace, limits: Limits, time_ms: float | None, *, records: bool
) -> Outcome:
    design = with_deep_stack(lambda: _staged(bench, space.folder, time_ms, records=records))
    place = place_finder(_SOURCE, (space.folder / _SOURCE).read_text("latin-1"), design.file_names)

    def in_users_words(said: str) -> str:
        return re.sub(rf"(?:\./)?{_SOURCE}:(\d+)", lambda m: place(f"{m[0]}:2") or "a model", said)

    tops = ("-s", bench.name, "-s", "tilewright_run")
    command = (
        "iverilog",
        "-g2012",
        "-gno-specify",
        "-o",
        "tilewright.vvp",
        *tops,
        "prelude.sv",
        _SOURCE,
    )
    if (
        compiled := run_within(limits._replace(seconds=_SECONDS_TO_COMPILE), command, space)
    ).status != 0:
        said = in_users_words(compiled.output).strip() or f"it was stopped {compiled.passed_limit}"
        first = next((line for line in said.splitlines() if "warning" not in line), said)
        return Outcome(Verdict.BROKEN, f"Icarus cannot compile it: {first}", said)
    ending = run_within(limits, ("vvp", "-n", "tilewright.vvp"), space, most_output=MOST_OUTPUT)
    output = re.sub(r"(?m)^VCD info: dumpfile .*\n", "", in_users_words(ending.output))
    return judged(ending, output, design.text)
