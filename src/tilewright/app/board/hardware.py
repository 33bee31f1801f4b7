"""The results of the tools that prepare gateware for a real board: its proofs and its build."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tilewright.core.errors import InputError, one_of, quoted
from tilewright.gateware.flow import prover
from tilewright.gateware.flow.project import Fit, Project


class Verdict(NamedTuple):
    """The outcome of one proof. Its fields are the keys of `fpga prove --json`."""

    claim: str
    proved: bool
    depth: int
    broken: Sequence[str]
    seconds: float


def prove_all(
    known: Mapping[str, Any], planted_bug: str | None, report: Callable[[str], None]
) -> Iterator[Verdict]:
    """Tries each of a game's proofs, or only the one that a planted bug breaks."""
    if planted_bug is not None and planted_bug not in known:
        raise InputError(f"the bug must be {one_of(known)}, not {quoted(planted_bug)}")
    proofs = known.values() if planted_bug is None else [known[planted_bug]]
    report("Proving. This takes up to a minute, or several the first time.")
    for title, claim_about, subject, with_planted_bug in proofs:
        design = subject() if planted_bug is None else with_planted_bug()
        start = time.perf_counter()
        depth, broken = prover.prove(claim_about(design), report)
        yield Verdict(title, not broken, depth, broken, round(time.perf_counter() - start, 3))


def build_json(board: str, project: Project, fit: Fit | None) -> dict[str, object]:
    """Returns a project for a real board, by the keys of `fpga build --json`."""
    return {
        "board": board,
        "folder": str(project.folder),
        "bitstream": str(project.bitstream) if project.has_bitstream else None,
        "clock_hz": project.clock_hz,
        "fit": fit and fit._asdict(),
    }
