"""`tilewright fpga prove`."""

import time
from typing import Annotated

from tilewright.cli import options, output
from tilewright.cli.fpga.games import gateware_named
from tilewright.core.errors import FailedCheckError, InputError, one_of, quoted


def prove(
    game_name: options.GameName = "2048",
    plant_bug: Annotated[
        str | None,
        options.option(
            "--plant-bug",
            "NAME",
            "See a proof fail: merge, spawn or ending; for blocks mid-air, stray or bus.",
        ),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Prove by induction that the gateware keeps the rules."""
    from tilewright.gateware.flow import prover

    known = gateware_named(game_name).proofs()
    if plant_bug is not None and plant_bug not in known:
        raise InputError(f"the bug must be {one_of(known)}, not {quoted(plant_bug)}")
    proofs = list(known.values()) if plant_bug is None else [known[plant_bug]]
    output.note("Proving. This takes up to a minute, or several the first time.")
    has_failed = False
    with output.results() as stream:
        for title, claim_about, subject, with_planted_bug in proofs:
            design = subject() if plant_bug is None else with_planted_bug()
            start = time.perf_counter()
            depth, broken_facts = prover.prove(claim_about(design), output.note)
            seconds = round(time.perf_counter() - start, 3)
            has_failed |= bool(broken_facts)
            if as_json:
                verdict = {"claim": title, "proved": not broken_facts, "depth": depth}
                output.write_json(stream, verdict | {"broken": broken_facts, "seconds": seconds})
                continue
            how = f"induction of depth {depth}, {seconds:.1f} s"
            lines = [f"{'FAILED' if broken_facts else 'Proved'}: {title} ({how})"]
            lines += [f"  a counterexample breaks this: {fact}" for fact in broken_facts]
            print(*lines, sep="\n", file=stream, flush=True)
    if has_failed:
        raise FailedCheckError("the gateware is not proved")
