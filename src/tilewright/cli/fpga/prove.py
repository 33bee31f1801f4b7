"""`tilewright fpga prove`."""

from typing import Annotated

from tilewright.cli import options, output
from tilewright.cli.fpga.options import gateware_named
from tilewright.core.errors import FailedCheckError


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
    from tilewright.app.board.hardware import prove_all

    has_failed = False
    with output.results() as stream:
        for verdict in prove_all(gateware_named(game_name).proofs(), plant_bug, output.note):
            has_failed |= not verdict.proved
            if as_json:
                output.write_json(stream, verdict._asdict())
                continue
            how = f"induction of depth {verdict.depth}, {verdict.seconds:.1f} s"
            lines = [f"{'Proved' if verdict.proved else 'FAILED'}: {verdict.claim} ({how})"]
            lines += [f"  a counterexample breaks this: {fact}" for fact in verdict.broken]
            print(*lines, sep="\n", file=stream, flush=True)
    if has_failed:
        raise FailedCheckError("the gateware is not proved")
