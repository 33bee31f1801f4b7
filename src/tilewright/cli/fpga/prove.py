"""`tilewright fpga prove`."""

import time
from typing import Annotated

from tilewright.cli import options, output
from tilewright.cli.fpga.options import GameName, check_game
from tilewright.core.errors import FailedCheckError, InputError, one_of, quoted


def prove(
    game_name: GameName = "2048",
    plant_bug: Annotated[
        str | None,
        options.option("--plant-bug", "NAME", "merge, spawn or ending: see a proof fail on it."),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Prove by induction that the gateware keeps the rules."""
    from tilewright.gateware.flow import prover
    from tilewright.gateware.twenty48.claims import PROOFS
    from tilewright.gateware.twenty48.engine import Engine

    check_game(game_name)
    if plant_bug is not None and plant_bug not in PROOFS:
        raise InputError(f"the bug must be {one_of(PROOFS)}, not {quoted(plant_bug)}")
    proofs = list(PROOFS.values()) if plant_bug is None else [PROOFS[plant_bug]]
    output.note("Proving. This takes up to a minute, or several the first time.")
    has_failed = False
    with output.results() as stream:
        for title, claim_about, with_planted_bug in proofs:
            engine = Engine() if plant_bug is None else with_planted_bug()
            start = time.perf_counter()
            depth, broken_facts = prover.prove(claim_about(engine), output.note)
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
