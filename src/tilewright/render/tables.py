"""The results of the `table` commands as text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tilewright.render.text import chance_text, compact, printable, table_text

if TYPE_CHECKING:
    from tilewright.twenty48.endgame.estimate import Estimate
    from tilewright.twenty48.endgame.library import Listing
    from tilewright.twenty48.endgame.table import Table
    from tilewright.twenty48.endgame.verifier import Verified


def estimate_text(expected: "Estimate") -> str:
    return (
        f"Estimated: {compact(expected.boards)} boards, {expected.duration}, "
        f"{compact(expected.disk_bytes)}B of disk and {compact(expected.memory_bytes)}B of memory."
    )


def built_text(table: "Table") -> str:
    text = f"{printable(str(table.path))} has {table.boards:,} boards in {compact(table.size)}B."
    if (value := table.opening_value()) is None:
        return text
    start = "the formation's best start" if table.problem.formation else "a new game"
    goal, sequel = table.problem.goal, table.problem.sequel
    also = f" and then {sequel.goal}" if sequel else ""
    worth = (
        f"makes {goal}{also} in {chance_text(value)} of games"
        if goal
        else f"scores {value:,.4f} on average"
    )
    return f"{text}\nFrom {start}, best play {worth}."


def _row(listing: "Listing") -> list[str]:
    table = listing.table
    boards = "" if table is None else f"{table.boards:,}"
    return [printable(listing.name), boards, f"{compact(listing.size)}B"]


def listings_text(listings: Sequence["Listing"]) -> str:
    lines = table_text([["name", "boards", "size"], *map(_row, listings)]).splitlines()
    notes = [
        "solves",
        *(each.fault if each.table is None else each.table.problem for each in listings),
    ]
    return "\n".join(
        f"{line}  {printable(str(note))}" for line, note in zip(lines, notes, strict=True)
    )


def verified_text(name: str, table: "Table", found: "Verified") -> str:
    return (
        f"{printable(name)} is sound: every checksum holds, and {found.boards:,} of its "
        f"{table.boards:,} values agree with their successors to within {found.largest_gap:.1g}."
    )
