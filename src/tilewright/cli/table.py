"""`tilewright table`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tilewright.app.games.options import RuleOptions
from tilewright.app.games.twenty48 import rules_from
from tilewright.app.views.tables import built_fields, listing_fields, verified_fields
from tilewright.cli import options, output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.options import option
from tilewright.cli.output import json_line
from tilewright.core.errors import InputError
from tilewright.core.machine import require_jobs
from tilewright.render.tables import built_text, estimate_text, listings_text, verified_text
from tilewright.twenty48.endgame import USUAL_CHECKED_BOARDS, USUAL_RAREST
from tilewright.twenty48.endgame.formation import NAMED

if TYPE_CHECKING:
    from tilewright.twenty48.tables import Table

app = typer.Typer(help="Exact tables for small boards and for endgames.", no_args_is_help=True)

TableName = Annotated[
    str, typer.Argument(metavar="NAME-or-FILE", help="As `tilewright table list` shows it.")
]


def _report(table: "Table", start: float, as_json: bool) -> None:
    seconds = time.perf_counter() - start
    print(json_line(built_fields(table, seconds)) if as_json else built_text(table))


@app.command()
@abandoned_on_interrupt()
def build(
    size: Annotated[str | None, option("--size", "WxH", "A whole board, such as 3x3.")] = None,
    formation: Annotated[
        str | None,
        option("--formation", "NAME", f"On 4x4: {', '.join(NAMED)}, or a picture like LLL./LL.."),
    ] = None,
    goal: Annotated[
        int | None, option("--goal", "TILE", "Solve for its chance.  [default: for the score]")
    ] = None,
    then: Annotated[
        str | None,
        option("--then", "NAME", "A table to go on in, with the goal as one more large tile."),
    ] = None,
    rules: Annotated[str | None, option("--rules", "NAME", "classic or lab.")] = None,
    spawn: options.SpawnName = None,
    stop_at: options.StopAt = None,
    out: Annotated[
        Path | None, option("--out", "FILE", "[default: among your tables, in Tilewright's home]")
    ] = None,
    only_estimate: Annotated[
        bool, typer.Option("--estimate", help="Say what it would take, and build nothing.")
    ] = False,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Solve a small board or a formation. The same command goes on with a build that stopped."""
    if size is None and formation is None:
        raise InputError("give a --size, such as 3x3, or a --formation and a --goal")
    game_rules, cores = rules_from(RuleOptions(rules, size, spawn, stop_at)), require_jobs(jobs)

    from tilewright.cli.terminal import progress_bar
    from tilewright.twenty48.tables import build_table, estimate_table

    expected = estimate_table(game_rules, formation=formation, goal=goal, jobs=cores)
    if only_estimate:
        print(json_line(vars(expected)) if as_json else estimate_text(expected))
        return
    output.note(estimate_text(expected))
    start = time.perf_counter()
    with progress_bar("solving", 1) as show:
        table = build_table(
            game_rules,
            formation=formation,
            goal=goal,
            then=then,
            path=out,
            jobs=cores,
            on_progress=show,
        )
    _report(table, start, as_json)


@app.command("list")
def list_(as_json: options.AsJson = False) -> None:
    """Show your tables, and the shipped ones."""
    from tilewright.twenty48.tables import list_tables

    if as_json:
        print(*(json_line(listing_fields(each)) for each in list_tables()), sep="\n")
    else:
        print(listings_text(list_tables()))


@app.command()
@abandoned_on_interrupt()
def verify(
    name: TableName,
    boards: Annotated[
        int, option("--boards", "N", "About how many to work out again.")
    ] = USUAL_CHECKED_BOARDS,
    seed: Annotated[int, option("--seed", "N", "Chooses those boards.")] = 0,
    as_json: options.AsJson = False,
) -> None:
    """Check every checksum, and a sample of values against their successors."""
    from tilewright.cli.terminal import progress_bar
    from tilewright.twenty48.tables import open_table, verify_table

    table = open_table(name)
    with progress_bar("verifying", 1) as show:
        found = verify_table(table, boards=boards, seed=seed, on_progress=show)
    print(
        json_line(verified_fields(table, found)) if as_json else verified_text(name, table, found)
    )


@app.command()
def remove(name: TableName) -> None:
    """Delete a table, finished or not."""
    from tilewright.twenty48.tables import remove_table

    output.note(f"Removed {remove_table(name)}.")


@app.command()
@abandoned_on_interrupt()
def distil(
    name: TableName,
    out: Annotated[Path, option("--out", "FILE", "For the smaller table.")],
    rarest: Annotated[
        float, option("--rarest", "X", "Keep the boards that are met this often a game.")
    ] = USUAL_RAREST,
    as_json: options.AsJson = False,
) -> None:
    """Cut a formation's table down to the boards that good play meets."""
    from tilewright.cli.terminal import progress_bar
    from tilewright.twenty48.tables import distil_table, open_table

    start = time.perf_counter()
    with progress_bar("distilling", 1) as show:
        table = distil_table(open_table(name), out, rarest=rarest, on_progress=show)
    _report(table, start, as_json)
