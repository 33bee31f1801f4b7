"""`tilewright fpga prove`."""

from tilewright.app.options import option
from tilewright.cli import output
from tilewright.cli.fpga.options import BoardOptions
from tilewright.cli.parsing import takes
from tilewright.core.errors import FailedCheckError


@takes("game as_json")
def prove(
    options: BoardOptions,
    plant_bug: str | None = option(
        "--plant-bug NAME",
        "Plant a bug, to see a proof fail. 2048 has merge, spawn and ending, "
        "and Blocks has mid-air, stray and bus.",
    ),
) -> None:
    """Prove by induction that a game's circuit keeps the rules."""
    from tilewright.app.board.hardware import prove_all

    has_failed = False
    for verdict in prove_all(options.gateware.proofs(), plant_bug, output.note):
        has_failed |= not verdict.proved
        how = f"induction of depth {verdict.depth}, {verdict.seconds:.1f} s"
        lines = [f"{'Proved' if verdict.proved else 'FAILED'}: {verdict.claim} ({how})"]
        lines += [f"  a counterexample breaks this: {fact}" for fact in verdict.broken]
        output.report(options.as_json, verdict._asdict(), *lines)
    if has_failed:
        raise FailedCheckError("the gateware is not proved")
