"""What came of a testbench. Few set an exit status, so most are judged by what they print."""

import enum
import re
from typing import NamedTuple

from tilewright.core.limited_run import Ending

FINISHED = "tilewright: every process has run to its end"
"""What we make a testbench print where its clock would otherwise run for ever."""
WAVEFORM = "tilewright.vcd"
MOST_OUTPUT = 1 << 20

_COMPLAINT = re.compile(
    r"\b(errors?|fail(s|ed|ures?)?|mismatch(es)?|fatal|wrong|incorrect)\b", re.I
)
# A count of none, a value that is shown, or the heading of a column.
_HARMLESS = re.compile(
    r"\b(0+|no|zero|without)\s+(\w+\s+)?(errors?|fail\w*|mismatch\w*)"
    r"|\b(errors|fail(s|ed|ures)|mismatches)(\s+\w+)?\s*[:=]\s*0+\b"
    r"|\b(error|fail\w*|mismatch)(\s+count)?\s*[:=]\s*0+\s*($|[,;|)/])"
    r"|\berror\s*=\s*[01xz]\b|\bpass\s*/\s*fail\b",
    re.I,
)
_PRAISE = re.compile(r"\b(pass(ed|es)?|success\w*|ok|correct)\b", re.I)
_CHECKS = re.compile(r"\$(error|fatal)\b|\bassert\b", re.I)


class Verdict(enum.StrEnum):
    PASSED = "passed"
    RAN = "ran"
    """It reached its end, and has nothing that could have failed."""
    FAILED = "failed"
    STOPPED = "stopped"
    BROKEN = "broken"
    """It could not be compiled."""


class Outcome(NamedTuple):
    verdict: Verdict
    reason: str
    output: str = ""

    @property
    def is_good(self) -> bool:
        return self.verdict in (Verdict.PASSED, Verdict.RAN)


def _complains(line: str) -> bool:
    return bool(_COMPLAINT.search(_HARMLESS.sub(" ", line)))


def judged(ending: Ending, output: str, source: str) -> Outcome:
    """`output` is in the user's words, and `source` is the testbench's own code."""
    lines = [line for line in output.splitlines() if FINISHED not in line]
    output = "\n".join(lines)
    if complaint := next(filter(_complains, lines), None):
        return Outcome(Verdict.FAILED, f"it says: {complaint.strip()[:200]}", output)
    if ending.passed_limit:
        return Outcome(Verdict.STOPPED, f"it was stopped {ending.passed_limit}", output)
    if ending.status and FINISHED not in ending.output:
        return Outcome(Verdict.FAILED, f"the simulator exited with status {ending.status}", output)
    strings = " ".join(re.findall(r'"[^"\n]*"', source))
    if _CHECKS.search(source) or _COMPLAINT.search(strings) or _PRAISE.search(output):
        return Outcome(Verdict.PASSED, "", output)
    return Outcome(Verdict.RAN, "it checks nothing, so look at its output or its waveforms", output)
