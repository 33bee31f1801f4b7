"""A class's marks as a spreadsheet, and as one page with everything in it."""

import base64
import csv
import hashlib
import io
from collections.abc import Sequence
from pathlib import Path

import jinja2

from tilewright.core.files import explaining_os_errors, unused_path, write_atomically
from tilewright.lab.marking.marks import Check, Mark

TABLE, PAGE = "marks.csv", "index.html"

# A spreadsheet would take a cell that begins so for a formula.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell


def _table(marks: Sequence[Mark], checks: Sequence[Check]) -> bytes:
    writer = csv.writer(text := io.StringIO())
    names = (_as_text(check.name) for check in checks)
    writer.writerow(["name", "points", "out of", *names, "warnings", "error"])
    for mark in marks:
        earned = (f"{check.points * check.passed:g}" for check in mark.checks)
        totals = f"{mark.points:g}", f"{mark.most_points:g}"
        writer.writerow(
            [_as_text(mark.name), *totals, *earned, len(mark.warnings), _as_text(mark.error)]
        )
    # The mark at its start tells a spreadsheet that it is UTF-8.
    return text.getvalue().encode("utf-8-sig", "replace")


def _page(marks: Sequence[Mark], checks: Sequence[Check], title: str) -> bytes:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["png"] = lambda png: (
        f"data:image/png;base64,{base64.b64encode(png).decode()}"
    )
    environment.filters["number"] = "{:g}".format
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    return template.render(marks=marks, checks=checks, title=title).encode(errors="replace")


def write_reports(
    out: Path, marks: Sequence[Mark], checks: Sequence[Check], title: str
) -> Path | None:
    """Returns where the old spreadsheet went, if it had been edited."""
    table, seal, moved = out / TABLE, out / "results" / "marks.sha256", None
    with explaining_os_errors(table, "write"):
        seal.parent.mkdir(parents=True, exist_ok=True)
        known = seal.read_bytes() if seal.exists() else b""
        if table.exists() and hashlib.sha256(table.read_bytes()).digest() != known:
            moved = table.rename(unused_path(out, "marks-edited", ".csv"))
    write_atomically(table, content := _table(marks, checks))
    write_atomically(seal, hashlib.sha256(content).digest())
    write_atomically(out / PAGE, _page(marks, checks, title))
    return moved
