"""Finds a real board by its name. Listing them loads none, and so not Amaranth."""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.core.errors import InputError, explain, one_of, quoted
from tilewright.core.imports import is_class_path, load_class

if TYPE_CHECKING:
    from tilewright.gateware.boards import FpgaBoard

_PACKAGE = "tilewright.gateware.boards"


def board_names() -> list[str]:
    return sorted(path.stem for path in (Path(__file__).parents[1] / "boards").glob("[!_]*.py"))


def _class_path(name: str, base: type) -> str:
    module = importlib.import_module(f"{_PACKAGE}.{name}")
    for attribute, value in vars(module).items():
        is_board = isinstance(value, type) and issubclass(value, base)
        if is_board and value.__module__ == module.__name__:
            return f"{module.__name__}:{attribute}"
    raise InputError(f"{module.__file__} has no subclass of FpgaBoard")


def find_board(text: str) -> "FpgaBoard":
    from tilewright.gateware.boards import FpgaBoard

    name = text.strip().lower()
    path = _class_path(name, FpgaBoard) if name in board_names() else text.strip()
    if not is_class_path(path):
        choices = one_of([*board_names(), "package.module:Name"])
        raise InputError(f"board must be {choices}, not {quoted(text)}")
    factory = load_class("board", path)
    if not (isinstance(factory, type) and issubclass(factory, FpgaBoard)):
        raise InputError(f"board {path} must be a subclass of FpgaBoard")
    try:
        return factory()
    except Exception as error:
        raise InputError(f"board {path} failed: {explain(error)}") from error
