"""`tilewright table`."""

import time
from pathlib import Path

import typer

from tilewright.app.games.twenty48 import Twenty48
from tilewright.app.options import Options, option
from tilewright.app.views.tables import built_fields, listing_fields, verified_fields
from tilewright.cli import output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.parsing import takes
from tilewright.core.errors import InputError
from tilewright.render.tables import built_text, estimate_text, listings_text, verified_text
from tilewright.twenty48.endgame import USUAL_CHECKED_BOARDS, USUAL_RAREST
from tilewright.twenty48.endgame.named_formations import NAMED

app = typer.Typer(help="Build and manage tables of perfect play in 2048.", no_args_is_help=True)

_TABLE = option("TABLE", "TABLE is a file, or a name that `tilewright table list` shows.", ...)


@app.command()
@abandoned_on_interrupt()
@takes(
    "spawn stop_at jobs as_json",
    size=option("--size WxH", "Solve the whole game on a board of this size, such as 3x3."),
    rules=option("--rules NAME", "Solve it for the rules classic or lab.  [default: classic]"),
    out=option("--out FILE", "Save the table in this file.  [default: among your own tables]"),
)
def build(
    options: Options,
    formation: str | None = option(
        "--formation NAME",
        "Solve the 4x4 endgame in which the large tiles keep this formation: "
        f"{', '.join(NAMED)}, or a picture such as 'LLL./LL..'.",
    ),
    goal: int | None = option("--goal TILE", "Solve for this tile's chance, not for the score."),
    then: str | None = option(
        "--then TABLE", "Go on in this table, with the goal as one more large tile."
    ),
    estimate: bool = option("--estimate", "Only say what time and space it would take.", False),
) -> None:
    """Solve a small board or an endgame exactly.

    If a build was stopped, the same command goes on with it.
    """
    if options.size is None and formation is None:
        raise InputError("give a --size, such as 3x3, or a --formation and a --goal")
    rules, jobs = Twenty48.rules_from(options), options.cores

    from tilewright.twenty48.tables import build_table, estimate_table

    expected = estimate_table(rules, formation=formation, goal=goal, jobs=jobs)
    if estimate:
        output.report(options.as_json, vars(expected), estimate_text(expected))
        return
    output.note(estimate_text(expected))
    start, out = time.perf_counter(), options.out
    with output.progress_bar("solving", 1) as show:
        table = build_table(
            rules, formation=formation, goal=goal, then=then, path=out, jobs=jobs, on_progress=show
        )
    output.report(
        options.as_json, built_fields(table, time.perf_counter() - start), built_text(table)
    )


@app.command("list")
@takes("as_json")
def list_(options: Options) -> None:
    """List your tables, and those that come with Tilewright."""
    from tilewright.twenty48.tables import list_tables

    if options.as_json:
        for listing in list_tables():
            output.show_json(listing_fields(listing))
    else:
        output.show(listings_text(list_tables()))


@app.command()
@abandoned_on_interrupt()
@takes("as_json")
def verify(
    options: Options,
    name: str = _TABLE,
    boards: int = option("--boards N", "Check about this many values.", USUAL_CHECKED_BOARDS),
    seed: int = option("--seed N", "Choose the values to check by this seed.", 0),
) -> None:
    """Check that a table is undamaged and correct.

    It tests every checksum, and works out a sample of the values again from those that follow.
    """
    from tilewright.twenty48.tables import open_table, verify_table

    table = open_table(name)
    with output.progress_bar("verifying", 1) as show:
        found = verify_table(table, boards=boards, seed=seed, on_progress=show)
    output.report(options.as_json, verified_fields(table, found), verified_text(name, table, found))


@app.command()
@takes()
def remove(name: str = _TABLE) -> None:
    """Delete a table, whether or not it is finished."""
    from tilewright.twenty48.tables import remove_table

    output.note(f"Removed {remove_table(name)}.")


@app.command()
@abandoned_on_interrupt()
@takes("as_json")
def distil(
    options: Options,
    name: str = _TABLE,
    out: Path = option("--out FILE", "Save the smaller table in this file.", ...),
    rarest: float = option(
        "--rarest X", "Keep a board if a game meets it X times on average, or more.", USUAL_RAREST
    ),
) -> None:
    """Cut an endgame's table down to the boards that good play meets."""
    from tilewright.twenty48.tables import distil_table, open_table

    start = time.perf_counter()
    with output.progress_bar("distilling", 1) as show:
        table = distil_table(open_table(name), out, rarest=rarest, on_progress=show)
    output.report(
        options.as_json, built_fields(table, time.perf_counter() - start), built_text(table)
    )
