"""The results of the `table` commands as JSON."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tilewright.twenty48.endgame.library import Listing
    from tilewright.twenty48.endgame.table import Table
    from tilewright.twenty48.endgame.verifier import Verified


def _table_fields(table: "Table") -> dict[str, object]:
    return table.problem.fields | {
        "path": str(table.path),
        "boards": table.boards,
        "bytes": table.size,
        "complete": table.header.is_complete,
    }


def built_fields(table: "Table", seconds: float) -> dict[str, object]:
    figures = {"opening_value": table.opening_value(), "seconds": round(seconds, 3)}
    return _table_fields(table) | figures


def listing_fields(listing: "Listing") -> dict[str, object]:
    fields = {"name": listing.name, "path": str(listing.path), "bytes": listing.size}
    fields |= {} if listing.table is None else _table_fields(listing.table)
    return fields | {"fault": listing.fault}


def verified_fields(table: "Table", found: "Verified") -> dict[str, object]:
    return _table_fields(table) | {"checked": found.boards, "largest_gap": found.largest_gap}
