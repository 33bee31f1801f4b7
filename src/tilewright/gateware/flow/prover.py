"""Proofs by induction, on Yosys's own SAT solver."""

import re
from typing import NamedTuple

from amaranth import Cat, Signal
from amaranth.back import rtlil

from tilewright.core.errors import FailedCheckError
from tilewright.core.janitor import workspace
from tilewright.gateware.flow import tools
from tilewright.gateware.lib.claims import Claim

_LONGEST_INDUCTION = 9
_SCRIPT = (
    "read_rtlil claim.il; hierarchy -top top; proc -norom; flatten; memory; opt -keepdc; wreduce; "
    f"opt_clean; sat -tempinduct -maxsteps {_LONGEST_INDUCTION} -prove all_hold 1 -show facts"
)


class Verdict(NamedTuple):
    depth: int
    """The cycles for which the facts were assumed, to show that they hold in the next."""
    broken_facts: list[str]
    """The facts that fail in the counterexample. There are none if the claim is proved."""


def _rtlil_of(claim: Claim) -> str:
    top = claim.module
    facts = Signal(len(claim.facts))
    all_hold = Signal()
    top.d.comb += [facts.eq(Cat(f.bool() for f in claim.facts.values())), all_hold.eq(facts.all())]
    return str(rtlil.convert(top, ports=[*claim.inputs, facts, all_hold], emit_src=False))


def prove(claim: Claim, report: tools.Report) -> Verdict:
    source = _rtlil_of(claim)
    yosys = tools.open_tool("yosys")
    with workspace() as space:
        folder = space.folder
        (folder / "claim.il").write_bytes(source.encode())
        if not tools.run([yosys, "-q", "-l", "sat.log", "-p", _SCRIPT], folder, report):
            raise FailedCheckError("Yosys failed before it came to a verdict")
        log = (folder / "sat.log").read_text(encoding="utf-8")
    depth = int(re.findall(r"Trying induction with length (\d+)", log)[-1])
    if "Induction step proven: SUCCESS!" in log:
        return Verdict(depth, [])
    *_, bits = re.findall(r"\\facts .* ([01]+)$", log, re.MULTILINE)
    broken = [fact for fact, bit in zip(claim.facts, bits[::-1], strict=True) if bit == "0"]
    if not broken:
        raise FailedCheckError("Yosys gave neither a proof nor a counterexample")
    return Verdict(depth, broken)
