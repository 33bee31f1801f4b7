"""Finds a real board by its name. Listing them loads none, and so not Amaranth."""

from typing import TYPE_CHECKING

from tilewright.core.errors import InputError, explain, one_of, quoted
from tilewright.core.imports import is_class_path, load_class
from tilewright.fpga.boards import SHIPPED

if TYPE_CHECKING:
    from tilewright.gateware.boards import FpgaBoard

# Its PLL and its Pmods are more than a description can say.
_CLASSES = {"icebreaker": "tilewright.gateware.boards.icebreaker:Icebreaker"}


def shipped_board_names() -> list[str]:
    return sorted([*_CLASSES, *(path.stem for path in SHIPPED.glob("*.toml"))])


def _from_class(path: str) -> "FpgaBoard":
    from tilewright.gateware.boards import FpgaBoard

    factory = load_class("board", path)
    if not (isinstance(factory, type) and issubclass(factory, FpgaBoard)):
        raise InputError(f"board {path} must be a subclass of FpgaBoard")
    try:
        return factory()
    except Exception as error:
        raise InputError(f"board {path} failed: {explain(error)}") from error


def find_board(text: str) -> tuple[str, "FpgaBoard"]:
    """Finds a board by its name, its file or its class, and returns it after its name."""
    from tilewright.fpga.boards.catalogue import board_names, find_description
    from tilewright.gateware.boards._described import DescribedBoard

    if is_class_path(path := _CLASSES.get(text.strip().lower(), text.strip())):
        return path.partition(":")[2].lower(), _from_class(path)
    if (description := find_description(text)) is None:
        names = sorted({*_CLASSES, *board_names()})
        choices = one_of([*names, "a .toml file", "package.module:Name"])
        raise InputError(f"board must be {choices}, not {quoted(text)}")
    return description.name, DescribedBoard(description)
