"""`tilewright table`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tilewright.cli import options, output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.options import option
from tilewright.core.errors import InputError
from tilewright.render.text import chance_text, compact, table_text
from tilewright.twenty48.endgame import USUAL_CHECKED_BOARDS, USUAL_RAREST
from tilewright.twenty48.endgame.formation import NAMED

if TYPE_CHECKING:
    from tilewright.twenty48.endgame.estimate import Estimate
    from tilewright.twenty48.endgame.library import Listing
    from tilewright.twenty48.tables import Table

app = typer.Typer(help="Exact tables for small boards and for endgames.", no_args_is_help=True)

TableName = Annotated[
    str, typer.Argument(metavar="NAME-or-FILE", help="As `tilewright table list` shows it.")
]


def _fields(table: "Table") -> dict[str, object]:
    return table.problem.fields | {
        "path": str(table.path),
        "boards": table.boards,
        "bytes": table.size,
        "complete": table.header.is_complete,
    }


def _estimate_text(expected: "Estimate") -> str:
    return (
        f"Estimated: {compact(expected.boards)} boards, {expected.duration}, "
        f"{compact(expected.disk_bytes)}B of disk and {compact(expected.memory_bytes)}B of memory."
    )


def _report(table: "Table", seconds: float, as_json: bool) -> None:
    value = table.opening_value()
    with output.results() as stream:
        if as_json:
            fields = {"opening_value": value, "seconds": round(seconds, 3)}
            output.write_json(stream, _fields(table) | fields)
            return
        path = output.printable(str(table.path))
        print(f"{path} has {table.boards:,} boards in {compact(table.size)}B.", file=stream)
        if value is not None:
            start = "the formation's best start" if table.problem.formation else "a new game"
            goal, sequel = table.problem.goal, table.problem.sequel
            also = f" and then {sequel.goal}" if sequel else ""
            worth = (
                f"makes {goal}{also} in {chance_text(value)} of games"
                if goal
                else f"scores {value:,.4f} on average"
            )
            print(f"From {start}, best play {worth}.", file=stream)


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
    game_rules, cores = options.rules_from(rules, size, spawn, stop_at), options.jobs_from(jobs)

    from tilewright.cli.terminal import progress_bar
    from tilewright.twenty48.tables import build_table, estimate_table

    expected = estimate_table(game_rules, formation=formation, goal=goal, jobs=cores)
    if only_estimate:
        with output.results() as stream:
            if as_json:
                output.write_json(stream, vars(expected))
            else:
                print(_estimate_text(expected), file=stream)
        return
    output.note(_estimate_text(expected))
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
    _report(table, time.perf_counter() - start, as_json)


def _row(listing: "Listing") -> list[str]:
    table = listing.table
    boards = "" if table is None else f"{table.boards:,}"
    return [output.printable(listing.name), boards, f"{compact(listing.size)}B"]


@app.command("list")
def list_(as_json: options.AsJson = False) -> None:
    """Show your tables, and the shipped ones."""
    from tilewright.twenty48.tables import list_tables

    listings = list_tables()
    with output.results() as stream:
        if as_json:
            for each in listings:
                fields = {"name": each.name, "path": str(each.path), "bytes": each.size}
                fields |= {} if each.table is None else _fields(each.table)
                output.write_json(stream, fields | {"fault": each.fault})
            return
        lines = table_text([["name", "boards", "size"], *map(_row, listings)]).splitlines()
        notes = [str(each.fault if each.table is None else each.table.problem) for each in listings]
        for line, note in zip(lines, ["solves", *notes], strict=True):
            print(f"{line}  {output.printable(note)}", file=stream)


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
    with output.results() as stream:
        if as_json:
            fields = {"checked": found.boards, "largest_gap": found.largest_gap}
            output.write_json(stream, _fields(table) | fields)
        else:
            print(
                f"{output.printable(name)} is sound: every checksum holds, and {found.boards:,} "
                f"of its {table.boards:,} values agree with their successors to within "
                f"{found.largest_gap:.1g}.",
                file=stream,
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
    _report(table, time.perf_counter() - start, as_json)
