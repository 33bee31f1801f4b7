"""Runs a VHDL testbench in GHDL."""

import re

from tilewright.core.errors import InputError
from tilewright.core.janitor import Workspace
from tilewright.core.limited_run import Limits, run_within
from tilewright.fpga.project.testbenches import Testbench
from tilewright.fpga.testbenches.verdicts import FINISHED, MOST_OUTPUT, WAVEFORM, Outcome, judged
from tilewright.fpga.vhdl import ghdl
from tilewright.fpga.vhdl.staging import StagedVhdl

# Many a testbench has a clock that runs for ever, and relies on its user to stop it.
_COUNTER = f"""
package tilewright_run is
  procedure arrive(constant of_all : integer);
end;
package body tilewright_run is
  type counter is protected
    impure function next_one return integer;
  end protected;
  type counter is protected body
    variable count : integer := 0;
    impure function next_one return integer is begin count := count + 1; return count; end;
  end protected body;
  shared variable arrived : counter;
  procedure arrive(constant of_all : integer) is
  begin
    if arrived.next_one = of_all then
      wait for 1 us;
      report "{FINISHED}";
      std.env.finish;
    end if;
  end;
end;
"""
_LAST_WAIT = re.compile(r"\bwait\s*;(?=\s*end\s+process\b)", re.I)
_ENDS_ITSELF = re.compile(r"\b(finish|stop)\s*[;(]", re.I)
_OWN_REMARKS = re.compile(r"(?m)^(simulation (finished|stopped) @.*|\S*ghdl\S*:info: .*)\n")


def run_in_ghdl(
    bench: Testbench, space: Workspace, limits: Limits, time_ms: float | None, *, records: bool
) -> Outcome:
    program = ghdl.require_ghdl(f"{bench.name} is in VHDL")
    staged = StagedVhdl(bench.sources, space, program, for_simulation=True)
    source = staged.texts[own := 1 + bench.sources.vhdl.index(bench.path)]
    staged.texts[0] += _COUNTER
    if not _ENDS_ITSELF.search(source):
        arrival = f"work.tilewright_run.arrive({len(_LAST_WAIT.findall(source))}); wait;"
        staged.texts[own] = _LAST_WAIT.sub(arrival, source)
    said = staged.run_until_sound(["-a"], staged.files)
    said += staged.run_until_sound(["-e"], [bench.name])
    if unbound := re.search(r'instance "\w+" of component "(\w+)" is not bound', said):
        raise InputError(
            f"it uses {unbound[1]}, which is not in the project's VHDL, and GHDL runs nothing else"
        )
    options = [bench.name, "--ieee-asserts=disable", *[f"--vcd={WAVEFORM}"] * records]
    options += [f"--stop-time={round(1e6 * time_ms)}ns"] if time_ms else []
    ending = run_within(limits, staged.command(["-r"], options), space, most_output=MOST_OUTPUT)
    return judged(ending, _OWN_REMARKS.sub("", staged.in_users_words(ending.output)), source)
