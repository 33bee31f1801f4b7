"""The tables at hand: the shipped ones, and the user's own, in a folder of Tilewright's home."""

import functools
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tilewright.core.errors import InputError, quoted
from tilewright.core.files import explaining_os_errors, home
from tilewright.core.outputs import TABLE_MAGIC, sole_writer
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.table import Table, misnamed_error
from tilewright.twenty48.endgame.work_files import KINDS, unfinished_files

Name = str | os.PathLike[str]
"""A path, or a name that `list_tables` gives."""

SHIPPED_FOLDER = Path(__file__).with_name("tables")
SUFFIX = ".table"
_SHIPPED = "shipped:"


class Listing(NamedTuple):
    name: str
    path: Path
    size: int
    """The bytes that it takes on the disk."""
    table: Table | None
    fault: str | None
    """Why there is no `table`."""


def _folder() -> Path:
    return home() / "tables"


def usual_path(problem: Problem) -> Path:
    """Gives a table's path in the user's library, whose folder it makes if need be."""
    with explaining_os_errors(_folder(), "write"):
        _folder().mkdir(parents=True, exist_ok=True)
    return _folder() / f"{problem.name}{SUFFIX}"


def _files_of(path: Path) -> list[Path]:
    with explaining_os_errors(path, "read"):
        return [each for each in (path, *unfinished_files(path)) if each.exists()]


def _path_of(name: Name) -> Path:
    """Finds a table's file. A file at that path comes before a table of that name."""
    if not isinstance(name, str | os.PathLike) or not Path(name).name:
        raise InputError(f"a table must be a name or a path, not {quoted(name)}")
    text, paths = os.fspath(name), [Path(name).expanduser()]
    if text == paths[0].name:
        folder = SHIPPED_FOLDER if text.startswith(_SHIPPED) else _folder()
        paths.append(folder / (text.removeprefix(_SHIPPED).removesuffix(SUFFIX) + SUFFIX))
    for path in paths:
        if _files_of(path) and not path.is_dir():
            return path
    raise InputError(f"there is no table {quoted(text)}; `tilewright table list` names them")


def open_table(name: Name) -> Table:
    path = _path_of(name)
    if not path.exists():
        raise InputError(f"{path} is unfinished; build it again to go on")
    table = Table(path)
    is_own = path.suffix == SUFFIX and path.parent.resolve() == _folder().resolve()
    if is_own and table.problem.is_misnamed_as(path.stem):
        raise misnamed_error(table)
    return table


def _listing(name: str, path: Path) -> Listing:
    size = sum(each.stat().st_size for each in _files_of(path))
    try:
        return Listing(name, path, size, open_table(path), None)
    except InputError as error:
        return Listing(name, path, size, None, str(error))


def list_tables() -> list[Listing]:
    """Lists the user's own tables, finished or not, and then the shipped ones."""
    folder = _folder()
    with explaining_os_errors(folder, "read"):
        work = (each for kind in KINDS for each in folder.glob(f".*{SUFFIX}.{kind}"))
        begun = {folder / each.stem[1:] for each in work}
        own = [_listing(path.stem, path) for path in sorted({*folder.glob(f"*{SUFFIX}"), *begun})]
    shipped = sorted(SHIPPED_FOLDER.glob(f"*{SUFFIX}"))
    return own + [_listing(_SHIPPED + path.stem, path) for path in shipped]


def remove_table(name: Name) -> Path:
    """Removes a table, even an unfinished or damaged one, but no other file of the user's."""
    path = _path_of(name)
    if path.resolve().parent == SHIPPED_FOLDER.resolve():
        raise InputError(f"{path.stem} is part of Tilewright, and cannot be removed")
    with sole_writer(path), explaining_os_errors(path, "remove"):
        if path.exists() and (path.parent, path.suffix) != (_folder(), SUFFIX):
            with path.open("rb") as file:
                if file.read(len(TABLE_MAGIC)) != TABLE_MAGIC:
                    raise InputError(f"{path} is not a Tilewright table")
        for each in _files_of(path):
            each.unlink()
    return path


def by_reach(tables: Iterable[Table]) -> tuple[Table, ...]:
    """Sorts tables, the furthest-seeing first: by goal, by large tiles, and by what follows."""

    def reach(table: Table) -> tuple[int, int, bool]:
        return table.problem.goal or 0, table.problem.large_count, bool(table.problem.sequel)

    return tuple(sorted(tables, key=reach, reverse=True))


@functools.cache
def shipped_tables() -> tuple[Table, ...]:
    return by_reach(map(Table, sorted(SHIPPED_FOLDER.glob(f"*{SUFFIX}"))))
